extends "../support/stage.gd"


func sleeper(at := Vector2.ZERO) -> GoapAgent:
	var mind := agent({}, {}, at)
	goal(mind, "Rested", ["rested"])
	action(
		mind,
		"Sleep",
		[],
		["rested = true"],
		{"target_group": "beds", "claims_target": true, "duration": 60.0}
	)
	return mind


func test_row_10_a_step_that_finishes_during_a_search_never_runs_twice():
	for delay in 4:
		var mind := agent({"unlocks": 0})
		var unlock = action(mind, "Unlock", [], ["open = true", "unlocks += 1"], {"duration": -1.0})
		action(mind, "Enter", ["open"], ["inside = true"])
		goal(mind, "Inside", ["inside"])
		await until(func(): return mind.current_step != null, 30)
		mind.replan()
		await frames(delay)
		check_eq(mind.current_step.action, unlock)
		mind.current_step.succeed()
		await until(func(): return mind.facts.inside == true, 30)
		check_eq(mind.facts.unlocks, 1)


func test_row_11_a_target_freed_mid_walk_aborts_once_and_another_is_chosen():
	var body := CharacterBody2D.new()
	var mind := agent({}, {}, Vector2.ZERO, body)
	var near = thing("Near", "food", Vector2(200, 0))
	thing("Far", "food", Vector2(0, 300))
	goal(mind, "Fed", ["fed"])
	var eat = walk(mind, "Eat", "food", ["fed = true"])
	var velocities := []
	mind.step_stopped.connect(func(_step, _outcome): velocities.append(body.velocity))
	await frames(30)
	check_near(body.velocity, Vector2(100, 0), 0.1)
	near.free()
	await happens("achieved Fed")
	check_eq(eat.outcomes, [GoapAction.ABORTED, GoapAction.SUCCESS])
	check_eq(velocities, [Vector2.ZERO, Vector2.ZERO])


func test_row_12_one_bed_goes_to_one_agent_and_then_to_the_other():
	var bed = thing("Bed", "beds")
	var sleepers := [sleeper(), sleeper()]
	await frames(10)
	var holders: Array = bed.get_node("Object").get_claimants()
	check_eq(holders.size(), 1)
	sleepers.erase(holders[0])
	check_eq(sleepers[0].current_step, null)
	check_contains(
		sleepers[0].explain(sleepers[0].get_goals()[0]), "claimed by " + holders[0].actor.name
	)
	holders[0].actor.free()
	await until(func(): return sleepers[0].current_step != null, 5)
	check_eq(sleepers[0].get_claims(), [bed])


func cooling(properties) -> GoapAgent:
	var mind := agent({"shots": 0}, properties)
	goal(mind, "Fire", ["shots > initial(shots)"])
	action(mind, "Shoot", [], ["shots += 1"], {"cooldown": 2.0})
	return mind


func test_row_13_a_cooldown_follows_the_time_given_to_advance():
	var mind := cooling({"manual": true})
	var shots := []
	for turn in 7:
		mind.advance(20.0 / 60.0)
		shots.append(mind.facts.shots)
		await frames(20)
	check_eq(shots, [1, 1, 1, 1, 1, 1, 2])


func test_row_13_a_cooldown_follows_the_time_scale_and_pause():
	Engine.time_scale = 0.5
	var mind := cooling({})
	await until(func(): return mind.facts.shots == 1)
	await frames(100)
	get_tree().paused = true
	await frames(300)
	get_tree().paused = false
	await frames(130)
	check_eq(mind.facts.shots, 1)
	await until(func(): return mind.facts.shots == 2, 15)


func test_row_14_each_way_of_ending_gives_one_stop_with_its_outcome():
	var endings := {
		"succeeds": [func(mind): mind.current_step.succeed(), GoapAction.SUCCESS],
		"fails": [func(mind): mind.current_step.fail("jammed"), GoapAction.FAILURE],
		"is pre-empted": [func(mind): mind.facts.danger = true, GoapAction.ABORTED],
		"is deactivated": [func(mind): mind.active = false, GoapAction.ABORTED],
		"leaves the tree": [func(mind): world.remove_child(mind.actor), GoapAction.ABORTED],
	}
	for ending in endings:
		var mind := agent({"danger": false})
		goal(mind, "Work", ["done"])
		goal(mind, "Safe", ["not danger"], {"utility": "5"})
		action(mind, "Flee", [], ["danger = false"], {"duration": 9.0})
		var work = scripted(mind, "Toil", ["done = true"], func(_step): return GoapAction.RUNNING)
		await until(func(): return work.starts == 1, 30)
		endings[ending][0].call(mind)
		await frames(20)
		check_eq(work.outcomes, [endings[ending][1]], ending)
		check_eq(mind.facts.done == true, ending == "succeeds", ending)
		mind.actor.free()


func test_row_15_a_scene_that_goes_mid_step_and_mid_search_leaves_nothing_behind():
	var before: int = GoapServer.get_stats().agents
	var shared := Node.new()
	add_child(shared)
	goal(shared, "Work", ["done"])
	var work = scripted(shared, "Toil", ["done = true"], func(_step): return GoapAction.RUNNING)
	agent({}, {"behaviors": [shared]})
	var seeker := agent({"x": 0, "y": 0}, {"max_expansions": 100000000})
	goal(seeker, "Odd", ["x * x == 2 * y * y + 3"])
	action(seeker, "X", [], ["x += 1"])
	action(seeker, "Y", [], ["y += 1"])
	await until(func(): return work.starts == 1, 30)
	check_contains(seeker.explain(seeker.get_goals()[0]), "waiting for its search")
	world.free()
	await frames(10)
	check_eq(work.outcomes, [GoapAction.ABORTED])
	check_eq(GoapServer.get_stats().agents, before)
	check_eq(events, ["start Toil"])


func test_row_16_two_instances_of_a_scene_share_nothing():
	var first := cooling({"manual": true})
	var actor := first.actor
	for node in actor.find_children("*", "", true, false):
		node.owner = actor
	var scene := PackedScene.new()
	scene.pack(actor)
	first.advance(0.1)
	var second: GoapAgent = add(world, scene.instantiate(), "Twin").get_node("Agent")
	check_eq(second.facts.shots, 0)
	second.advance(0.1)
	check_eq([first.facts.shots, second.facts.shots], [1, 1])
	check_eq(first.initial_facts, {"shots": 0})


func test_row_16_an_agent_from_a_pool_starts_clean():
	var bed = thing("Bed", "beds")
	var mind := sleeper()
	mind.facts.scars = 3
	await until(func(): return mind.get_claims() == [bed], 30)
	world.remove_child(mind.actor)
	check_eq(bed.get_node("Object").get_claimants(), [])
	mind.reset()
	check_eq(mind.facts.to_dictionary(), {})
	world.add_child(mind.actor)
	await until(func(): return mind.get_claims() == [bed], 30)


func test_facts_written_after_a_reset_in_a_hook_stay():
	var minion := agent({"hp": 1, "old": false}, {"active": false})
	minion.facts.old = true
	var summoner := agent()
	goal(summoner, "Army", ["army"])
	var summon := func(_step):
		minion.reset()
		minion.facts.hp = 50
		return GoapAction.SUCCESS
	scripted(summoner, "Summon", ["army = true"], summon)
	await happens("achieved Army")
	check_eq(minion.facts.to_dictionary(), {"hp": 50, "old": false})


func test_a_step_that_resets_its_own_agent_has_no_effects():
	var mind := agent({"lives": 3})
	goal(mind, "Spent", ["lives < 3"])
	var die := func(_step):
		mind.reset()
		mind.active = false
		return GoapAction.SUCCESS
	scripted(mind, "Die", ["lives -= 1"], die)
	await happens("stop Die %d" % GoapAction.ABORTED)
	check_eq(mind.facts.lives, 3)


func test_a_step_arrives_after_its_walk_or_at_once():
	var mind := agent()
	mind.step_arrived.connect(
		func(step): events.append("arrive %s at %d" % [step, roundi(mind.actor.position.x)])
	)
	thing("Tree", "trees", Vector2(66, 0))
	goal(mind, "Fire", ["fire"])
	walk(mind, "Chop", "trees", ["wood = true"])
	action(mind, "Light", ["wood"], ["fire = true"])
	await happens("achieved Fire")
	var chop := ["start Chop(Tree)", "arrive Chop(Tree) at 50", "stop Chop(Tree) 2"]
	check_eq(events, chop + ["start Light", "arrive Light at 50", "stop Light 2", "achieved Fire"])


func test_a_step_that_is_ended_on_arrival_does_not_perform():
	var mind := agent()
	mind.step_arrived.connect(func(step): step.fail("not today"))
	thing("Tree", "trees", Vector2(30, 0))
	goal(mind, "Wood", ["wood"])
	var chop = walk(mind, "Chop", "trees", ["wood = true"])
	await happens("stop Chop(Tree) 0")
	check_eq(chop.gaps, [])


func test_a_step_that_had_arrived_arrives_again_after_a_load():
	var mind := agent()
	var arrivals := []
	mind.step_arrived.connect(arrivals.append)
	goal(mind, "Wood", ["wood"])
	action(mind, "Chop", [], ["wood = true"], {"duration": -1.0})
	await happens("start Chop")
	check_eq(GoapServer.load_state(world, GoapServer.save_state(world)), OK)
	check_eq(arrivals.map(func(step): return step.is_active()), [false, true])
