extends Node
## Agents that haul in a warehouse. Now and then one is called to a spot nearby.

const Warehouse := preload("warehouse.gd")
## The frames between two calls.
const CALL_INTERVAL := 15

## The frames that agents spent with no step and in a wall, and until each call was answered.
var idle := 0
var in_walls := 0
var lags: PackedInt64Array = []

var _warehouse: Warehouse
var _agents: Array[GoapAgent] = []
var _called_at: Dictionary[GoapAgent, int] = {}


func _init(warehouse: Warehouse, count: int) -> void:
	_warehouse = warehouse
	_goal("Haul", "hauled > initial(hauled)")
	_walk("Take", ["not loaded"], ["loaded = true"]).target_group = "stacks"
	_walk("Store", ["loaded"], ["loaded = false", "hauled += 1"]).target_group = "depots"
	_goal("Answer", "post == null").utility = "100"
	_walk("Report", [], ["post = null"]).target_fact = "post"
	(get_node("Take") as GoapAction).claims_target = true
	for index in count:
		var agent := GoapAgent.new()
		agent.initial_facts = {"loaded": false, "hauled": 0, "post": null}
		agent.behaviors = [self]
		agent.waypoints = warehouse.grid
		agent.speed = Warehouse.SPEED
		agent.step_started.connect(_on_started)
		agent.step_stopped.connect(_on_stopped)
		warehouse.add_hauler().add_child(agent)
		_agents.append(agent)


func _physics_process(_delta: float) -> void:
	var frame := Engine.get_physics_frames()
	for agent in _agents:
		idle += int(agent.current_step == null)
		in_walls += int(_warehouse.grid.is_point_solid(_warehouse.cell_of(agent.actor)))
	var called := _agents[frame * 7 % _agents.size()]
	if frame % CALL_INTERVAL == 0 and frame > 120 and called not in _called_at:
		var post: Vector2i = _warehouse.cell_of(called.actor) + Vector2i(2, 0)
		if _warehouse.grid.is_in_boundsv(post) and not _warehouse.grid.is_point_solid(post):
			_called_at[called] = frame
			called.facts.post = Vector2(post) * Warehouse.CELL


func _on_started(step: GoapStep) -> void:
	if step.action.name == &"Report" and step.agent in _called_at:
		lags.append(Engine.get_physics_frames() - _called_at[step.agent])
		_called_at.erase(step.agent)


func _on_stopped(step: GoapStep, outcome: int) -> void:
	if outcome == GoapAction.SUCCESS and step.action.name == &"Take":
		_warehouse.take(step.target)
	_warehouse.hauls += int(outcome == GoapAction.SUCCESS and step.action.name == &"Store")


func _goal(title: String, condition: String) -> GoapGoal:
	var goal := GoapGoal.new()
	goal.name = title
	goal.conditions = [condition]
	add_child(goal)
	return goal


func _walk(title: String, requires: PackedStringArray, effects: PackedStringArray) -> GoapAction:
	var action := SpatialAction.new()
	action.name = title
	action.requires = requires
	action.effects = effects
	add_child(action)
	return action
