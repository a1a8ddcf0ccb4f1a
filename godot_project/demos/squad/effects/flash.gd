extends RefCounted
## Shapes of light that fade: the trace of a bullet, and the spread of a noise or a blast.


static func glowing(mesh: PrimitiveMesh, color: Color) -> MeshInstance3D:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.albedo_color = color
	mesh.material = material
	var shape := MeshInstance3D.new()
	shape.mesh = mesh
	shape.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return shape


static func tracer(parent: Node, from: Vector3, to: Vector3, color: Color) -> void:
	var line := BoxMesh.new()
	line.size = Vector3(0.07, 0.07, from.distance_to(to))
	var shape := _fade(parent, line, color, 0.25)
	shape.global_position = (from + to) / 2.0
	shape.global_rotation.y = atan2(to.x - from.x, to.z - from.z)


## It outlasts [param source], on whose spot it lies.
static func disc(source: Node3D, radius: float, color: Color, seconds: float) -> void:
	var circle := CylinderMesh.new()
	circle.top_radius = radius
	circle.bottom_radius = radius
	circle.height = 0.06
	var shape := _fade(source.get_parent(), circle, color, seconds)
	shape.global_position = source.global_position
	shape.create_tween().tween_property(shape, "scale", Vector3.ONE, 0.2).from(Vector3(0.1, 1, 0.1))


static func _fade(parent: Node, mesh: PrimitiveMesh, color: Color, seconds: float) -> Node3D:
	var shape := glowing(mesh, color)
	parent.add_child(shape)
	var tween := shape.create_tween()
	tween.tween_property(mesh.material, "albedo_color:a", 0.0, seconds)
	tween.tween_callback(shape.queue_free)
	return shape
