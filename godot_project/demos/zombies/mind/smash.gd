extends SpatialAction
## Breaks a barricade with the tool in hand, and drops the tool.

const Barrier := preload("../barrier.gd")
const RoadMap := preload("../road_map.gd")
const Zombie := preload("../zombie.gd")
const BLOWS := 4

var _roads: RoadMap


func _ready() -> void:
	_roads = get_tree().get_first_node_in_group(&"roads")
	# Only the graph knows which barricade is in the way, so no expression can say this.
	add_precondition(
		func(s: Object) -> bool: return _roads.would_connect(s.target.position, s.here, s.lead)
	)


func _perform(step: GoapStep, _delta: float) -> int:
	var zombie: Zombie = step.actor
	var barricade: Barrier = step.target
	for blow in BLOWS:
		zombie.strike(barricade)
		barricade.shake()
		await get_tree().create_timer(0.6, false).timeout
		if not step.is_active() or not barricade.is_closed:
			return FAILURE
	barricade.toggle()
	var tool: Node2D = step.agent.facts.holding
	tool.reparent(zombie.get_parent())
	tool.transform = Transform2D(1.2, zombie.position)
	return SUCCESS
