@icon("icons/sight_2d.svg")
class_name GoapSightSensor2D
extends GoapProximitySensor2D
## Senses the members of a group that a 2D actor sees: near, within a cone and behind no body.
##
## In the manual: [url=goap-manual:sensors]Sensors[/url].

## The whole width of the cone, which points along the X axis of the eyes. 360 sees all round.
@export_range(0.0, 360.0, 1.0, "degrees") var cone_degrees := 120.0
## The layers whose bodies block the view. Those of the actor and of the object never do.
@export_flags_2d_physics var collision_mask := 1
## The path from the actor to the [Node2D] that it looks from. Empty means the actor itself.
## It is text, since a [NodePath] would lead from the sensor, which many actors may share.
@export var eyes_path := ""


func _find_problem(actor: Node) -> String:
	if eyes_path and actor.get_node_or_null(eyes_path) is not Node2D:
		return 'eyes_path: the actor "%s" has no Node2D at "%s".' % [actor.name, eyes_path]
	return super(actor)


# Physics on a thread of its own casts no ray at any other time.
func _needs_physics_frame() -> bool:
	return ProjectSettings.get_setting_with_override(&"physics/2d/run_on_separate_thread")


func _measure(actor: Node, object: Node) -> float:
	var distance := super(actor, object)
	return distance if distance < INF and _sees(actor as Node2D, object as Node2D) else INF


func _sees(actor: Node2D, object: Node2D) -> bool:
	var eyes := actor.get_node(eyes_path) as Node2D if eyes_path else actor
	var ray := PhysicsRayQueryParameters2D.create(
		eyes.global_position, object.global_position, collision_mask
	)
	if ray.from.is_equal_approx(ray.to):
		return true
	var angle := absf(eyes.global_transform.x.angle_to(ray.to - ray.from))
	if cone_degrees < 360.0 and rad_to_deg(angle) > cone_degrees / 2.0:
		return false
	var space := actor.get_world_2d().direct_space_state
	var hit := space.intersect_ray(ray)
	while hit and _is_part_of(hit.collider, actor):
		ray.exclude += [hit.rid]
		hit = space.intersect_ray(ray)
	return hit.is_empty() or _is_part_of(hit.collider, object)
