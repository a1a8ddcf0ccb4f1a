extends "../support/stage.gd"
## A stage on which each test runs twice: in 2D, where a unit is 16 px, and in 3D, where it is 1 m.

var is_3d := false


func in_both(body: Callable):
	for solid in [false, true]:
		is_3d = solid
		await body.call()
		for child in world.get_children():
			child.free()
		events.clear()


func unit() -> float:
	return 1.0 if is_3d else 16.0


func at(x, y):
	return Vector3(x, 0, y) if is_3d else Vector2(x, y) * 16.0


## Where a node is, in units along the ground.
func ground(node) -> Vector2:
	var place = node.position if node is Node else node
	return Vector2(place.x, place.z) if is_3d else place / 16.0


func soldier(facts := {}, properties := {}, x := 0.0, y := 0.0) -> GoapAgent:
	return agent(facts.merged({"m": unit()}), properties.merged({"speed": 20 * unit()}), at(x, y))


func wall(area: Rect2, height := 3.0, layer := 1):
	var body = StaticBody3D.new() if is_3d else StaticBody2D.new()
	var shape = CollisionShape3D.new() if is_3d else CollisionShape2D.new()
	shape.shape = BoxShape3D.new() if is_3d else RectangleShape2D.new()
	shape.shape.size = Vector3(area.size.x, height * 2, area.size.y) if is_3d else area.size * 16.0
	body.add_child(shape)
	var centre := area.get_center()
	return add(world, body, "Wall", {"position": at(centre.x, centre.y), "collision_layer": layer})


## A navigation mesh of squares of 4 units, wherever the rows have a dot.
func mesh(rows):
	var squares := cells(rows).map(func(it): return Rect2(it.position * 0.64, it.size * 0.64))
	var flat := floor_2d(squares)
	if is_3d:
		var solid := NavigationMesh.new()
		var corners := Array(flat.navigation_polygon.vertices)
		solid.vertices = corners.map(func(it): return Vector3(it.x, 0, it.y) / 16.0)
		for index in flat.navigation_polygon.get_polygon_count():
			solid.add_polygon(flat.navigation_polygon.get_polygon(index))
		flat.free()
		add(world, NavigationRegion3D.new(), "Floor", {"navigation_mesh": solid})


## What an expression comes to for an agent, as a number.
func value(mind, text) -> float:
	var probe := goal(mind, "Probe", ["m < 0"], {"utility": "1000 + (%s)" % text, "enabled": false})
	var result: float = mind.get_utility(probe) - 1000.0
	probe.free()
	return result
