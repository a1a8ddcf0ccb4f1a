extends "../support/stage.gd"
## Where the functions in an expression are looked for.


class Miser:
	extends GoapAction

	func count(first, second):
		return first + second


class Clerk:
	extends GoapAgent

	func wage():
		return 20

	func count(_group):
		return 99


class Porter:
	extends Node2D
	var pay := 300

	func wage():
		return pay

	func tip():
		return pay


func earner(actor, mind, effect, properties := {}) -> GoapAgent:
	add(world, actor, "Actor")
	add(actor, mind, "Agent", {"initial_facts": {"gold": 0}})
	goal(mind, "Paid", ["gold > 0"])
	if effect:
		action(mind, "Earn", [], [effect], properties)
	return mind


func test_the_node_comes_first_then_built_ins_then_the_agent_then_the_actor():
	var minds := [
		earner(Porter.new(), Clerk.new(), "gold += count(3, 4)", {"node": Miser.new()}),
		earner(Porter.new(), Clerk.new(), "gold += 1 + count('nothing')"),
		earner(Porter.new(), Clerk.new(), "gold += wage()"),
		earner(Porter.new(), Clerk.new(), "gold += tip()"),
		earner(Node2D.new(), GoapAgent.new(), "gold += 5 if is_visible() else 6"),
	]
	await frames(30)
	check_eq(minds.map(func(mind): return mind.facts.gold), [7, 1, 20, 300, 5])


func test_a_method_of_the_actor_is_checked_like_one_of_the_node():
	earner(Porter.new(), GoapAgent.new(), "gold += tip(1)")
	earner(Porter.new(), GoapAgent.new(), "gold += tips()")
	await frames(10)
	expect_error("tip() takes 0 arguments, and is given 1", 1)
	expect_error("there is no function tips(). Did you mean tip()?", 1)


func test_an_offered_action_calls_each_agent_that_has_the_function_though_it_comes_late():
	action(
		thing("Desk", "desks", Vector2.ZERO, {}, 9).get_node("Object"), "Ask", [], ["gold += tip()"]
	)
	var minds := [earner(Node2D.new(), GoapAgent.new(), "")]
	await frames(10)
	expect_error("there is no function tip()", 1)
	for pay in [3, 4]:
		minds.append(earner(Porter.new(), GoapAgent.new(), ""))
		minds[-1].get_parent().pay = pay
	await frames(120)
	expect_error("an agent that uses this node has no function tip()", 1)
	check_eq(minds.map(func(mind): return mind.facts.gold), [0, 3, 4])
