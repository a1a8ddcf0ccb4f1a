extends "../support/stage.gd"
## What becomes of a hook that awaits when its step ends, or its node goes.

signal bell(word)

const SUCCESS := GoapAction.SUCCESS

var notes := []


class Swinger:
	extends GoapAction

	var test

	func _start(_step):
		await test.bell
		test.notes.append("start")

	func _perform(step, _delta):
		test.notes.append(await test.bell)
		await swing(step)
		await test.open_door()
		return SUCCESS

	func _stop(_step, _outcome):
		await test.bell
		test.notes.append("stop")

	func swing(_step):
		await test.bell
		test.notes.append("wound up")
		await test.bell
		test.notes.append("hit")


class Listener:
	extends GoapSensor

	var test

	func _sense(mind, _delta):
		var held = mind.current_step
		await test.bell
		test.notes.append(held != null)


func open_door():
	await bell
	notes.append("door")


func worker() -> GoapAgent:
	var mind := agent({"done": false})
	goal(mind, "Work", ["done"])
	action(mind, "Swing", [], ["done = true"], {"node": Swinger.new(), "test": self})
	await happens("start Swing")
	return mind


func ring(times):
	for i in times:
		bell.emit("heard")
		await frames(1)


func test_a_hook_goes_on_through_every_await_with_the_signals_value():
	var mind := await worker()
	await ring(5)
	check_eq(notes, ["start", "heard", "wound up", "hit", "door", "stop"])
	check(mind.facts.done)


func test_an_aborted_step_never_resumes_and_anothers_function_runs_to_its_end():
	var expected := [["stop"], ["stop"], ["stop"], ["door", "stop"]]
	for rings in 4:
		events.clear()
		var mind := await worker()
		await ring(rings)
		notes.clear()
		mind.active = false
		await ring(5)
		check_eq(notes, expected[rings], "after %d rings" % rings)
		check(not mind.facts.done)


func test_no_await_keeps_its_step_once_the_agent_is_freed():
	for rings in 4:
		for is_aborted_first in [false, true]:
			events.clear()
			var mind := await worker()
			add(mind, Listener.new(), "Ears", {"test": self, "interval": 0.0})
			await ring(rings)
			await frames(2)
			var step: WeakRef = weakref(mind.current_step)
			mind.active = not is_aborted_first
			mind.actor.free()
			await frames(2)
			check_eq(step.get_ref(), null, "after %d rings" % rings)
	await ring(1)


func test_a_step_may_await_its_targets_end_and_only_one_gains_by_it():
	var apple = thing("Apple", "food")
	var minds := [agent({"meals": 0}), agent({"meals": 0})]
	var watch := func(step):
		await step.target.tree_exited
		return SUCCESS
	for mind in minds:
		goal(mind, "Fed", ["meals > 0"])
		scripted(mind, "Eat", ["meals += 1"], watch, {"target_group": "food"})
	await frames(5)
	apple.queue_free()
	await frames(5)
	check_eq(minds.map(func(mind): return mind.facts.meals), [1, 0])


func test_two_awaits_that_end_together_do_not_spend_the_same_thing():
	var mine = thing("Mine", "mines", Vector2.ZERO, {"ore": 5})
	var dig := func(_step):
		await bell
		notes.append("dug")
		return SUCCESS
	var more := {"target_group": "mines", "requires": ["target.ore >= 5"]}
	for mind in [agent(), agent()]:
		goal(mind, "Stock", ["done"])
		scripted(mind, "Dig", ["target.ore -= 5", "done = true"], dig, more)
	await frames(5)
	await ring(2)
	check_eq([notes, mine.get_node("Object").facts.ore], [["dug"], 0])


func test_a_signal_from_a_thread_resumes_the_hook_on_the_main_one():
	var source := RefCounted.new()
	source.add_user_signal("loaded")
	var wait := func(_step):
		await Signal(source, "loaded")
		notes.append(OS.get_thread_caller_id())
		return SUCCESS
	var mind := agent()
	goal(mind, "Work", ["done"])
	scripted(mind, "Load", ["done = true"], wait)
	await happens("start Load")
	var thread := Thread.new()
	thread.start(func(): source.emit_signal("loaded"))
	thread.wait_to_finish()
	await happens("achieved Work")
	check_eq(notes, [OS.get_main_thread_id()])
