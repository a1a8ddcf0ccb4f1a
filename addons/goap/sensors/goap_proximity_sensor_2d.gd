@icon("icons/proximity_2d.svg")
class_name GoapProximitySensor2D
extends GoapGroupSensor
## Senses the members of a group that are near a 2D actor, in any direction and through walls.
##
## In the manual: [url=goap-manual:sensors]Sensors[/url].

## How far it senses, from the actor's origin to the object's.
@export_range(0.0, 2000.0, 1.0, "or_greater", "suffix:px") var radius := 200.0


func _find_problem(actor: Node) -> String:
	if actor is Node2D:
		return ""
	return 'the actor "%s" is no Node2D. Use a sensor that suits it.' % actor.name


func _find_candidates(agent: GoapAgent) -> Array[Node]:
	return GoapServer._find_near(agent.actor, group, radius)


func _measure(actor: Node, object: Node) -> float:
	var from := actor as Node2D
	var to := object as Node2D
	if to == null:
		return INF
	var distance := from.global_position.distance_to(to.global_position)
	return distance if distance <= radius and from.get_world_2d() == to.get_world_2d() else INF
