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


func _find_sensed(agent: GoapAgent) -> PackedInt64Array:
	return _keep_sensed(agent.actor, GoapServer._find_near(agent, group, radius))


func _measure(actor: Node, object: Node) -> float:
	return (actor as Node2D).global_position.distance_to((object as Node2D).global_position)
