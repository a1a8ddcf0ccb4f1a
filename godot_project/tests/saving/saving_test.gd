extends "../support/stage.gd"

const VALUES := {
	"flag": true,
	"nothing": null,
	"count": 3,
	"huge": 9007199254740991,
	"whole": 2.0,
	"third": 1.0 / 3.0,
	"tiny": -1.2345678901234567e-200,
	"text": 'a "quoted" é\n',
	"code": 'Object(Node,"script":Resource("res://nothing.gd"))',
	"flat": Vector2(0.1, -1e9),
	"solid": Vector3(1.0 / 3.0, 0.0, 7.0),
}


func through_json(root = world) -> Dictionary:
	return JSON.parse_string(JSON.stringify(GoapServer.save_state(root)))


## Replaces the world with an empty one, as a new process would have.
func start_over():
	world.free()
	world = GoapWorld.new()
	add_child(world)
	events.clear()


## An agent that walks for 1 s to an apple, and eats it for 1 s.
func eater(properties := {"node": SpatialAction.new(), "duration": 1.0}) -> GoapAgent:
	var mind := agent({"energy": 0})
	thing("Apple", "food", Vector2(116, 0), {"worth": 3})
	goal(mind, "Fed", ["energy > initial(energy)"], {"cooldown": INF})
	var all := properties.merged({"target_group": "food", "claims_target": true})
	action(mind, "Eat", [], ["energy += target.worth"], all)
	return mind


func test_facts_keep_their_type_and_every_digit_through_json_twice():
	var mind := agent(VALUES)
	mind.facts.friend = thing("Rock", "rocks", Vector2.ZERO, VALUES)
	world.facts.merge(VALUES)
	var saved = JSON.parse_string(JSON.stringify(through_json()))
	start_over()
	mind = agent()
	mind.facts.stale = 1
	var rock = thing("Rock", "rocks")
	check_eq(GoapServer.load_state(world, saved), OK)
	for facts in [mind.facts, mind.facts_of(rock), world.facts]:
		for key in VALUES:
			check(facts.has(key) and is_same(facts[key], VALUES[key]), "%s: %s" % [key, facts[key]])
	check_eq(mind.facts.friend, rock)
	check(not mind.facts.has("stale"))


func test_a_step_goes_on_from_where_it_was():
	for frames_before in [30, 90]:
		GoapServer.deterministic = true
		var mind := eater()
		await frames(frames_before)
		var saved := through_json()
		var place = mind.actor.position
		start_over()
		mind = eater()
		mind.actor.position = place
		check_eq(GoapServer.load_state(world, saved), OK)
		check_eq(mind.current_goal.name, "Fed")
		check_near(mind.current_step.elapsed, frames_before / 60.0, 0.02)
		check_eq(mind.get_claims(), [world.get_node("Apple")])
		await frames(117 - frames_before)
		check_eq(mind.facts.energy, 0)
		await frames(6)
		check(is_same(mind.facts.energy, 3))
		check_eq(events.size(), 3, str(events))
		start_over()


func test_loading_over_a_live_await_stops_it_once_and_ignores_its_late_result():
	var probe := Probe.new()
	probe.perform = func(_step):
		await frames(30)
		return GoapAction.SUCCESS
	var mind := eater({"node": probe})
	await until(func(): return probe.starts == 1)
	await frames(20)
	GoapServer.load_state(world, through_json())
	check_eq([probe.starts, probe.outcomes], [2, [GoapAction.ABORTED]])
	await frames(20)
	check_eq(mind.facts.energy, 0)
	await frames(20)
	check_eq([mind.facts.energy, probe.outcomes], [3, [GoapAction.ABORTED, GoapAction.SUCCESS]])


func test_a_save_from_inside_any_hook_or_signal_has_the_effects_once():
	var saves := []
	var save := func(_a = null, _b = null): saves.append(through_json())
	var probe := Probe.new()
	probe.start = save
	probe.stop = save
	probe.perform = func(step):
		save.call()
		step.succeed()
		save.call()
		return GoapAction.RUNNING
	var mind := eater({"node": probe})
	for event in ["goal_changed", "plan_found", "step_started", "step_stopped", "goal_achieved"]:
		mind.connect(event, save)
	await happens("achieved Fed")
	check_eq(saves.size(), 10)
	for saved in saves.duplicate():
		start_over()
		mind = eater({"node": Probe.new()})
		GoapServer.load_state(world, saved)
		await frames(10)
		check_eq(mind.facts.energy, 3)


func test_a_step_that_has_queued_its_target_for_deletion_keeps_its_effects():
	var saves := []
	var probe := Probe.new()
	probe.perform = func(step):
		step.target.queue_free()
		(func(): saves.append(through_json())).call_deferred()
		await frames(3)
		saves.append(through_json())
		return GoapAction.SUCCESS
	eater({"node": probe})
	await happens("achieved Fed")
	check_eq(saves.size(), 2)
	for saved in saves:
		start_over()
		var mind := eater()
		world.get_node("Apple").free()
		GoapServer.load_state(world, saved)
		await frames(2)
		check_eq(mind.facts.energy, 3)


func test_a_load_from_inside_a_signal_applies_after_it():
	var mind := eater({"node": Probe.new()})
	var saved := through_json()
	var seen := []
	var load := func(_goal):
		seen.append_array([GoapServer.load_state(world, saved), mind.facts.energy])
	mind.goal_achieved.connect(load, CONNECT_ONE_SHOT)
	await until(func(): return events.count("achieved Fed") == 2)
	check_eq([seen, mind.facts.energy], [[OK, 3], 3])


func test_a_scene_can_be_saved_as_it_leaves_the_tree():
	agent({"gold": 5})
	remove_child(world)
	var saved := through_json()
	expect_error("needs a root that is inside the tree", 1)
	check_eq(GoapServer.load_state(world, saved), ERR_UNCONFIGURED)
	start_over()
	var mind := agent()
	GoapServer.load_state(world, saved)
	check_eq(mind.facts.gold, 5)


func test_a_missing_node_is_skipped_with_a_warning():
	agent({"gold": 5}).facts.pet = thing("Cat", "pets")
	var saved := through_json()
	saved.my_own_key = Vector2.ONE
	start_over()
	var mind := agent()
	expect_warning('skipped nodes that are missing: "Cat"', 1)
	check_eq(GoapServer.load_state(world, saved), OK)
	check_eq([mind.facts.gold, mind.facts.pet], [5, null])


func test_a_bad_save_is_refused_with_its_cause_and_changes_nothing():
	var mind := eater()
	await frames(30)
	var sound := through_json()
	var with = func(change): return change.merged(sound)
	var endless := {}
	endless.again = [endless, endless]
	mind.facts.energy = -5
	var before := GoapServer.save_state(world)
	for case in [
		[null, ERR_INVALID_DATA, "cut-off file"],
		[{}, ERR_INVALID_DATA, 'no "format"'],
		[with.call({"format": 3}), ERR_FILE_UNRECOGNIZED, "has format 3"],
		[with.call({"agents": 7}), ERR_INVALID_DATA, "agents: invalid type"],
		[with.call({"agents": endless}), ERR_INVALID_DATA, "nests too deeply"],
		[
			with.call({"objects": {"Actor": {"a": self}}}),
			ERR_INVALID_DATA,
			"Actor.a: a save holds no"
		],
		[with.call({"objects": {"..": {}}}), ERR_INVALID_DATA, "not beneath the root"],
		[with.call({"objects": {"/root": {}}}), ERR_INVALID_DATA, "no path from the root"],
	]:
		expect_error(case[2], 1)
		check_eq(GoapServer.load_state(world, case[0]), case[1], case[2])
	expect_error("none of the save's nodes is here", 1)
	check_eq(GoapServer.load_state(add(self, Node.new(), "Empty"), sound), ERR_DOES_NOT_EXIST)
	expect_error("needs a Node, and got null", 2)
	check_eq(GoapServer.load_state(null, sound), ERR_INVALID_PARAMETER)
	check_eq(GoapServer.save_state(null), {})
	check_eq(GoapServer.save_state(world), before)
	endless.clear()


func test_a_key_of_the_games_own_is_not_read():
	var mind := agent({"gold": 7})
	var saved := through_json()
	var shared := [0]
	for level in 12:
		shared = [shared, shared, shared, shared, shared, shared, shared, shared]
	saved.level = shared
	mind.facts.gold = 0
	check_eq(GoapServer.load_state(world, saved), OK)
	check_eq(mind.facts.gold, 7)
