extends "../support/stage.gd"
## Runs the examples of docs/recipes.md, which are named by the comment on their first line.


func example(file_name):
	var page := FileAccess.get_file_as_string(
		ProjectSettings.globalize_path("res://../docs/recipes.md")
	)
	for block in page.split("```gdscript\n").slice(1):
		if block.get_slice("\n", 0).ends_with("# " + file_name):
			var script := GDScript.new()
			script.source_code = block.get_slice("```", 0)
			script.reload()
			return script.new()
	fail("the page has no " + file_name)


func chopper(file_name, actor = null) -> GoapAgent:
	thing("Tree", "trees", Vector2(0, 60))
	var mind := agent({}, {}, Vector2.ZERO, actor)
	goal(mind, "Wood", ["wood"])
	action(mind, "Chop", [], ["wood = true"], {"node": example(file_name), "target_group": "trees"})
	return mind


func test_an_action_lasts_as_long_as_its_animation():
	var mind := chopper("chop.gd")
	var player = add(mind.actor, AnimationPlayer.new(), "AnimationPlayer")
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("chop", Animation.new())
	await until(player.is_playing, 60)
	await frames(50)
	check_eq(mind.facts.wood, null)
	await happens("achieved Wood", 15)


func test_an_actor_faces_the_way_that_it_walks():
	var mind := chopper("face_ahead.gd")
	await happens("achieved Wood", 60)
	check_near(mind.actor.rotation, PI / 2)


func test_a_3d_actor_faces_the_way_that_it_walks_and_stays_upright():
	thing("Tree", "trees", Vector3(3, 1, 0))
	var mind := agent({}, {}, Vector3.ZERO)
	goal(mind, "Wood", ["wood"])
	var properties := {"node": example("face_ahead_3d.gd"), "target_group": "trees"}
	action(mind, "Chop", [], ["wood = true"], properties)
	await happens("achieved Wood", 90)
	check_near(mind.actor.rotation, Vector3(0, -PI / 2, 0))


func test_a_rigid_body_rolls_to_its_target_and_stops():
	var body := RigidBody2D.new()
	body.gravity_scale = 0.0
	chopper("roll.gd", body)
	await happens("achieved Wood", 60)
	await frames(10)
	check_near(body.position, Vector2(0, 47), 4.0)


func test_durations_count_turns():
	var turns = add(self, example("turns.gd"), "Turns")
	var mind := agent({}, {"manual": true})
	mind.add_to_group("minds")
	goal(mind, "Wood", ["wood"])
	action(mind, "Chop", [], ["wood = true"], {"duration": 3.0})
	var wood := []
	for turn in 3:
		turns.end_turn()
		wood.append(mind.facts.wood)
	check_eq(wood, [null, null, true])


func test_a_walker_on_a_grid_stays_on_its_cells():
	var turns = add(self, example("turns.gd"), "Turns")
	var grid := AStar2D.new()
	for index in 12:
		grid.add_point(index, Vector2(index % 4, index >> 2) * 32)
		for neighbour in [index - 4] + ([index - 1] if index % 4 else []):
			if neighbour >= 0:
				grid.connect_points(index, neighbour)
	var mind := agent({}, {"manual": true, "speed": 32.0, "waypoints": grid})
	mind.add_to_group("minds")
	thing("Tree", "trees", Vector2(96, 64))
	goal(mind, "Wood", ["wood"])
	walk(mind, "Chop", "trees", ["wood = true"], {"reach": 32.0})
	for turn in 4:
		turns.end_turn()
		check_near(mind.actor.position, mind.actor.position.snappedf(32.0))
	check_eq(mind.facts.wood, true)


func test_the_server_plans_and_announces_each_step():
	var mind = add(add(world, Node2D.new(), "Actor"), example("server_mind.gd"), "Agent")
	goal(mind, "Wood", ["wood"])
	action(mind, "Chop", [], ["wood = true"])
	await until(func(): return mind.shown_action == "Chop", 30)


func test_a_behaviour_tree_ends_the_steps():
	var bridge = add(self, example("bridge.gd"), "Bridge")
	var results := [false, true]
	bridge.run_tree = func(_action, done): done.call_deferred(results.pop_front())
	var mind := agent({}, {"retry_delay": 0.1})
	goal(mind, "Wood", ["wood"])
	thing("Tree", "trees", Vector2(0, 60))
	var properties := {"node": SpatialAction.new(), "target_group": "trees", "duration": -1.0}
	action(mind, "Chop", [], ["wood = true"], properties)
	bridge.drive(mind)
	await happens("achieved Wood", 90)
	var stops := events.filter(func(it): return it.begins_with("stop"))
	check_eq(stops, ["stop Chop(Tree) 0", "stop Chop(Tree) 2"])
	check_near(mind.actor.position.y, 44.0, 1.0)
