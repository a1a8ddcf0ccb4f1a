extends "../support/stage.gd"

const KINDS := ["player", "tree", "sprite", "sprite 3D"]
## The seconds of each animation. All of them loop.
const LENGTHS := {"idle": 1.0, "walk": 1.0, "chop": 0.5, "die": 1.0}

var animator


func make_animator(kind):
	if kind.begins_with("sprite"):
		var sprite = AnimatedSprite2D.new() if kind == "sprite" else AnimatedSprite3D.new()
		sprite.sprite_frames = SpriteFrames.new()
		for title in LENGTHS:
			sprite.sprite_frames.add_animation(title)
			sprite.sprite_frames.set_animation_speed(title, 4)
			for index in int(LENGTHS[title] * 4):
				sprite.sprite_frames.add_frame(title, null)
		return sprite
	var library := AnimationLibrary.new()
	var machine := AnimationNodeStateMachine.new()
	for title in LENGTHS:
		library.add_animation(title, Animation.new())
		library.get_animation(title).length = LENGTHS[title]
		library.get_animation(title).loop_mode = Animation.LOOP_LINEAR
		machine.add_node(title, AnimationNodeAnimation.new())
		machine.get_node(title).animation = title
	var mixer = AnimationPlayer.new() if kind == "player" else AnimationTree.new()
	mixer.add_animation_library("", library)
	if kind == "tree":
		mixer.tree_root = machine
	return mixer


func playing() -> String:
	if animator is AnimationPlayer:
		return animator.current_animation
	if animator is AnimationTree:
		return animator.get("parameters/playback").get_current_node()
	return animator.animation if animator.is_playing() else ""


func woodcutter(kind, chop := {"perform_animation": &"chop"}) -> GoapAgent:
	events.clear()
	var names := {"animator_path": ^"../Art", "idle_animation": &"idle", "walk_animation": &"walk"}
	var mind := agent({"wood": 0, "wanted": 0}, names)
	animator = add(mind.actor, make_animator(kind), "Art")
	thing("Tree", "trees", Vector2(60, 0))
	goal(mind, "Wood", ["wood >= wanted"])
	add(
		mind,
		SpatialAction.new(),
		"Chop",
		chop.merged({"target_group": "trees", "effects": ["wood += 1"]})
	)
	return mind


## What plays in that many frames, as [name, frames] for each stretch.
func watch(count) -> Array:
	var stretches := []
	for frame in count:
		await frames(1)
		if stretches.is_empty() or stretches[-1][0] != playing():
			stretches.append([playing(), 0])
		stretches[-1][1] += 1
	return stretches


func titles(stretches) -> Array:
	return stretches.map(func(it): return it[0])


func test_each_kind_idles_walks_and_performs_one_pass_of_a_loop():
	GoapServer.deterministic = true
	for kind in KINDS:
		var mind := woodcutter(kind)
		await frames(3)
		mind.facts.wanted = 1
		var seen := await watch(90)
		if check_eq(titles(seen).slice(-3), ["walk", "chop", "idle"], kind):
			check_near(seen[-2][1], 30, 2, kind)
		check_eq(mind.facts.wood, 1)
		mind.actor.free()


func test_a_duration_or_a_speed_scale_changes_how_long_it_performs():
	GoapServer.deterministic = true
	for case in [[{"duration": 1.0}, 1.0, 60], [{}, 2.0, 15]]:
		var mind := woodcutter("player", case[0].merged({"perform_animation": &"chop"}))
		animator.speed_scale = case[1]
		mind.facts.wanted = 1
		var seen := await watch(110)
		check_near(seen[-2][1], case[2], 2)
		mind.actor.free()


func test_a_walk_plays_on_between_two_steps():
	GoapServer.deterministic = true
	var mind := woodcutter("player", {})
	var route = add(world, Node2D.new(), "Route")
	add(route, Marker2D.new(), "A", {"position": Vector2(50, 0)})
	add(route, Marker2D.new(), "B", {"position": Vector2(-50, 0)})
	add(mind, GoapPatrol.new(), "Patrol", {"route": route.get_path()})
	await happens("start Walk(A)")
	check_eq(titles(await watch(120)), ["walk"])
	check("start Walk(B)" in events)


func test_an_aborted_step_goes_back_to_idle_or_stops():
	for idle in [&"idle", &""]:
		var mind := woodcutter("sprite")
		mind.idle_animation = idle
		mind.facts.wanted = 1
		await eventually(func(): return playing() == "chop")
		mind.active = false
		check_eq(playing(), String(idle))
		check_eq(mind.facts.wood, 0)


func test_what_the_game_plays_itself_is_left_alone():
	var mind := woodcutter("player")
	mind.facts.wanted = 1
	await eventually(func(): return playing() == "walk")
	animator.play("die")
	mind.active = false
	check_eq(titles(await watch(10)), ["die"])


func test_turns_count_towards_a_pass():
	var mind := woodcutter("player")
	mind.manual = true
	mind.actor.position = Vector2(60, 0)
	mind.facts.wanted = 1
	for turn in 2:
		mind.advance(0.2)
	check_eq([playing(), mind.facts.wood], ["chop", 0])
	mind.advance(0.2)
	check_eq([playing(), mind.facts.wood], ["idle", 1])


func test_a_slip_is_named_once_and_the_work_goes_on():
	var slips := {
		'Chop: its perform_animation "chp" is not among': ^"../Art",
		'animator_path "Art" leads to no node': ^"Art",
		'animator_path ".." is no AnimationPlayer': ^"..",
		"has no animator_path": ^"",
	}
	for message in slips:
		expect_error(message, 1)
		var mind := woodcutter("player", {"perform_animation": &"chp"})
		mind.animator_path = slips[message]
		mind.facts.wanted = 2
		await happens("achieved Wood")


func test_an_animation_may_free_its_agent():
	var mind := woodcutter("player")
	var actor := mind.actor
	var free_on_chop := func(title):
		if title == &"chop":
			mind.free()
	animator.animation_started.connect(free_on_chop)
	mind.facts.wanted = 1
	await eventually(func(): return not actor.has_node("Agent"))
	await frames(5)
