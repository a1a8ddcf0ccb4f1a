extends SpatialAction
## Breaks a barricade with the tool in hand, and drops the tool.

const Barrier := preload("../barrier.gd")
const RoadMap := preload("../road_map.gd")
const Zombie := preload("../zombie.gd")
const BLOWS := 5

var _roads: RoadMap


func _ready() -> void:
	_roads = get_tree().get_first_node_in_group(&"roads")
	# Only the graph knows which barricade is in the way. A lambda may read any fact, so the search
	# can rule no action out: the goal's max_steps keeps it short.
	add_precondition(
		func(s: Object) -> bool: return _roads.would_connect(s.target.position, s.here, s.lead)
	)


func _perform(step: GoapStep, _delta: float) -> int:
	var zombie: Zombie = step.actor
	var barricade: Barrier = step.target
	if not barricade.is_closed:
		return FAILURE
	if step.elapsed < step.data.get("next_blow_at", 0.0):
		return RUNNING
	step.data.next_blow_at = step.elapsed + 0.6
	step.data.blows = step.data.get("blows", 0) + 1
	zombie.strike(barricade)
	barricade.shake()
	if step.data.blows < BLOWS:
		return RUNNING
	barricade.toggle()
	var tool: Node2D = step.agent.facts.holding
	tool.reparent(zombie.get_parent())
	tool.transform = Transform2D(1.2, zombie.position)
	return SUCCESS
