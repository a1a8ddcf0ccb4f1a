extends "../support/stage.gd"
## Goals of many steps, and what a game can learn of a plan.


func guard(posts) -> GoapAgent:
	var random := RandomNumberGenerator.new()
	random.seed = 4
	for index in posts:
		var at := Vector2(random.randf(), random.randf()) * 1000.0
		thing("Post%d" % index, "posts", at, {"checked": false})
	var mind := agent({}, {"speed": 1000.0})
	goal(mind, "Round", ["count('posts', not it.checked) == 0"])
	walk(mind, "Check", "posts", ["target.checked = true"], {"requires": ["not target.checked"]})
	return mind


func test_a_round_of_forty_posts_starts_at_once_and_never_waits():
	GoapServer.deterministic = true
	var mind := guard(40)
	var still := [0]
	var last := [mind.actor.position, 0]
	var watch := func():
		var now := [mind.actor.position, events.size()]
		still[0] += int(now == last)
		last.assign(now)
		return "achieved Round" in events
	await eventually(watch, 3000)
	GoapServer.deterministic = false
	check(still[0] <= 2, "it stood still in %d frames" % still[0])
	check_eq(events.filter(func(it): return it.begins_with("start")).size(), 40)


func test_only_a_proven_plan_is_called_cheapest():
	var mind := guard(40)
	mind.active = false
	var plan := mind.plan_now(mind.get_node("Round"))
	check_eq([plan.steps.size(), plan.is_cheapest, plan.cause], [40, false, &""])
	for post in get_tree().get_nodes_in_group("posts").slice(3):
		mind.facts_of(post).checked = true
	check(mind.plan_now(mind.get_node("Round")).is_cheapest)


func test_a_goal_uses_only_the_actions_that_it_allows_as_the_list_stands():
	var mind := agent({"fed": false}, {"active": false})
	var fed := goal(mind, "Fed", ["fed"])
	var honest = add(mind, Node.new(), "Honest")
	var steal = action(mind, "Steal", [], ["fed = true"])
	var buy = action(honest, "Buy", [], ["fed = true"], {"cost": "5"})
	var first := func(): return mind.plan_now(fed).steps.map(func(it): return it.action)
	check_eq(first.call(), [steal])
	fed.allowed_actions.append(honest)
	check_eq(first.call(), [buy])
	var typed: Array[GoapAction] = [buy, steal]
	fed.set("allowed_actions", typed)
	check_eq(first.call(), [steal])
	fed.allowed_actions = [honest]
	honest.free()
	check_eq(first.call(), [])


func test_replan_interval_turns_a_walker_round():
	var mind := agent({"fed": false}, {"replan_interval": 0.1})
	goal(mind, "Fed", ["fed"])
	walk(mind, "Eat", "food", ["fed = true"])
	thing("Far", "food", Vector2(5000, 0))
	await happens("start Eat(Far)")
	thing("Near", "food", Vector2(0, 50))
	await happens("stop Eat(Near) 2")


func test_causes_are_names():
	var mind := agent({"fed": false, "rested": false})
	var fed := goal(mind, "Fed", ["fed"])
	var rest := goal(mind, "Rest", ["rested"], {"utility": "0.5"})
	walk(mind, "Eat", "food", ["fed = true"])
	action(mind, "Nap", [], ["rested = true"], {"duration": 9.0})
	await happens("start Nap")
	check_eq([mind.get_cause(fed), mind.plan_now(fed).cause], [&"no_target", &"no_target"])
	check_eq(mind.get_cause(rest), &"")
	thing("Apple", "food", Vector2(5000, 0))
	await happens("start Eat(Apple)")
	check_eq(mind.get_cause(rest), &"outscored")
