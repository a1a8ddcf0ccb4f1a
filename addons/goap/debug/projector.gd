extends RefCounted
## Maps points of an actor's world, in 2D or 3D, onto a canvas that is drawn over the game.

var _onto_canvas: Transform2D
var _camera: Camera3D = null
var _is_3d: bool


func _init(actor: Node, canvas: CanvasItem) -> void:
	var viewport := actor.get_viewport()
	_onto_canvas = canvas.get_global_transform_with_canvas().affine_inverse()
	_onto_canvas *= _between(viewport, canvas.get_viewport())
	_is_3d = actor is Node3D
	if _is_3d:
		_camera = viewport.get_camera_3d()
	else:
		var item := actor as CanvasItem
		_onto_canvas *= viewport.canvas_transform if item == null else item.get_canvas_transform()


## Where an actor stands, with a third coordinate of 0 in 2D. It is not finite if it has no place.
static func position_of(actor: Node) -> Vector3:
	if actor is Node2D or actor is Control:
		return Vector3(actor.global_position.x, actor.global_position.y, 0.0)
	return actor.global_position if actor is Node3D else Vector3.INF


## The point on the canvas. It is not finite if no camera has it in front.
func project(point: Vector3) -> Vector2:
	if not _is_3d:
		return _onto_canvas * Vector2(point.x, point.y)
	if _camera == null or _camera.is_position_behind(point):
		return Vector2.INF
	return _onto_canvas * _camera.unproject_position(point)


## The ends, on the canvas, of as much of a line as is in front of the camera; or nothing.
func project_line(from: Vector3, to: Vector3) -> PackedVector2Array:
	if _camera != null:
		var eye := _camera.get_camera_transform()
		var ahead := -eye.basis.z.normalized()
		var near := Plane(ahead, eye.origin + ahead * _camera.near * 2.0)
		var crossing: Variant = near.intersects_segment(from, to)
		if crossing != null and near.is_point_over(from):
			to = crossing
		elif crossing != null:
			from = crossing
	var ends := PackedVector2Array([project(from), project(to)])
	return ends if ends[0].is_finite() and ends[1].is_finite() else PackedVector2Array()


## From one viewport to another that shows it. It is not finite unless containers nest them.
static func _between(inner: Viewport, outer: Viewport) -> Transform2D:
	if inner == outer:
		return Transform2D.IDENTITY
	var frame := inner.get_parent() as SubViewportContainer
	if frame == null:
		return Transform2D(0.0, Vector2.INF)
	var shrink := Vector2.ONE * (frame.stretch_shrink if frame.stretch else 1)
	var onto_frame := inner.get_final_transform().scaled(shrink)
	var onto_next := frame.get_global_transform_with_canvas() * onto_frame
	return _between(frame.get_viewport(), outer) * onto_next
