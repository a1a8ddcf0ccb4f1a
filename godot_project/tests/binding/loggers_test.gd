extends "../support/stage.gd"
## A game's logger is script, and runs in the middle of each of the addon's messages.


class Reader:
	extends Logger
	var read: Callable
	var seen := []

	func _log_error(_function, _file, _line, _code, _rationale, _notify, _type, _traces):
		seen.append(read.call())


## What a logger reads with [param read] at each message of [param mistake].
func overhear(read: Callable, mistake: Callable) -> Array:
	var logger := Reader.new()
	logger.read = read
	OS.add_logger(logger)
	mistake.call()
	OS.remove_logger(logger)
	return logger.seen


func test_a_logger_reads_the_facts_that_refuse_a_value():
	var mind := agent({"hp": 3})
	expect_error("mood", 2)
	check_eq(overhear(func(): return mind.facts.hp, func(): mind.facts.mood = NAN), [3])
	check_eq(overhear(func(): return mind.facts.hp, func(): mind.facts.merge({"mood": NAN})), [3])


func test_a_logger_reads_the_node_that_refuses_a_property():
	var mind := agent()
	var marker = thing("Apple", "food").get_child(0)
	var eat = action(mind, "Eat", [], [])
	expect_error("/Actor/Agent", 6)
	expect_error("/Apple/Object: capacity", 1)
	for mistake in [
		[mind, "weight", 0.5],
		[mind, "algorithm", "guess"],
		[mind, "waypoints", RefCounted.new()],
		[mind, "behaviors", [1]],
		[marker, "capacity", -1],
		[eat, "cooldown", -1.0],
	]:
		var read: Callable = mistake[0].get.bind(mistake[1])
		check_eq(overhear(read, mistake[0].set.bind(mistake[1], mistake[2])), [read.call()])
	check_eq(overhear(func(): return eat.cost, func(): eat.add_precondition(Callable())), [""])


func test_a_logger_reads_the_node_whose_initial_facts_are_wrong():
	expect_error("initial_facts: ", 9)
	for kind in [GoapAgent, GoapObject, GoapWorld]:
		var nodes := [kind.new(), kind.new()]
		var facts := {"hp": 3, "mood": NAN}
		for node in nodes:
			node.initial_facts = facts
		var read := func(): return nodes[0].facts.hp
		check_eq(overhear(read, add(self, Node.new(), "Host").add_child.bind(nodes[0])), [3])
		check_eq(overhear(read, func(): nodes[0].initial_facts = facts), [3])
		check_eq(overhear(func(): return nodes[1].facts.hp, func(): return nodes[1].facts), [3])
		nodes[1].free()
