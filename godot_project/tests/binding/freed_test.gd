extends "../support/stage.gd"
## Games keep nodes in variables after they have been freed, and go on passing them.


class Asking:
	extends GoapAction
	var whom

	func who():
		return whom


func freed():
	var node = thing("Gone", "things")
	node.free()
	return node


func test_a_freed_node_is_written_to_facts_as_null():
	var mind := agent({"a": 1, "b": 1, "c": 1})
	var gone = freed()
	mind.facts.a = gone
	mind.facts.merge({"b": gone})
	mind.initial_facts = {"c": gone}
	mind.world["d"] = gone
	check_eq(mind.facts.to_dictionary(), {"a": null, "b": null, "c": null})
	check_eq(mind.world.to_dictionary(), {"d": null})


func test_a_script_function_that_returns_a_freed_node_returns_null():
	var mind := agent({}, {"active": false})
	var asking = action(mind, "Ask", ["who() == null"], ["done = true"], {"node": Asking.new()})
	asking.whom = freed()
	check_eq(str(mind.plan_now(goal(mind, "Done", ["done"]))), "[Ask]")


func test_an_agent_can_be_set_after_one_of_its_behaviors_is_freed():
	var kept = add(world, Node.new(), "Kept")
	var lost = add(world, Node.new(), "Lost")
	var wanted := goal(kept, "Done", ["done"])
	var both: Array[Node] = [lost, kept]
	var mind := agent({}, {"behaviors": both})
	action(kept, "Do", [], ["done = true"])
	lost.free()
	mind.speed = 5.0
	mind.behaviors = both
	check_eq(mind.get_goals(), [wanted])


## The variables have types, so that the calls take the engine's unchecked way.
func test_methods_survive_freed_nodes_from_typed_script():
	var mind: GoapAgent = agent()
	var node: Node = thing("Gone", "things")
	var wanted: GoapGoal = goal(mind, "Done", ["done"])
	mind.notice(node)
	node.free()
	wanted.free()
	mind.forget(node)
	mind.notice(node)
	check_eq([mind.has_noticed(node), mind.get_noticed(), mind.facts_of(node)], [false, [], null])
	check_eq(
		[mind.plan_now(wanted), mind.explain(wanted), mind.get_utility(wanted)], [null, "", 0.0]
	)
	check_eq(GoapServer.save_state(node), {})
	check_eq(GoapServer.load_state(node, {}), ERR_INVALID_PARAMETER)
	expect_error("needs a Node, and got a freed object", 3)
	expect_error("needs a GoapGoal, and got a freed object", 3)


func test_an_argument_of_the_wrong_kind_is_named():
	var mind := agent()
	var typed: Dictionary[String, int] = {"wood": 2}
	check_eq([mind.explain(mind), mind.explain("Done"), mind.facts_of(typed)], ["", "", null])
	expect_error("explain needs a GoapGoal, and got an object of class GoapAgent", 1)
	expect_error("explain needs a GoapGoal, and got a value of type String", 1)
	expect_error("facts_of needs a Node, and got a value of type Dictionary", 1)
