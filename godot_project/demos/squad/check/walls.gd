extends RefCounted
## Tells whether a line passes through a wall, without the physics server that the soldiers use.

var _shapes: Array[CollisionShape3D] = []


func _init(bodies: Array[Node]) -> void:
	for body in bodies:
		_shapes.append(body.get_node(^"Shape"))


func block(from: Vector3, to: Vector3) -> bool:
	for shape in _shapes:
		# A line that only grazes an edge counts as clear.
		var size := (shape.shape as BoxShape3D).size - Vector3.ONE * 0.02
		var box := AABB(-size / 2.0, size)
		if box.intersects_segment(shape.to_local(from), shape.to_local(to)) != null:
			if (shape.get_parent() as StaticBody3D).collision_layer != 0:
				return true
	return false
