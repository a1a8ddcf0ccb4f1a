extends Node3D
## A stone or a grenade. It flies over walls, and soldiers hear it land.

signal landed(at: Vector3)

const Flash := preload("flash.gd")

const FLIGHT := 0.6
const FUSE := 1.8
const BLAST := 3.5
const EARSHOT := 11.0

var is_grenade := false


func fly(from: Vector3, to: Vector3) -> void:
	var ball := SphereMesh.new()
	ball.radius = 0.2
	ball.height = 0.4
	add_child(Flash.glowing(ball, Color.GREEN_YELLOW if is_grenade else Color.LIGHT_GRAY))
	var floor_point := NavigationServer3D.map_get_closest_point(get_world_3d().navigation_map, to)
	var end := Vector3(floor_point.x, from.y, floor_point.z)
	var tween := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_method(_arc.bind(from, end), 0.0, 1.0, FLIGHT)
	tween.tween_callback(_land)
	tween.tween_callback(_explode if is_grenade else queue_free).set_delay(FUSE)


func _arc(share: float, from: Vector3, to: Vector3) -> void:
	global_position = from.lerp(to, share) + Vector3.UP * 12.0 * share * (1.0 - share)


func _land() -> void:
	landed.emit(global_position)
	if is_grenade:
		GoapServer.emit_stimulus(self, &"grenade", BLAST + 1.0)
		Flash.disc(self, BLAST, Color(1.0, 0.2, 0.1, 0.5), FUSE * 1.5)
	else:
		GoapServer.emit_stimulus(self, &"noise", EARSHOT)
		Flash.disc(self, EARSHOT, Color(1.0, 1.0, 1.0, 0.25), 0.7)


func _explode() -> void:
	Flash.disc(self, BLAST, Color(1.0, 0.9, 0.4), 0.4)
	for group: StringName in [&"soldiers", &"players"]:
		for body: Node3D in get_tree().get_nodes_in_group(group):
			var ray := PhysicsRayQueryParameters3D.create(
				global_position + Vector3.UP, body.global_position + Vector3.UP, 1
			)
			if ray.from.distance_to(ray.to) < BLAST:
				if get_world_3d().direct_space_state.intersect_ray(ray).is_empty():
					body.call(&"hurt", 70)
	queue_free()
