extends "../support/stage.gd"


func thinker(at) -> GoapThoughts:
	var mind := agent({"wood": 0}, {}, at)
	goal(mind, "StayWarm", ["warm"])
	action(mind, "Chop", [], ["wood += 1"], {"duration": 0.2})
	action(mind, "LightFire2", ["wood >= 2"], ["warm = true"], {"duration": 0.2})
	return add(mind.actor, GoapThoughts.new(), "Thoughts")


func labels(thoughts) -> Array:
	var all = thoughts.find_children("*", "Label", true, false)
	return all.filter(func(label): return label.is_visible_in_tree())


func says(thoughts, lines) -> bool:
	return await until(func(): return labels(thoughts).map(func(it): return it.text) == lines, 90)


func test_it_shows_the_goal_and_the_steps_that_are_left_and_then_hides():
	var thoughts := thinker(Vector2(300, 300))
	await says(thoughts, ["Stay warm", "Chop ×2", "Light fire"])
	check(labels(thoughts)[-1].get_global_rect().end.y < 300 - 48)
	await says(thoughts, ["Stay warm", "Light fire"])
	await says(thoughts, [])
	thoughts.idle_text = "[b]Cosy[/b]"
	await says(thoughts, ["[b]Cosy[/b]"])


func test_in_3d_it_shows_only_in_front_of_the_camera():
	var camera = add(world, Camera3D.new(), "Camera", {"position": Vector3(0, 1, 8)})
	var thoughts := thinker(Vector3.ZERO)
	thoughts.max_steps = 1
	thoughts.describe_step = func(step): return step.action.name.to_upper()
	await says(thoughts, ["Stay warm", "CHOP ×2 …"])
	camera.rotate_y(PI)
	await frames(2)
	check_eq(labels(thoughts), [])


func test_two_bubbles_make_way_for_each_other():
	var both := [thinker(Vector2(300, 300)), thinker(Vector2(305, 300))]
	await frames(25)
	var headings := both.map(func(it): return labels(it)[0].get_global_rect())
	check(not headings[0].intersects(headings[1]))


func test_without_an_agent_it_warns_once():
	expect_warning("no agent to show", 1)
	var thoughts = add(add(world, Node2D.new(), "Rock"), GoapThoughts.new(), "Thoughts")
	await frames(5)
	check_eq(labels(thoughts), [])
