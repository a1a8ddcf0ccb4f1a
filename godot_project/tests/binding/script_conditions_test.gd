extends "../support/stage.gd"


class Picky:
	extends GoapAction
	var calls := []

	func likes(from, dish):
		calls.append([from, dish, OS.get_thread_caller_id()])
		return dish.name == &"Pie"


class Moody:
	extends GoapGoal
	var mood := 0.0

	func _get_utility(_agent):
		return mood


func diner(node) -> GoapAgent:
	thing("Soup", "dishes", Vector2(10, 0), {"food": 2})
	thing("Pie", "dishes", Vector2(90, 0), {"food": 5})
	var mind := agent({"hunger": 1})
	goal(mind, "Fed", ["fed"])
	action(mind, "Jog", [], ["hunger += 2"])
	action(mind, "Eat", [], ["fed = true"], {"node": node, "target_group": "dishes"})
	return mind


func test_a_lambda_sees_the_simulated_state_and_not_the_real_one():
	var mind := diner(GoapAction.new())
	var lambda := func(s): return s.hunger >= s.target.food and s.target.node.name == &"Pie"
	mind.get_node("Eat").add_precondition(lambda)
	check_eq(str(mind.plan_now(mind.get_node("Fed"))), "[Jog, Jog, Eat(Pie)]")
	await happens("achieved Fed", 60)


func test_a_fact_named_speed_is_what_a_lambda_and_an_expression_read():
	var mind := diner(GoapAction.new())
	mind.facts.speed = 1
	action(mind, "Train", [], ["speed += 1"])
	mind.get_node("Eat").add_precondition(func(s): return s.speed == 3)
	check_eq(str(mind.plan_now(mind.get_node("Fed"))), "[Train, Train, Eat(Soup)]")


func test_a_lambda_that_writes_gets_an_error_and_changes_nothing():
	var mind := diner(GoapAction.new())
	var lambda := func(s):
		s.hunger = 99
		s.target.food = 0
		return true
	mind.get_node("Eat").add_precondition(lambda)
	mind.plan_now(mind.get_node("Fed"))
	expect_error("read-only")
	check_eq([mind.facts.hunger, mind.facts_of(world.get_node("Pie")).food], [1, 5])


func test_a_script_function_gets_real_nodes_on_the_main_thread_and_is_remembered():
	var picky := Picky.new()
	var mind := diner(picky)
	picky.requires = ["likes(here, target)", "hunger > 4"]
	check_eq(str(mind.plan_now(mind.get_node("Fed"))), "[Jog, Jog, Eat(Pie)]")
	check_eq(picky.calls.size(), 2)
	await happens("achieved Fed", 60)
	check(picky.calls.all(func(it): return it[0] is Vector2 and it[2] == OS.get_main_thread_id()))


func test_a_scripted_utility_is_polled_and_reshaped_by_the_curve():
	var mind := agent()
	var curve := Curve.new()
	curve.add_point(Vector2(0, 0))
	curve.add_point(Vector2(1, 0.5))
	var moody = add(mind, Moody.new(), "Sulk", {"conditions": ["sulked"], "curve": curve})
	action(mind, "Pout", [], ["sulked = true"])
	await frames(20)
	check_eq(events, [])
	moody.mood = 1.0
	check_near(mind.get_utility(moody), 0.5)
	await happens("achieved Sulk", 12)


func test_a_bad_expression_gets_one_message_with_node_text_and_column():
	var minds := [agent({"wood": 0}), agent({"wood": 0})]
	for mind in minds:
		goal(mind, "Stock", ["wood >= 1"])
		action(mind, "Broken", ["wood = 1"], ["wood += 5"])
		action(mind, "Chop", [], ["wood += 1"])
	await frames(30)
	expect_error('Actor/Agent/Broken: requires[0]: "wood = 1", column 6', 1)
	check_eq(minds.map(func(mind): return mind.facts.wood), [1, 1])


func test_a_misspelt_fact_or_function_is_named_with_the_nearest():
	var mind := diner(Picky.new())
	mind.get_node("Eat").requires = ["liks(here, target)"]
	goal(mind, "Peckish", ["hungr > 3"])
	await frames(30)
	expect_error("there is no function liks(). Did you mean likes()?", 1)
	expect_warning('Peckish: conditions[0]: no fact "hungr". Did you mean "hunger"?', 1)
	check_contains(mind.explain(mind.get_node("Fed")), "Eat is out of use for a bad expression")


func test_bad_settings_and_arguments_are_refused_by_name():
	var mind := agent()
	mind.algorithm = "a*"
	mind.retry_delay = -1.0
	mind.waypoints = RefCounted.new()
	mind.advance(NAN)
	check_eq(mind.plan_now(null), null)
	check_eq([mind.algorithm, mind.retry_delay, mind.waypoints], ["auto", 1.0, null])
	for cause in [
		"no algorithm", "retry_delay must be", "AStar2D", "advance needs", "needs a GoapGoal"
	]:
		expect_error(cause, 1)
