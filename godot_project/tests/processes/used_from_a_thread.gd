extends SceneTree
## Whatever is asked of a running agent from another thread is refused aloud, and changes nothing.
## A debug build of the library refuses this sooner, so it is no part of the plain tests.

const LogRecorder := preload("res://tests/harness/log_recorder.gd")
const REFUSAL := "on the main thread only"


func _initialize():
	var agent := GoapAgent.new()
	var goal := GoapGoal.new()
	var action := GoapAction.new()
	agent.initial_facts = {"done": false}
	goal.conditions = ["done"]
	action.effects = ["done = true"]
	action.duration = -1.0
	agent.add_child(goal)
	agent.add_child(action)
	root.add_child(Node.new())
	root.get_child(-1).add_child(agent)
	var step: GoapStep = await agent.step_started
	var facts := agent.facts
	var budget := GoapServer.frame_budget_usec
	var uses := {
		"succeed": func(): step.succeed(),
		"fail": func(): step.fail("no"),
		"is_active": func(): step.is_active(),
		"target": func(): return step.target,
		"a fact": func(): facts.done = true,
		"has": func(): facts.has("done"),
		"erase": func(): facts.erase("done"),
		"clear": func(): facts.clear(),
		"merge": func(): facts.merge({"done": true}),
		"replan": func(): agent.replan(),
		"current_goal": func(): return agent.current_goal,
		"get_claims": func(): agent.get_claims(),
		"a setting": func(): agent.priority = 3,
		"layers": func(): agent.navigation_layers = 2,
		"active": func(): agent.active = true,
		"a cost": func(): action.cost = "2",
		"the budget": func(): GoapServer.frame_budget_usec = budget + 1,
		"get_stats": func(): GoapServer.get_stats(),
	}
	var silent := []
	for use in uses:
		if not await _is_refused(uses[use]):
			silent.append(use)
	var is_unchanged: bool = (
		step.is_active() and facts.done == false and GoapServer.frame_budget_usec == budget
	)
	print("not refused: %s; unchanged: %s" % [silent, is_unchanged])
	var lost := _writes_lost_to_a_reader(agent)
	print("writes lost: %d" % lost)
	quit(0 if silent.is_empty() and is_unchanged and lost == 0 else 1)


## Writes a fact and a setting over and over, while another thread reads the facts.
func _writes_lost_to_a_reader(agent: GoapAgent) -> int:
	var facts := agent.facts
	var is_over := [false]
	var read := func():
		while not is_over[0]:
			facts.get(&"alarm")
			facts.has("alarm")
			agent.get(&"facts")
	Engine.print_error_messages = false
	var thread := Thread.new()
	thread.start(read)
	var lost := 0
	for number in 100_000:
		facts.alarm = number
		agent.priority = number
		lost += int(facts.alarm != number or agent.priority != number)
	is_over[0] = true
	thread.wait_to_finish()
	Engine.print_error_messages = true
	return lost


func _is_refused(use: Callable) -> bool:
	var recorder := LogRecorder.new()
	OS.add_logger(recorder)
	var thread := Thread.new()
	thread.start(use)
	thread.wait_to_finish()
	OS.remove_logger(recorder)
	await physics_frame
	var refusals := recorder.entries().filter(func(it): return REFUSAL in it.text)
	for refusal in refusals:
		print("EXPECTED: ", REFUSAL)
	return not refusals.is_empty()
