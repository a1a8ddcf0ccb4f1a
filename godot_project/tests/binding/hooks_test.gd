extends "../support/stage.gd"

signal go


class Careless:
	extends GoapAction
	var nothing = null

	func _start(step):
		if step.agent.facts.fault == "start":
			nothing.work()

	func _perform(step, _delta):
		match step.agent.facts.fault:
			"perform":
				nothing.work()
			"later":
				await get_tree().physics_frame
				nothing.work()
			"code":
				return FAILED
		return SUCCESS


class Hopper:
	extends SpatialAction
	var hops := 0

	func _move(step, next_position, delta):
		hops += 1
		if step.agent.facts.borrows:
			super(step, next_position, delta)
		else:
			step.actor.position = step.actor.position.move_toward(next_position, 7.0)


func worker(facts := {}) -> GoapAgent:
	var mind := agent(facts.merged({"done": 0}))
	goal(mind, "Work", ["done >= 1"])
	return mind


func test_a_perform_that_awaits_is_called_once_and_its_result_counts():
	var mind := worker()
	var calls := [0]
	var perform := func(_step):
		calls[0] += 1
		await go
		await go
		return GoapAction.SUCCESS
	scripted(mind, "Toil", ["done += 1"], perform)
	await frames(10)
	go.emit()
	await frames(3)
	check_eq(mind.facts.done, 0)
	go.emit()
	await happens("achieved Work", 3)
	check_eq([calls[0], mind.facts.done], [1, 1])


func test_a_script_error_or_a_wrong_result_fails_its_step_and_no_other_in_a_debug_build():
	for fault in ["start", "perform", "later", "code", "none"]:
		var mind := worker({"fault": fault})
		mind.retry_delay = 60.0
		action(mind, fault, [], ["done += 1"], {"node": Careless.new()})
	await frames(15)
	for fault in ["start", "perform", "later", "code"]:
		check_contains(events, "stop %s 0" % fault)
	check_eq(events.count("achieved Work"), 1)
	expect_error("Nonexistent function 'work'", 3)
	expect_error("_perform returned nothing", 2)
	expect_error("FAILED is Godot's error code", 1)


func test_one_step_object_serves_a_run_from_plan_to_stop():
	var mind := worker()
	var seen := []
	mind.plan_found.connect(func(plan): seen.append(plan.steps[0]))
	var toil = action(mind, "Toil", [], ["done += 1"], {"node": Probe.new()})
	var typed: Dictionary[String, int] = {"mark": 7}
	toil.start = func(step): step.data = typed
	toil.perform = func(step):
		seen.append_array([step, mind.current_step, mind.current_plan.steps[0]])
		return GoapAction.SUCCESS if step.elapsed > 0.01 else GoapAction.RUNNING
	toil.stop = func(step, _outcome): seen.append_array([step, step.data.mark, mind.facts.done])
	await happens("achieved Work", 30)
	check_eq(seen.slice(-2), [7, 1])
	check(seen.slice(0, -2).all(func(step): return step == seen[0]), str(seen))


func test_a_step_that_frees_its_target_still_has_its_effects():
	var apple = thing("Apple", "food", Vector2.ZERO, {"food": 4})
	var mind := worker({"holding": apple})
	var eat := func(step):
		step.target.free()
		return GoapAction.SUCCESS
	scripted(mind, "Eat", ["done += holding.food", "last = target"], eat, {"target_group": "food"})
	await happens("achieved Work", 30)
	check_eq([mind.facts.done, mind.facts.holding, mind.facts.last], [4, null, null])


func test_a_hook_may_free_the_actor_from_under_its_agent():
	var shared = add(self, Node.new(), "Shared")
	goal(shared, "Work", ["done"])
	var toil = scripted(shared, "Toil", ["done = true"], func(_step): return GoapAction.RUNNING)
	var doom := func(step, _outcome = 0):
		if step.actor:
			step.actor.free()
		return GoapAction.RUNNING
	for hook in ["start", "perform", "stop"]:
		var usual: Callable = toil.get(hook)
		toil.set(hook, doom)
		var mind := agent({}, {"behaviors": [shared]})
		for connection in mind.step_stopped.get_connections():
			mind.step_stopped.disconnect(connection.callable)
		await frames(5)
		if hook == "stop":
			mind.active = false
		check(not is_instance_valid(mind), hook)
		toil.set(hook, usual)
	check_eq([toil.starts, toil.outcomes.size()], [3, 3])


func test_a_custom_move_replaces_the_walk_or_adds_to_it():
	floor_2d(cells([".#.", "..."]))
	thing("Apple", "food", middle(2, 0))
	for borrows in [false, true]:
		var mind := agent({"borrows": borrows}, {"speed": 420.0}, middle(0, 0))
		goal(mind, "Fed", ["fed"])
		var eat = action(
			mind, "Eat", [], ["fed = true"], {"node": Hopper.new(), "target_group": "food"}
		)
		await eventually(func(): return mind.facts.fed == true, 5000)
		check_near(eat.hops, 33, 3)


func test_a_blocked_body_fails_as_stuck_and_the_step_is_barred():
	var wall = add(world, StaticBody2D.new(), "Wall", {"position": Vector2(60, 0)})
	var body := CharacterBody2D.new()
	for solid in [wall, body]:
		add(solid, CollisionShape2D.new(), "Shape", {"shape": RectangleShape2D.new()})
	var mind := agent({}, {}, Vector2.ZERO, body)
	thing("Apple", "food", Vector2(200, 0))
	var fed := goal(mind, "Fed", ["fed"])
	walk(mind, "Eat", "food", ["fed = true"])
	await happens("failed Fed", 300)
	check_contains(mind.explain(fed), "stuck")


func test_a_walk_follows_a_moving_target():
	floor_2d(cells(["......", "......"]))
	var hare = thing("Hare", "food", middle(2, 0))
	hare.create_tween().tween_property(hare, "position", middle(5, 1), 2.0)
	var mind := agent({}, {"speed": 200.0}, middle(0, 0))
	goal(mind, "Fed", ["fed"])
	var eat = walk(mind, "Eat", "food", ["fed = true"])
	await happens("achieved Fed", 5000)
	check_eq(eat.outcomes, [GoapAction.SUCCESS])
	check(eat.gaps[0] <= 16.0)


func test_a_walk_goes_on_from_wherever_the_game_or_a_parent_moves_the_actor():
	var raft = add(world, Node2D.new(), "Raft")
	var mind := agent()
	mind.actor.reparent(raft)
	thing("Apple", "food", Vector2(400, 0))
	goal(mind, "Fed", ["fed"])
	var eat = walk(mind, "Eat", "food", ["fed = true"])
	await frames(30)
	mind.actor.position = Vector2(400, 300)
	await frames(30)
	check_near(mind.actor.global_position, Vector2(400, 250), 0.1)
	raft.position = Vector2(-300, -250)
	await frames(30)
	check_near(mind.actor.global_position, Vector2(150, 0), 0.1)
	await happens("achieved Fed")
	check(eat.gaps[0] <= 16.0)


func test_a_step_that_fails_with_no_reason_is_given_one():
	var mind := worker()
	var reasons := []
	mind.step_arrived.connect(func(step): step.fail())
	mind.step_stopped.connect(func(step, _outcome): reasons.append(step.reason))
	action(mind, "Toil", [], ["done += 1"], {"duration": 1.0})
	await frames(5)
	check_eq(reasons, ["script called fail()"])
