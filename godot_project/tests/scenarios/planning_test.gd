extends "../support/stage.gd"


func test_row_01_one_action_that_meets_five_facts_beats_five_that_meet_one():
	var mind := agent({"ladder": false}, {"active": false})
	var lamps := ["a", "b", "c", "d", "e"]
	for lamp in lamps:
		action(mind, "Light", [], [lamp + " = true"])
	action(mind, "Ladder", [], ["ladder = true"])
	action(mind, "Switch", ["ladder"], lamps.map(func(lamp): return lamp + " = true"))
	var plan := mind.plan_now(goal(mind, "Lit", lamps))
	check_eq(str(plan), "[Ladder, Switch]")
	check_eq(plan.cost, 2)


func test_row_02_a_goal_that_needs_what_nothing_gives_names_it_and_the_next_goal_runs():
	var mind := agent({"key": false, "coins": 0})
	action(mind, "Beg", [], ["coins += 1"])
	action(mind, "Open", ["key", "coins >= 1"], ["open = true"])
	var enter := goal(mind, "Enter", ["open"], {"utility": "9"})
	goal(mind, "Earn", ["coins >= 2"])
	await happens("achieved Earn", 30)
	check_eq(mind.plan_now(enter).status, GoapPlan.NO_PLAN)
	check_contains(mind.explain(enter), "nothing provides key")


func test_row_03_two_stone_a_time_reaches_five_in_three_steps():
	var mind := agent({"stone": 0})
	action(mind, "Quarry", [], ["stone += 2"])
	goal(mind, "Stock", ["stone >= 5"])
	await happens("achieved Stock", 30)
	check_eq(events.count("start Quarry"), 3)
	check_eq(mind.facts.stone, 6)


func test_row_04_a_key_inside_its_own_chest_is_shown_as_a_cycle():
	var mind := agent({}, {"active": false})
	action(mind, "Unlock", ["key"], ["open = true"])
	action(mind, "TakeKey", ["open"], ["key = true"])
	var plan := mind.plan_now(goal(mind, "Loot", ["open"]))
	check_eq(plan.status, GoapPlan.NO_PLAN)
	for part in ["Unlock", "TakeKey", "cycle"]:
		check_contains(plan.reason, part)


func test_row_05_steps_run_in_the_order_that_their_conditions_need():
	var mind := agent()
	action(mind, "Bake", ["flour"], ["bread = true"])
	action(mind, "Grind", ["wheat"], ["flour = true"])
	action(mind, "Harvest", [], ["wheat = true"])
	goal(mind, "Fed", ["bread"])
	await happens("achieved Fed", 30)
	var starts := events.filter(func(event): return event.begins_with("start"))
	check_eq(starts, ["start Harvest", "start Grind", "start Bake"])


func test_every_algorithm_runs_an_agent_to_its_goal():
	for algorithm in ["astar", "dijkstra", "weighted", "anytime", "backward"]:
		var mind := agent({"wood": 0}, {"algorithm": algorithm})
		action(mind, "Chop", [], ["wood += 1"])
		action(mind, "Build", ["wood >= 2"], ["hut = true"])
		goal(mind, "Housed", ["hut"])
		await until(func(): return mind.facts.hut == true, 30, algorithm)


func test_searches_run_on_a_worker_by_default():
	var before: int = GoapServer.get_stats().searches_on_workers
	var mind := agent()
	action(mind, "Eat", [], ["fed = true"])
	goal(mind, "Fed", ["fed"])
	await happens("achieved Fed")
	check_eq(GoapServer.get_stats().searches_on_workers, before + 1)
