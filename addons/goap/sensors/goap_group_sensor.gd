@abstract class_name GoapGroupSensor
extends GoapSensor
## The base of the sight and proximity sensors.
##
## It makes an agent notice the members of [member group] that it senses, and forget those that it
## has not sensed for a while. One sensor may serve any number of agents.

## The group to watch. Either an object or its [GoapObject] may be in it.
@export var group := ""
## The seconds after which an object that is no longer sensed is forgotten, or -1 for never. It is
## kept for as long as another of the agent's sensors remembers it.
@export_range(-1.0, 60.0, 0.1, "or_greater", "suffix:s") var forget_after := -1.0
## A fact of the agent that holds the nearest object sensed, and null while there is none.
@export var nearest_fact := ""
## A fact of the agent that holds where the nearest object was last sensed.
@export var position_fact := ""

var _has_complained := false
# The ids of the agents that sense in the next physics frame, with the seconds since they last did.
var _waiting: Dictionary[int, float] = {}


func _sense(agent: GoapAgent, delta: float) -> void:
	var problem := _find_problem(agent.actor) if group else "its group is empty. Name one to watch."
	if problem:
		if not _has_complained:
			push_error("%s: %s" % [get_path(), problem])
		_has_complained = true
		return
	if _needs_physics_frame() and not Engine.is_in_physics_frame():
		if _waiting.is_empty():
			agent.get_tree().physics_frame.connect(_sense_for_waiting, CONNECT_ONE_SHOT)
		var id := agent.get_instance_id()
		_waiting[id] = _waiting.get(id, 0.0) + delta
		return
	_update(agent, delta)


func _sense_for_waiting() -> void:
	var waiting := _waiting
	_waiting = {}
	for id in waiting:
		var agent := instance_from_id(id) as GoapAgent
		if enabled and agent and agent.is_inside_tree() and not _find_problem(agent.actor):
			_update(agent, waiting[id])


# Whether it can sense in a physics frame alone.
func _needs_physics_frame() -> bool:
	return false


func _update(agent: GoapAgent, delta: float) -> void:
	var sensed := _find_sensed(agent)
	var span := INF if forget_after < 0.0 else forget_after
	GoapServer._remember(agent, get_instance_id(), group, sensed, span, delta)
	_write_facts(agent, instance_from_id(sensed[0]) if sensed else null)


func _write_facts(agent: GoapAgent, nearest: Object) -> void:
	if nearest_fact:
		agent.facts.set(nearest_fact, nearest)
	if position_fact and nearest:
		agent.facts.set(position_fact, nearest.get(&"global_position"))


# Why the sensor cannot work for this actor, or nothing if it can.
@abstract func _find_problem(actor: Node) -> String

# How far away the object is, or INF if the actor does not sense it.
@abstract func _measure(actor: Node, object: Node) -> float


# The ids of the objects that the agent senses now. The nearest is first.
func _find_sensed(agent: GoapAgent) -> PackedInt64Array:
	return _keep_sensed(agent.actor, GoapServer._find_near(agent, group, INF))


func _keep_sensed(actor: Node, candidates: PackedInt64Array) -> PackedInt64Array:
	var sensed: PackedInt64Array = []
	var least := INF
	for id in candidates:
		var distance := _measure(actor, instance_from_id(id) as Node)
		if distance < INF:
			sensed.insert(0 if distance < least else sensed.size(), id)
			least = minf(least, distance)
	return sensed


# Whether a ray's collider is the node, or lies beneath it.
static func _is_part_of(collider: Object, node: Node) -> bool:
	return collider == node or collider is Node and node.is_ancestor_of(collider as Node)
