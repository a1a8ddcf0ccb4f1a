@icon("icons/sight_3d.svg")
class_name GoapSightSensor3D
extends GoapProximitySensor3D
## Senses the members of a group that a 3D actor sees: near, within a cone and behind no body.
##
## In the manual: [url=goap-manual:sensors]Sensors[/url].

## The whole width of the cone, which points along the -Z axis of the eyes. 360 sees all round.
@export_range(0.0, 360.0, 1.0, "degrees") var cone_degrees := 120.0
## The layers whose bodies block the view. Those of the actor and of the object never do.
@export_flags_3d_physics var collision_mask := 1
## The path from the actor to the [Node3D] that it looks from. Empty means the actor itself.
## It is text, since a [NodePath] would lead from the sensor, which many actors may share.
@export var eyes_path := ""
## How far above its origin the actor looks from, when [member eyes_path] is empty.
@export_range(0.0, 3.0, 0.05, "or_greater", "suffix:m") var eye_height := 1.5
## How far above an object's origin the actor looks, so that the floor does not hide it.
@export_range(0.0, 3.0, 0.05, "or_greater", "suffix:m") var target_height := 0.5


func _find_problem(actor: Node) -> String:
	if eyes_path and actor.get_node_or_null(eyes_path) is not Node3D:
		return 'eyes_path: the actor "%s" has no Node3D at "%s".' % [actor.name, eyes_path]
	return super(actor)


# Physics on a thread of its own casts no ray at any other time.
func _needs_physics_frame() -> bool:
	return ProjectSettings.get_setting_with_override(&"physics/3d/run_on_separate_thread")


func _measure(actor: Node, object: Node) -> float:
	var distance := super(actor, object)
	return distance if distance < INF and _sees(actor as Node3D, object as Node3D) else INF


func _sees(actor: Node3D, object: Node3D) -> bool:
	var eyes := actor.global_transform.translated(Vector3.UP * eye_height)
	if eyes_path:
		eyes = (actor.get_node(eyes_path) as Node3D).global_transform
	var aim := object.global_position + Vector3.UP * target_height
	if eyes.origin.is_equal_approx(aim):
		return true
	# The object is taken to be as tall as the actor, or one close ahead would be beneath the cone.
	var top := maxf(aim.y, object.global_position.y + eyes.origin.y - actor.global_position.y)
	var level := Vector3(aim.x, clampf(eyes.origin.y, aim.y, top), aim.z)
	var back := eyes.basis.z
	var angle := minf(back.angle_to(eyes.origin - aim), back.angle_to(eyes.origin - level))
	if cone_degrees < 360.0 and rad_to_deg(angle) > cone_degrees / 2.0:
		return false
	var space := actor.get_world_3d().direct_space_state
	var ray := PhysicsRayQueryParameters3D.create(eyes.origin, aim, collision_mask)
	var hit := space.intersect_ray(ray)
	while hit and _is_part_of(hit.collider, actor):
		ray.exclude += [hit.rid]
		hit = space.intersect_ray(ray)
	return hit.is_empty() or _is_part_of(hit.collider, object)
