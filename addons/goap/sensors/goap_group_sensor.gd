@abstract class_name GoapGroupSensor
extends GoapSensor
## The base of the sight and proximity sensors.
##
## It makes an agent notice the members of [member group] that it senses, and forget those that it
## has not sensed for a while. One sensor may serve any number of agents.

# The agent's metadata that holds, for each object, the seconds for which each sensor will still
# remember it. On the agent, it is freed with it and is shared by all its sensors.
const _MEMORY := &"_goap_sensed"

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
	_remember(agent, sensed, delta)
	var nearest: Node = null
	for object in sensed:
		if nearest == null or sensed[object] < sensed[nearest]:
			nearest = object
	if nearest_fact:
		agent.facts.set(nearest_fact, nearest)
	if position_fact and nearest:
		agent.facts.set(position_fact, nearest.get(&"global_position"))


# Why the sensor cannot work for this actor, or nothing if it can.
@abstract func _find_problem(actor: Node) -> String

# How far away the object is, or INF if the actor does not sense it.
@abstract func _measure(actor: Node, object: Node) -> float


# The members that are worth measuring.
func _find_candidates(agent: GoapAgent) -> Array[Node]:
	return agent.get_tree().get_nodes_in_group(group)


# The objects that the agent senses now, with their distances.
func _find_sensed(agent: GoapAgent) -> Dictionary[Node, float]:
	var sensed: Dictionary[Node, float] = {}
	var actor := agent.actor
	for member in _find_candidates(agent):
		var object := member.get_parent() if member is GoapObject else member
		if object == actor or object.is_queued_for_deletion():
			continue
		var distance := _measure(actor, object)
		if distance < INF and _world_of(object) == _world_of(agent):
			sensed[object] = distance
	return sensed


func _remember(agent: GoapAgent, sensed: Dictionary[Node, float], delta: float) -> void:
	var own_id := get_instance_id()
	var span := INF if forget_after < 0.0 else forget_after
	var before: Dictionary = agent.get_meta(_MEMORY, {})
	# Built afresh from what the agent knows, so that freed and forgotten objects drop out.
	var memory := {}
	for object in sensed:
		agent.notice(object)
	for object: Node in agent.get_noticed():
		var id := object.get_instance_id()
		var timers: Dictionary = before.get(id, {})
		for sensor_id: int in timers.keys():
			var sensor := instance_from_id(sensor_id) as GoapSensor
			if sensor == null or not sensor.enabled or not sensor.is_inside_tree():
				timers.erase(sensor_id)
		# An object without timers came from script, from a save or from a sensor that is gone.
		if object in sensed or timers.is_empty() and _is_watched(object):
			timers[own_id] = span
		elif own_id in timers:
			timers[own_id] -= delta
			if timers[own_id] <= 0.0 or is_zero_approx(timers[own_id]):
				timers.erase(own_id)
				if timers.is_empty():
					agent.forget(object)
		if not timers.is_empty():
			memory[id] = timers
	agent.set_meta(_MEMORY, memory)


func _is_watched(object: Node) -> bool:
	if object.is_in_group(group):
		return true
	for child in object.get_children():
		if child is GoapObject and child.is_in_group(group):
			return true
	return false


static func _world_of(node: Node) -> Node:
	while node and node is not GoapWorld:
		node = node.get_parent()
	return node


# Whether a ray's collider is the node, or lies beneath it.
static func _is_part_of(collider: Object, node: Node) -> bool:
	return collider == node or collider is Node and node.is_ancestor_of(collider as Node)
