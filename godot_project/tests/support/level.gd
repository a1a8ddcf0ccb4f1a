extends RefCounted
## A random level with a baked mesh, in 2D or 3D. Places are in metres along the ground.

const SIDE := 24.0
## The pixels of a metre in 2D.
const PIXELS := 25.0
const BODY_RADIUS := 0.4

var is_3d: bool
var region: Node
var walls: Array[Rect2] = []
var random := RandomNumberGenerator.new()


func _init(parent: Node, in_3d: bool, seed_number: int):
	is_3d = in_3d
	random.seed = seed_number
	region = NavigationRegion3D.new() if is_3d else NavigationRegion2D.new()
	parent.add_child(region)
	for i in 14:
		var size := Vector2(random.randf_range(0.3, 2.0), random.randf_range(1.0, 6.0))
		size = size if i % 2 else Vector2(size.y, size.x)
		walls.append(Rect2(Vector2(random.randf(), random.randf()) * (SIDE - 2.0), size))
		_box(walls[-1], 1.0)
	if is_3d:
		_box(Rect2(0, 0, SIDE, SIDE), -1.0)
		region.navigation_mesh = NavigationMesh.new()
		region.navigation_mesh.geometry_parsed_geometry_type = (
			NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
		)
		region.navigation_mesh.filter_baking_aabb = AABB(
			Vector3(0, -1, 0), Vector3(SIDE, 2.9, SIDE)
		)
		region.bake_navigation_mesh(false)
	else:
		var far := SIDE * PIXELS
		region.navigation_polygon = NavigationPolygon.new()
		region.navigation_polygon.agent_radius = 0.5 * PIXELS
		region.navigation_polygon.add_outline(
			[Vector2(0, 0), Vector2(far, 0), Vector2(far, far), Vector2(0, far)]
		)
		region.bake_navigation_polygon(false)


func server():
	return NavigationServer3D if is_3d else NavigationServer2D


func point(at: Vector2):
	return Vector3(at.x, 0, at.y) if is_3d else at * PIXELS


func place(at) -> Vector2:
	return Vector2(at.x, at.z) if is_3d else at / PIXELS


## How far a place is from the mesh, once the map is built.
func off_mesh(at: Vector2) -> float:
	return (
		place(server().map_get_closest_point(region.get_navigation_map(), point(at)))
		. distance_to(at)
	)


func is_built() -> bool:
	var map: RID = region.get_navigation_map()
	var is_ready: bool = server().map_get_iteration_id(map) > 0
	return (
		is_ready
		and server().map_get_closest_point_owner(map, point(Vector2.ONE)) == region.get_rid()
	)


## Places on the mesh that are at least this far from one another.
func scatter(count: int, apart: float) -> Array:
	var places := []
	while places.size() < count:
		var at := Vector2(random.randf(), random.randf()) * SIDE
		var is_clear := walls.all(func(wall): return not wall.grow(0.6).has_point(at))
		if (
			is_clear
			and off_mesh(at) < 0.01
			and places.all(func(it): return it.distance_to(at) > apart)
		):
			places.append(at)
	return places


## Gives a physics body a round shape, which in 3D stands on its position.
func add_shape(body: Node):
	var shape: Node = CollisionShape3D.new() if is_3d else CollisionShape2D.new()
	shape.shape = CapsuleShape3D.new() if is_3d else CircleShape2D.new()
	shape.shape.radius = BODY_RADIUS * (1.0 if is_3d else PIXELS)
	shape.position.y = 1.0 if is_3d else 0.0
	body.add_child(shape)


func _box(area: Rect2, height: float):
	var body: Node = StaticBody3D.new() if is_3d else StaticBody2D.new()
	var shape: Node = CollisionShape3D.new() if is_3d else CollisionShape2D.new()
	shape.shape = BoxShape3D.new() if is_3d else RectangleShape2D.new()
	shape.shape.size = point(area.size) + (Vector3.UP * 2.0 if is_3d else Vector2.ZERO)
	body.position = point(area.get_center()) + (Vector3.UP * height if is_3d else Vector2.ZERO)
	body.add_child(shape)
	region.add_child(body)
