extends Node2D
## The waypoint graph. Each [Line2D] child is a road, and roads meet where they share a point.

const STONE := preload("art/stone.svg")
const WIDTH := 42.0

var graph := AStar2D.new()

## Every pair of waypoints that a road joins, open or not.
var _edges: Array[Vector2i] = []


func _ready() -> void:
	var ids: Dictionary[Vector2, int] = {}
	for road: Line2D in get_children():
		var previous := -1
		for point in road.points:
			var id: int = ids.get_or_add(point, ids.size())
			graph.add_point(id, point)
			if previous >= 0:
				graph.connect_points(previous, id)
				_edges.append(Vector2i(previous, id))
			previous = id


func _draw() -> void:
	_draw_roads(WIDTH + 7.0, Color("182b35"))
	_draw_roads(WIDTH, Color("3d4560"))
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for edge in _edges:
		var ends := _ends(edge)
		var side := ends[0].direction_to(ends[1]).orthogonal()
		for along in range(0, int(ends[0].distance_to(ends[1])), 7):
			var spot := ends[0].move_toward(ends[1], along) + side * random.randf_range(-15, 15)
			var size := Vector2(11.0, 7.0) * random.randf_range(0.6, 1.1)
			var shade := Color("353c56").lerp(Color("4d5674"), random.randf())
			draw_texture_rect(STONE, Rect2(spot - size / 2.0, size), false, shade)
	for id in graph.get_point_ids():
		draw_circle(graph.get_point_position(id), 4.0, Color("7f8fbd"), true, -1.0, true)


## The edge that passes nearest to [param spot], open or not.
func edge_at(spot: Vector2) -> Vector2i:
	return _nearest(_edges, spot)


## The nearest point of an open road.
func snap(spot: Vector2) -> Vector2:
	return graph.get_closest_position_in_segment(spot)


func set_open(edge: Vector2i, is_open: bool) -> void:
	if is_open:
		graph.connect_points(edge.x, edge.y)
	else:
		graph.disconnect_points(edge.x, edge.y)


func are_connected(from: Vector2, to: Vector2) -> bool:
	return not graph.get_id_path(_open_edge_at(from).x, _open_edge_at(to).x).is_empty()


## Whether opening the edge at [param spot] would make a way between two places that have none.
func would_connect(spot: Vector2, from: Vector2, to: Vector2) -> bool:
	var ends := _ends(edge_at(spot))
	if are_connected(from, to):
		return false
	return (
		are_connected(from, ends[0]) and are_connected(ends[1], to)
		or are_connected(from, ends[1]) and are_connected(ends[0], to)
	)


## The shortest way along the roads, from the first turn on. It is empty if there is none.
func route(from: Vector2, to: Vector2) -> PackedVector2Array:
	var goal := snap(to)
	var first := _open_edge_at(from)
	var last := _open_edge_at(goal)
	if first == last:
		return [goal]
	var best: PackedVector2Array = []
	var least := INF
	for start: int in [first.x, first.y]:
		for end: int in [last.x, last.y]:
			var points := graph.get_point_path(start, end)
			if points.is_empty():
				continue
			points.append(goal)
			var length := from.distance_to(points[0])
			for index in range(1, points.size()):
				length += points[index - 1].distance_to(points[index])
			if length < least:
				best = points
				least = length
	return best


## The waypoint next to [param from] that lies most nearly in a direction, or else [param from].
func neighbor_towards(from: Vector2, direction: Vector2) -> Vector2:
	var edge := _open_edge_at(from)
	var options := PackedInt64Array([edge.x, edge.y])
	var nearest := graph.get_closest_point(from)
	if graph.get_point_position(nearest).distance_to(from) < WIDTH / 3.0:
		options.append_array(graph.get_point_connections(nearest))
	var best := from
	var best_fit := 0.5
	for id in options:
		var point := graph.get_point_position(id)
		var fit := from.direction_to(point).dot(direction)
		if fit > best_fit:
			best = point
			best_fit = fit
	return best


func _ends(edge: Vector2i) -> PackedVector2Array:
	return [graph.get_point_position(edge.x), graph.get_point_position(edge.y)]


func _open_edge_at(spot: Vector2) -> Vector2i:
	var is_open := func(edge: Vector2i) -> bool: return graph.are_points_connected(edge.x, edge.y)
	return _nearest(_edges.filter(is_open), spot)


func _nearest(edges: Array[Vector2i], spot: Vector2) -> Vector2i:
	var nearest := edges[0]
	var least := INF
	for edge in edges:
		var ends := _ends(edge)
		var gap := Geometry2D.get_closest_point_to_segment(spot, ends[0], ends[1]).distance_to(spot)
		if gap < least:
			nearest = edge
			least = gap
	return nearest


func _draw_roads(width: float, color: Color) -> void:
	for edge in _edges:
		var ends := _ends(edge)
		draw_line(ends[0], ends[1], color, width, true)
	for id in graph.get_point_ids():
		draw_circle(graph.get_point_position(id), width / 2.0 + 0.5, color, true, -1.0, true)
