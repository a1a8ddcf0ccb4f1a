extends "../support/stage.gd"
## What a game does to its nodes while their agents run.


func test_a_script_that_is_set_later_gets_its_hooks():
	var mind := agent({"go": false})
	goal(mind, "Work", ["done"], {"valid_when": ["go"]})
	var work = action(mind, "Try", [], ["done = true"])
	await frames(3)
	work.set_script(Probe)
	mind.facts.go = true
	await happens("achieved Work")
	check_eq(work.starts, 1)


func test_append_and_erase_on_behaviors_take_effect():
	var job = add(world, Node.new(), "Job")
	goal(job, "Work", ["n > initial(n)"])
	action(job, "Toil", [], ["n += 1"])
	var mind := agent({"n": 0})
	await frames(3)
	var list := mind.behaviors
	list.append(job)
	await until(func(): return mind.facts.n > 0, 5)
	await frames(20)
	list.erase(job)
	await frames(20)
	var count = mind.facts.n
	await frames(5)
	check_eq(mind.facts.n, count)
	mind.behaviors.append(job)
	check_eq(mind.get_goals().size(), 1)


func test_a_change_of_parent_keeps_the_step_and_the_claim_even_if_it_is_deferred():
	var bed = thing("Bed", "beds", Vector2(200, 0))
	var mind := agent()
	goal(mind, "Rest", ["rested"])
	walk(mind, "Sleep", "beds", ["rested = true"], {"claims_target": true})
	await happens("start Sleep(Bed)")
	var actor := mind.actor
	actor.reparent(add(world, Node2D.new(), "Boat"))
	await frames(2)
	actor.get_parent().remove_child(actor)
	world.add_child.call_deferred(actor)
	await frames(2)
	check_eq(mind.get_claims(), [bed])
	await happens("achieved Rest")
	check_eq(events, ["start Sleep(Bed)", "stop Sleep(Bed) 2", "achieved Rest"])


func test_a_group_is_found_however_its_name_is_composed():
	for names in [["the\u0301", "the\u0301"], ["e\u0301te", "\u00e9te"], ["\u095c", "\u095c"]]:
		thing("Spot", names[0])
		var mind := agent()
		walk(mind, "Visit", names[1], ["done = true"])
		check_eq(mind.plan_now(goal(mind, "Tour", ["done"])).status, GoapPlan.FOUND, names[0])


func test_packing_a_running_agent_keeps_its_speed_as_it_was_set():
	for speed in [-1.0, 100.0]:
		var mind := agent({}, {"speed": speed})
		mind.owner = mind.actor
		var scene := PackedScene.new()
		scene.pack(mind.actor)
		var copy := scene.instantiate()
		check_eq([mind.speed, copy.get_node("Agent").speed], [100.0, speed])
		copy.free()


func test_values_keep_their_type_and_every_digit_through_a_save():
	var values := {"id": 76561198000000001, "cell": Vector2i(3, 4), "voxel": Vector3i.ONE, "n": 0}
	var mind := agent(values)
	var save = JSON.parse_string(JSON.stringify(GoapServer.save_state(world)))
	mind.facts.clear()
	GoapServer.load_state(world, save)
	for key in values:
		check(is_same(mind.facts[key], values[key]), key)
	var tests := ["id == 76561198000000001", "id != 76561198000000002", "n != null"]
	check_contains(mind.explain(goal(mind, "Same", tests)), "already met")
