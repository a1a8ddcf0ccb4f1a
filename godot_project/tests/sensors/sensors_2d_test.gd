extends TestCase

const Stage := preload("stage.gd")

var stage: Stage


func before_each():
	stage = Stage.new()
	add_child(stage)


## Lets physics take in the scene, then runs the agent's sensors once a second.
func sense(agent, seconds := 1):
	await frames(2)
	for i in seconds:
		agent.advance(1.0)


func test_proximity_senses_all_round_and_through_walls_within_its_radius():
	var agent := stage.watcher([stage.proximity()])
	var behind = stage.thing(Vector2(-49, 0))
	stage.block(Vector2(-20, 0))
	stage.thing(Vector2(51, 0))
	stage.thing(Vector2(5, 0)).remove_from_group("things")
	await sense(agent)
	check_eq(agent.get_noticed(), [behind])


func test_sight_keeps_to_its_radius_and_cone():
	var agent := stage.watcher([stage.sight({"cone_degrees": 90.0})])
	var inside = stage.thing(Vector2(30, 28))
	var behind = stage.thing(Vector2(-30, 0))
	stage.thing(Vector2(30, -32))
	stage.thing(Vector2(51, 0))
	await sense(agent)
	check_eq(agent.get_noticed(), [inside])
	stage.turn_around(agent.actor)
	await sense(agent)
	check(agent.has_noticed(behind))


func test_a_full_cone_sees_straight_behind():
	var agent := stage.watcher([stage.sight({"cone_degrees": 360.0})])
	var behind = stage.thing(Vector2(-30, 0))
	await sense(agent)
	check(agent.has_noticed(behind))


func test_only_bodies_in_the_mask_block_sight():
	var agent := stage.watcher([stage.sight({"collision_mask": 2})])
	var thing = stage.thing(Vector2(30, 0))
	var wall = stage.block(Vector2(15, 0))
	wall.collision_layer = 2
	await sense(agent)
	check(not agent.has_noticed(thing))
	wall.collision_layer = 1
	await sense(agent)
	check(agent.has_noticed(thing))


func test_own_bodies_neither_block_sight_nor_hide_a_wall():
	var agent := stage.watcher([stage.sight()])
	var thing = stage.thing(Vector2(40, 0))
	for spot in [Vector2.ZERO, Vector2(5, 0), Vector2(10, 0)]:
		stage.block(spot, agent.actor)
	stage.block(Vector2.ZERO, thing)
	var wall = stage.block(Vector2(20, 0))
	await sense(agent)
	check(not agent.has_noticed(thing))
	wall.free()
	await sense(agent)
	check(agent.has_noticed(thing))


func test_sight_looks_from_the_eyes():
	var agent := stage.watcher([stage.sight({"eyes_path": "Head"})])
	var head = stage.node(Vector2(0, 20), agent.actor)
	head.name = "Head"
	stage.turn_around(head)
	var behind = stage.thing(Vector2(-30, 0))
	stage.block(Vector2(-10, 0))
	stage.thing(Vector2(30, 0))
	await sense(agent)
	check_eq(agent.get_noticed(), [behind])


func test_facts_hold_the_nearest_object_and_where_it_was_last_sensed():
	var agent := stage.watcher([stage.sight({"nearest_fact": &"prey", "position_fact": &"lead"})])
	var far = stage.thing(Vector2(40, 0))
	var near = stage.thing(Vector2(20, 5))
	await sense(agent)
	check_eq(agent.facts.prey, near)
	near.free()
	await sense(agent)
	check_eq(agent.facts.prey, far)
	far.position = stage.place(Vector2(90, 0))
	await sense(agent)
	check_eq(agent.facts.prey, null)
	check_eq(agent.facts.lead, stage.place(Vector2(40, 0)))


func test_an_object_is_forgotten_after_the_set_time_or_never():
	var thing = stage.thing(Vector2(10, 0))
	for span in [[0.0, 1], [3.0, 3], [-1.0, 0]]:
		var agent := stage.watcher([stage.proximity({"forget_after": span[0]})])
		await sense(agent)
		agent.actor.position = stage.place(Vector2(500, 0))
		await sense(agent, span[1] - 1 if span[1] else 50)
		check(agent.has_noticed(thing), "forget_after %s" % span[0])
		await sense(agent)
		check_eq(agent.has_noticed(thing), span[0] < 0, "forget_after %s" % span[0])


func test_sensing_again_restarts_the_time_to_forget():
	var agent := stage.watcher([stage.proximity({"forget_after": 3.0})])
	var thing = stage.thing(Vector2.ZERO)
	for i in 3:
		thing.position = stage.place(Vector2(10, 0))
		await sense(agent)
		thing.position = stage.place(Vector2(90, 0))
		await sense(agent, 2)
		check(agent.has_noticed(thing))


func test_an_object_is_kept_while_another_sensor_remembers_it():
	var hearing = stage.proximity({"forget_after": 0.0})
	var agent := stage.watcher([hearing, stage.sight({"forget_after": 0.0})])
	var thing = stage.thing(Vector2(10, 0))
	await sense(agent)
	stage.turn_around(agent.actor)
	await sense(agent)
	check(agent.has_noticed(thing))
	hearing.free()
	await sense(agent, 2)
	check(not agent.has_noticed(thing))


func test_a_disabled_sensor_keeps_nothing_from_being_forgotten():
	var hearing = stage.proximity()
	var agent := stage.watcher([hearing, stage.sight({"forget_after": 0.0})])
	var thing = stage.thing(Vector2(-10, 0))
	await sense(agent, 3)
	check(agent.has_noticed(thing))
	hearing.enabled = false
	await sense(agent, 2)
	check(not agent.has_noticed(thing))


func test_what_a_save_restores_is_forgotten_in_time():
	var agent := stage.watcher([stage.proximity({"forget_after": 2.0})])
	var thing = stage.thing(Vector2(10, 0))
	await sense(agent)
	var save: Dictionary = GoapServer.save_state(stage)
	thing.position = stage.place(Vector2(90, 0))
	await sense(agent, 3)
	check_eq(GoapServer.load_state(stage, save), OK)
	check(agent.has_noticed(thing))
	await sense(agent, 3)
	check(not agent.has_noticed(thing))


func test_members_noticed_from_script_fade_and_other_objects_do_not():
	var agent := stage.watcher([stage.proximity({"forget_after": 2.0})])
	var member = stage.thing(Vector2(90, 0))
	var other = stage.thing(Vector2(90, 0))
	other.remove_from_group("things")
	agent.notice(member)
	agent.notice(other)
	await sense(agent, 3)
	check_eq(agent.get_noticed(), [other])


func test_an_object_that_leaves_the_group_is_forgotten():
	var agent := stage.watcher([stage.proximity({"forget_after": 0.0})])
	var thing = stage.thing(Vector2(10, 0))
	await sense(agent)
	check(agent.has_noticed(thing))
	thing.remove_from_group("things")
	await sense(agent)
	check(not agent.has_noticed(thing))


func test_agents_that_share_a_sensor_share_no_knowledge_or_time():
	var sensor = stage.proximity({"forget_after": 3.0, "nearest_fact": &"near"})
	var first := stage.watcher([sensor])
	var second := stage.watcher([sensor], Vector2(200, 0))
	var thing = stage.thing(Vector2(10, 0))
	await sense(first)
	await sense(second)
	check_eq([first.facts.near, second.facts.near], [thing, null])
	check(not second.has_noticed(thing))
	thing.position = stage.place(Vector2(190, 0))
	await sense(second, 9)
	await sense(first, 2)
	check(first.has_noticed(thing))
	await sense(first)
	check_eq([first.has_noticed(thing), second.has_noticed(thing)], [false, true])


func test_nothing_is_kept_of_freed_objects():
	var agent := stage.watcher([stage.proximity()])
	var thing = stage.thing(Vector2(10, 0))
	await sense(agent)
	check_eq(agent.get_noticed().size(), 1)
	thing.free()
	await sense(agent)
	check_eq(agent.get_noticed(), [])


func test_the_goap_object_may_be_the_member():
	var agent := stage.watcher([stage.proximity({"nearest_fact": &"near"})])
	var thing = stage.thing(Vector2(10, 0))
	thing.remove_from_group("things")
	thing.get_child(0).add_to_group("things")
	await sense(agent)
	check_eq(agent.facts.near, thing)


func test_it_senses_neither_itself_nor_another_world_nor_a_node_with_no_place():
	var agent := stage.watcher([stage.proximity({"nearest_fact": &"near"})])
	agent.actor.add_to_group("things")
	var world := GoapWorld.new()
	world.add_to_group("things")
	stage.add_child(world)
	stage.thing(Vector2(10, 0), world)
	await sense(agent)
	check_eq(agent.get_noticed(), [])
	check_eq(agent.facts.near, null)


func test_a_running_agent_fetches_an_object_only_once_it_sees_it():
	var agent := stage.watcher([stage.sight({"interval": 0.1})])
	var goal := GoapGoal.new()
	goal.conditions = ["holding != null"]
	agent.add_child(goal)
	var take := SpatialAction.new()
	take.target_group = "things"
	take.effects = ["holding = target"]
	agent.add_child(take)
	agent.speed = 60.0
	var thing = stage.thing(Vector2(40, 0))
	var wall = stage.block(Vector2(20, 0))
	await frames(2)
	agent.manual = false
	await frames(60)
	check_eq(agent.current_plan, null)
	wall.free()
	await until(func(): return agent.facts.get("holding") == thing, 6000)


func test_each_mistake_in_setting_it_up_is_reported_once():
	expect_error("its group is empty", 1)
	expect_error('at "Haed"', 1)
	expect_error("Use a sensor that suits it", 1)
	var sensors := [stage.sight({"group": &""}), stage.sight({"eyes_path": "Haed"})]
	stage.is_3d = not stage.is_3d
	sensors.append(stage.proximity())
	stage.is_3d = not stage.is_3d
	var agent := stage.watcher(sensors)
	stage.thing(Vector2(10, 0))
	await sense(agent, 3)
	check_eq(agent.get_noticed(), [])


func test_a_swap_in_a_large_group_is_sensed_at_the_next_reading():
	var agent := stage.watcher([stage.proximity({"interval": 0.0})])
	agent.manual = false
	var far = range(300).map(func(index): return stage.thing(Vector2(500, index)))
	var near = stage.thing(Vector2(10, 0))
	near.remove_from_group("things")
	await frames(3)
	far[0].remove_from_group("things")
	near.add_to_group("things")
	await frames(2)
	check_eq(agent.get_noticed(), [near])
