extends RefCounted
## Builds the agents, objects and map that the chaos plays with.

const HookedAction := preload("hooked_action.gd")
const SIZE := 400.0
const ALGORITHMS := ["auto", "greedy", "astar", "dijkstra", "weighted", "anytime", "backward"]

var world: GoapWorld
var shared := Node.new()
var region := NavigationRegion2D.new()
var pens := [Node2D.new(), Node2D.new()]

var _chaos


func _init(chaos, root: GoapWorld):
	_chaos = chaos
	world = root
	world.facts.merge({"work": 0, "alarm": false})
	for node in [shared, region] + pens:
		world.add_child(node, true)
	_chaos.listen_to(region)
	add_behaviors(shared)
	bake(false)
	for index in 12:
		add_item()
		add_agent()


## A floor, with a wall somewhere across most of it.
func bake(on_thread: bool):
	var source := NavigationMeshSourceGeometryData2D.new()
	var x: float = _chaos.random.randf_range(50, SIZE - 50)
	source.add_traversable_outline(_outline(Rect2(-20, -20, SIZE + 40, SIZE + 40)))
	source.add_obstruction_outline(_outline(Rect2(x, -30, 4, _chaos.random.randf_range(200, 500))))
	var polygon := NavigationPolygon.new()
	polygon.agent_radius = 1.0
	if on_thread:
		var done := region.set_navigation_polygon.bind(polygon)
		NavigationServer2D.bake_from_source_geometry_data_async(polygon, source, done)
	else:
		NavigationServer2D.bake_from_source_geometry_data(polygon, source)
		region.navigation_polygon = polygon


func add_behaviors(parent):
	_goal(parent, "Haul", "hauled > initial(hauled)", "1")
	_goal(parent, "Hide", "hidden > initial(hidden)", "2 if world.alarm else 0")
	_goal(parent, "Rest", "tired <= 0", "tired / 4")
	_goal(parent, "Muse", "x * x == 2 * hauled * hauled + 3", "3 if x == 0 else 0")
	add_action(parent, "Lift", ["holding == null"], ["holding = target"]).claims_target = true
	add_action(parent, "Drop", ["holding", "target != holding"], ["holding = null", "hauled += 1"])
	add_action(parent, "Scoop", ["target.n > 0"], ["target.n -= 1", "hauled += 1"])
	add_action(parent, "Count", [], ["x += 1"]).target_group = ""
	add_action(parent, "Duck", [], ["hidden += 1"]).add_precondition(func(s): return s.tired < 9)
	var sensor := GoapSensor.new()
	sensor.effects = ["tired += delta"]
	parent.add_child(sensor, true)


func add_action(parent, title, requires, effects):
	var action := HookedAction.new()
	action.chaos = _chaos
	action.name = title
	action.requires = requires
	action.effects = effects + ["world.work += 1"]
	action.target_group = "items"
	action.timeout = 3.0
	parent.add_child(action, true)
	return action


func add_item():
	var object := GoapObject.new()
	object.initial_facts = {"n": 2}
	object.capacity = _chaos.random.randi() % 3
	if _chaos.random.randf() < 0.4:
		add_action(object, "Nap", [], ["tired = 0"]).claims_target = true
	object.add_to_group("items")
	_place(Node2D.new(), object)


func add_agent():
	var random: RandomNumberGenerator = _chaos.random
	var agent := GoapAgent.new()
	agent.initial_facts = {"holding": null, "hauled": 0, "hidden": 0, "tired": 0.0, "x": 1}
	agent.speed = 500.0
	agent.retry_delay = 0.2
	agent.max_expansions = 300
	agent.algorithm = ALGORITHMS[random.randi() % ALGORITHMS.size()]
	agent.replan_interval = 0.3 * (random.randi() % 2)
	if random.randf() < 0.6:
		agent.behaviors = [shared]
	else:
		add_behaviors(agent)
	_chaos.listen_to(agent)
	var actor: Node2D = CharacterBody2D.new() if random.randf() < 0.3 else Node2D.new()
	if random.randf() < 0.3:
		actor.add_child(NavigationAgent2D.new())
		actor.get_child(0).avoidance_enabled = random.randf() < 0.5
		_chaos.listen_to(actor.get_child(0))
	_chaos.listen_to(actor)
	_place(actor, agent)


func _place(node, part):
	node.position = Vector2(_chaos.random.randf(), _chaos.random.randf()) * SIZE
	node.add_child(part, true)
	pens[_chaos.random.randi() % 2].add_child(node, true)


func _goal(parent, title, condition, utility):
	var goal := GoapGoal.new()
	goal.name = title
	goal.conditions = [condition]
	goal.utility = utility
	parent.add_child(goal, true)


func _outline(area: Rect2):
	return [
		area.position,
		Vector2(area.end.x, area.position.y),
		area.end,
		Vector2(area.position.x, area.end.y)
	]
