@icon("icons/proximity_3d.svg")
class_name GoapProximitySensor3D
extends GoapGroupSensor
## Senses the members of a group that are near a 3D actor, in any direction and through walls.
##
## In the manual: [url=goap-manual:sensors]Sensors[/url].

## How far it senses, from the actor's origin to the object's.
@export_range(0.0, 100.0, 0.1, "or_greater", "suffix:m") var radius := 10.0


func _find_problem(actor: Node) -> String:
	if actor is Node3D:
		return ""
	return 'the actor "%s" is no Node3D. Use a sensor that suits it.' % actor.name


func _find_sensed(agent: GoapAgent) -> PackedInt64Array:
	return _keep_sensed(agent.actor, GoapServer._find_near(agent, group, radius))


func _measure(actor: Node, object: Node) -> float:
	return (actor as Node3D).global_position.distance_to((object as Node3D).global_position)
