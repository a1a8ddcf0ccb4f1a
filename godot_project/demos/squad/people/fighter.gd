@abstract
extends CharacterBody3D
## What the player and the soldiers share: a gun, and a body that can be hit.

## A bullet has flown. [param aim] is the point on the ground that it was aimed above.
signal fired(from: Vector3, to: Vector3, aim: Vector3)

const Flash := preload("../effects/flash.gd")

const GUN_HEIGHT := Vector3(0.0, 1.3, 0.0)
const WALLS := 1

@onready var _figure: Node3D = $Figure

@abstract func hurt(damage: int) -> void


## Turns towards a point on the ground.
func face(point: Vector3) -> void:
	var way := point - global_position
	global_rotation.y = atan2(-way.x, -way.z)


## Fires over a point on the ground. The bullet stops at a wall, or at a body on [param layers].
func fire(aim: Vector3, layers: int, damage: int, color: Color) -> void:
	face(aim)
	var from := global_position + GUN_HEIGHT
	var to := from - global_basis.z * 40.0
	var ray := PhysicsRayQueryParameters3D.create(from, to, WALLS | layers)
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	if hit:
		to = hit.position
		if hit.collider.has_method(&"hurt"):
			hit.collider.hurt(damage)
	Flash.tracer(get_parent(), from, to, color)
	fired.emit(from, to, aim)


func _flinch() -> void:
	_figure.scale = Vector3(1.3, 0.8, 1.3)
	create_tween().tween_property(_figure, "scale", Vector3.ONE, 0.2)


func _fall() -> void:
	collision_layer = 0
	set_physics_process(false)
	var tween := create_tween().set_parallel()
	tween.tween_property(_figure, "rotation:x", PI / 2.0, 0.3)
	tween.tween_property(_figure, "position:y", 0.3, 0.3)
