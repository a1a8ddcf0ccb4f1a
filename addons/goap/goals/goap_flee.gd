@tool
@icon("icons/flee.svg")
class_name GoapFlee
extends GoapWalkingGoal
## A goal: get away from every known member of a group.
##
## Put it beneath a [GoapAgent]. It needs no action. The agent takes a way that does not lead past a
## threat if there is one. When it is cornered, it gets as far off as it can.
## [br][br]
## Its [member GoapGoal.utility] is 2, so it beats an ordinary goal.
## [br][br]
## In the manual: [url=goap-manual:ready-made]Ready-made behaviours[/url].

const _DIRECTIONS := 12
## It runs this many times the radius, so that a threat's next step does not start it off again.
const _MARGIN := 1.15

## The group to keep away from. With [member GoapAgent.knows_all_objects] off, only the members that
## the agent has noticed count.
@export var group := ""
## How far from each of them the agent must be. -1 means 200 pixels in 2D, and 8 metres in 3D.
@export_range(-1.0, 500.0, 0.01, "or_greater") var radius := -1.0


func _init() -> void:
	_default_to("2")


func _find_problem() -> String:
	return "" if group else "its group is empty. Name the one to keep away from."


func _choose_place(agent: GoapAgent, place: Variant, refused: Variant) -> Variant:
	var here: Variant = _Ground.position_of(agent.actor)
	var threats := _find_threats(agent)
	var limit := _Ground.length_for(agent, radius, 200.0, 8.0)
	var room := _measure_room([here], threats)
	var is_running := place != null and agent.current_goal == self
	if room >= limit * (_MARGIN if is_running else 1.0):
		return null
	# It keeps its refuge while no threat is nearer to that than to the agent.
	if is_running and _measure_room([place], threats) >= room * 0.99:
		if _measure_room([here, place], threats) >= room * 0.5:
			return place
	_set_reach(minf(_Ground.length_for(agent, -1.0, 16.0, 1.0), limit / 4.0))
	return _find_refuge(agent, threats, limit * _MARGIN + _walk.reach, refused)


# Tries straight away from the nearest threat first, and then ever wider angles and longer runs.
func _find_refuge(agent: GoapAgent, threats: Array, far: float, refused: Variant) -> Variant:
	var here: Variant = _Ground.position_of(agent.actor)
	var room := _measure_room([here], threats)
	var nearest: Variant = threats.reduce(
		func(a: Variant, b: Variant) -> Variant:
			return a if _Ground.gap(here, a) <= _Ground.gap(here, b) else b
	)
	var away := _Ground.flatten(here - nearest)
	var best: Variant = here
	var best_score := room * 2.0
	for index in _DIRECTIONS * 2:
		var turn := ceili(index % _DIRECTIONS / 2.0) * (1 if index % 2 == 0 else -1)
		var way := Vector2.from_angle(away.angle() + TAU * turn / _DIRECTIONS)
		# How far along this way it is until the nearest threat is far enough.
		var run := sqrt(maxf(far * far - way.cross(away) ** 2, 0.0)) - way.dot(away)
		run += far if index >= _DIRECTIONS else 0.0
		var path := _Ground.route(agent, _Ground.shift(here, way * run))
		if path.is_empty() or refused != null and _Ground.gap(path[-1], refused) < far / 2.0:
			continue
		var room_at_end := minf(_measure_room([path[-1]], threats), far)
		var room_on_way := minf(_measure_room(path, threats), room)
		if room_at_end >= far * 0.95 and room_on_way >= room * 0.9:
			return path[-1]
		# Safety is worth a close shave, but a little more room is not.
		var score := room_at_end * (2.0 if room_at_end >= far * 0.95 else 1.0) + room_on_way
		if score > best_score:
			best = path[-1]
			best_score = score
	return best


# The positions of the members that the agent knows of.
func _find_threats(agent: GoapAgent) -> Array:
	var threats := []
	for member in agent.get_tree().get_nodes_in_group(group):
		var threat := member.get_parent() if member is GoapObject else member
		var is_known := agent.knows_all_objects or agent.has_noticed(threat)
		if is_known and threat != agent.actor and _world_of(threat) == _world_of(agent):
			threats.append(_Ground.position_of(threat))
	var kind := typeof(_Ground.position_of(agent.actor))
	return threats.filter(func(position: Variant) -> bool: return typeof(position) == kind)


# How near a path, or a single point, comes to any of the threats.
static func _measure_room(path: Array, threats: Array) -> float:
	var room := INF
	for index in path.size():
		var from: Variant = path[maxi(index - 1, 0)]
		var leg: Variant = path[index] - from
		for threat: Variant in threats:
			var share: float = (threat - from).dot(leg) / maxf(leg.length_squared(), 0.0001)
			room = minf(room, _Ground.gap(from + leg * clampf(share, 0.0, 1.0), threat))
	return room


static func _world_of(node: Node) -> Node:
	while node and node is not GoapWorld:
		node = node.get_parent()
	return node
