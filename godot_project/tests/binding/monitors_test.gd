extends TestCase


func test_the_monitors_appear_and_count_agents():
	var actor := Node.new()
	actor.add_child(GoapAgent.new())
	add_child(actor)
	await frames(1)
	for monitor in ["running_steps", "queued_agents", "searches", "think_time_ms", "frame_time_ms"]:
		check(Performance.has_custom_monitor("goap/" + monitor), monitor)
	check_eq(Performance.get_custom_monitor("goap/agents"), 1.0)
