extends RefCounted
## The scenes that the trials measure, beside the plain quarry.

const Quarry := preload("res://demos/crowd/quarry.gd")
const CELL := 100.0


## The baseline's walker, which does not think.
class Walker:
	extends Node2D

	var goal := Vector2.ZERO

	func _physics_process(delta: float) -> void:
		position = position.move_toward(goal, Quarry.SPEED * delta)


## A walk that ends in script, as a real game's does.
class Work:
	extends SpatialAction

	var done := 0

	func _perform(step: GoapStep, _delta: float) -> int:
		done += int(step.target != null)
		return SUCCESS


static func scripted(count: int) -> Node2D:
	var root := Node2D.new()
	seed(1)
	for index in count:
		var walker := Walker.new()
		walker.position = Vector2(randf(), randf()) * 2000.0
		walker.goal = walker.position + Vector2.from_angle(randf() * TAU) * 2000.0
		root.add_child(walker)
	return root


## The actors with no minds, for what the addon adds to them.
static func plain(count: int) -> Node2D:
	var root := Node2D.new()
	for index in count:
		root.add_child(Node2D.new())
	return root


## Fills the map with pillars, and makes haulers claim a place at their mine.
static func add_mesh_and_claims(quarry: Quarry) -> NavigationRegion2D:
	var cells := Vector2i(quarry.size / CELL)
	var polygon := NavigationPolygon.new()
	var vertices: PackedVector2Array = []
	var open: Array[Vector2] = []
	for y in cells.y + 1:
		for x in cells.x + 1:
			var corner := vertices.size()
			var below := corner + cells.x + 1
			vertices.append(Vector2(x, y) * CELL)
			if x < cells.x and y < cells.y and (x % 3 != 1 or y % 3 != 1):
				polygon.add_polygon([corner, corner + 1, below + 1, below])
				open.append(vertices[-1])
	polygon.vertices = vertices
	var random := quarry.random
	quarry.pick_place = func() -> Vector2:
		return open[random.randi() % open.size()] + Vector2(random.randf(), random.randf()) * CELL
	quarry.child_entered_tree.connect(_widen)
	for action: GoapAction in quarry.behaviors.find_children("*", "GoapAction"):
		action.set_script(Work)
		action.claims_target = action.target_group == "mines"
	var region := NavigationRegion2D.new()
	region.navigation_polygon = polygon
	return region


## Agents on long walks, who each keep track of the others that are near: about three.
static func watchers(count: int) -> Node2D:
	var root := Node2D.new()
	var behaviors := Node.new()
	var sensor := GoapProximitySensor2D.new()
	var walk := SpatialAction.new()
	sensor.group = "folk"
	walk.target_fact = "post"
	_goal(behaviors, "Arrive", ["there"])
	walk.effects = ["there = true"]
	behaviors.add_child(sensor)
	behaviors.add_child(walk)
	root.add_child(behaviors)
	seed(1)
	for index in count:
		var actor := Node2D.new()
		var agent := GoapAgent.new()
		actor.position = Vector2(randf(), randf()) * sqrt(count) * 200.0
		actor.add_to_group("folk")
		agent.initial_facts = {"post": actor.position + Vector2.from_angle(randf() * TAU) * 2000.0}
		agent.behaviors = [behaviors]
		agent.knows_all_objects = false
		agent.speed = Quarry.SPEED
		actor.add_child(GoapObject.new())
		actor.add_child(agent)
		root.add_child(actor)
	return root


## Adds a goal that outranks hauling once the world's `alarm` is true.
static func add_alarm(quarry: Quarry) -> void:
	GoapServer.world["alarm"] = false
	var goal := _goal(quarry.behaviors, "Hide", ["hidden"])
	goal.utility = "5 if world.alarm else 0"
	var action := SpatialAction.new()
	action.target_group = "depots"
	action.effects = ["hidden = true"]
	quarry.behaviors.add_child(action)


## An agent whose search neither succeeds nor ends.
static func hopeless() -> GoapAgent:
	var agent := GoapAgent.new()
	agent.priority = 9
	agent.max_expansions = 1_000_000
	agent.retry_delay = 0.0
	_goal(agent, "Square", ["x * x == 2 * y * y + 3"])
	_action(agent, [], ["x += 1"])
	_action(agent, [], ["y += 1"])
	return agent


## Agents with a plan of many steps, which they ask for again as soon as they have it.
static func crafters(parent: Node, count: int) -> Array[GoapAgent]:
	var behaviors := Node.new()
	parent.add_child(behaviors)
	_goal(behaviors, "Armed", ["sword"])
	_action(behaviors, [], ["wood += 1"])
	_action(behaviors, [], ["stone += 1"])
	_action(behaviors, ["wood >= 2", "stone >= 1"], ["wood -= 2", "stone -= 1", "pick = true"])
	_action(behaviors, ["pick"], ["ore += 1"])
	_action(behaviors, ["stone >= 3"], ["stone -= 3", "forge = true"])
	_action(behaviors, ["forge", "ore >= 1", "wood >= 1"], ["ore -= 1", "wood -= 1", "iron += 1"])
	_action(behaviors, ["iron >= 2", "wood >= 1"], ["iron -= 2", "wood -= 1", "sword = true"])
	var agents: Array[GoapAgent] = []
	for index in count:
		var agent := GoapAgent.new()
		agent.behaviors = [behaviors]
		agent.plan_found.connect(agent.replan.unbind(1))
		var actor := Node.new()
		actor.add_child(agent)
		parent.add_child(actor)
		agents.append(agent)
	return agents


static func _widen(site: Node) -> void:
	var object := site.get_child(0) as GoapObject
	if object:
		object.capacity = 24


static func _goal(parent: Node, title: String, conditions: PackedStringArray) -> GoapGoal:
	var goal := GoapGoal.new()
	goal.name = title
	goal.conditions = conditions
	parent.add_child(goal)
	return goal


static func _action(parent: Node, requires: PackedStringArray, effects: PackedStringArray) -> void:
	var action := GoapAction.new()
	action.requires = requires
	action.effects = effects
	action.duration = 3600.0
	parent.add_child(action)
