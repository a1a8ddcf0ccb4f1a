extends GoapSensor
## Gives a zombie a waypoint to stroll to, whenever it has none that it can reach.

const Zombie := preload("../zombie.gd")


func _sense(agent: GoapAgent, _delta: float) -> void:
	var zombie: Zombie = agent.actor
	var whim: Variant = agent.facts.whim
	var graph := zombie.roads.graph
	while whim == null or not zombie.roads.are_connected(zombie.position, whim):
		whim = graph.get_point_position(randi() % graph.get_point_count())
	agent.facts.whim = whim
