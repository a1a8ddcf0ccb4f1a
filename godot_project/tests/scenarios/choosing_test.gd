extends "../support/stage.gd"


func test_row_06_a_goal_that_already_holds_gives_way_to_a_lesser_one():
	var mind := agent({"armed": true, "laps": 0})
	goal(mind, "Armed", ["armed"], {"utility": "9"})
	var patrol := goal(mind, "Patrol", ["laps > initial(laps)"])
	action(mind, "Lap", [], ["laps += 1"], {"duration": 1.0})
	await frames(10)
	check_eq(mind.current_goal, patrol)


func test_row_07_food_that_appears_later_is_eaten_with_no_call_to_replan():
	var mind := agent()
	goal(mind, "Fed", ["fed"])
	walk(mind, "Eat", "food", ["fed = true"])
	await frames(180)
	check_contains(events, "failed Fed")
	thing("Apple", "food", Vector2(30, 0))
	await happens("achieved Fed", 30)


func test_row_08_a_low_battery_aborts_a_long_walk():
	var mind := agent({"battery": 10})
	thing("Post", "posts", Vector2(5000, 0))
	goal(mind, "Deliver", ["delivered"])
	goal(mind, "Charged", ["battery >= 10"], {"utility": "5 if battery < 3 else 0"})
	var trip = walk(mind, "Carry", "posts", ["delivered = true"])
	action(mind, "Recharge", [], ["battery = 10"], {"duration": 5.0})
	add(mind, GoapSensor.new(), "Drain", {"effects": ["battery -= 4 * delta"], "interval": 0.25})
	await happens("start Recharge", 150)
	check_eq(trip.outcomes, [GoapAction.ABORTED])
	check_near(mind.actor.position.x, 200.0, 30.0)


func test_row_09_a_repeating_goal_delivers_all_three_crates():
	var mind := agent({"holding": null, "delivered": 0}, {"speed": 600.0})
	var crates := [1, 2, 3].map(
		func(n): return thing("Crate", "crates", Vector2(n * 50, 0), {"done": false})
	)
	thing("Depot", "depots", Vector2(0, 100))
	goal(mind, "Haul", ["delivered > initial(delivered)"])
	walk(
		mind,
		"Lift",
		"crates",
		["holding = target"],
		{"requires": ["holding == null", "not target.done"]}
	)
	walk(mind, "Drop", "depots", ["holding.done = true", "holding = null", "delivered += 1"])
	await happens("failed Haul")
	check_eq(mind.facts.delivered, 3)
	check(crates.all(func(crate): return mind.facts_of(crate).done))


func test_an_urgent_goal_does_not_wait_for_a_hopeless_search():
	var mind := agent({"x": 0, "y": 0, "danger": false}, {"max_expansions": 100000000})
	goal(mind, "Odd", ["x * x == 2 * y * y + 3"])
	goal(mind, "Safe", ["not danger"], {"utility": "5"})
	action(mind, "X", [], ["x += 1"])
	action(mind, "Y", [], ["y += 1"])
	action(mind, "Flee", [], ["danger = false"])
	await frames(10)
	mind.facts.danger = true
	await happens("achieved Safe", 60)
	check_eq(events, ["start Flee", "stop Flee 2", "achieved Safe"])


func test_an_edit_of_a_goals_curve_wakes_an_idle_agent():
	var curve := Curve.new()
	curve.add_point(Vector2(1, 0))
	var mind := agent()
	goal(mind, "Fed", ["fed"], {"curve": curve})
	action(mind, "Eat", [], ["fed = true"])
	await frames(10)
	check_eq(events, [])
	curve.set_point_value(0, 1.0)
	await happens("achieved Fed", 30)
