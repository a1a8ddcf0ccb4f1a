extends SceneTree
## A scene with agents may be instanced on a thread, as a game that streams its levels does.
## A debug build of the library refuses this, so it is no part of the plain tests.

const Hauling := preload("res://demos/crowd/hauling.tscn")


func _initialize():
	var thread := Thread.new()
	thread.start(_build)
	while thread.is_alive():
		await physics_frame
	var level: Node = thread.wait_to_finish()
	root.add_child(level)
	for frame in 30:
		await physics_frame
	var agents := level.find_children("*", "GoapAgent", true, false)
	quit(0 if agents.size() == 50 and agents.all(func(it): return it.facts.delivered > 0) else 1)


func _build():
	var level := GoapWorld.new()
	var site := Node2D.new()
	site.add_to_group("mines")
	site.add_to_group("depots")
	site.add_child(GoapObject.new())
	level.add_child(site)
	for index in 50:
		var agent := GoapAgent.new()
		agent.initial_facts = {"loaded": false, "delivered": 0}
		agent.add_child(Hauling.instantiate())
		level.add_child(Node2D.new())
		level.get_child(-1).add_child(agent)
	return level
