@tool
extends RefCounted
## Where an agent can walk. Each position is a global [Vector2] or [Vector3].


## The position of a node, or the position itself. Null for anything else.
static func position_of(place: Variant) -> Variant:
	if place is Node2D or place is Node3D or place is Control:
		return place.global_position if place.is_inside_tree() else null
	return place if place is Vector2 or place is Vector3 else null


## How far apart two positions are. As in a walk, 3D forgives a metre of height.
static func gap(a: Variant, b: Variant) -> float:
	if typeof(a) != typeof(b):
		return INF
	if a is Vector2:
		return a.distance_to(b)
	return maxf(flatten(a - b).length(), absf(a.y - b.y) - 1.0)


## An offset as it is seen from above.
static func flatten(offset: Variant) -> Vector2:
	return offset if offset is Vector2 else Vector2(offset.x, offset.z)


## A position, moved along the ground.
static func shift(position: Variant, offset: Vector2) -> Variant:
	if position is Vector2:
		return position + offset
	return position + Vector3(offset.x, 0.0, offset.y)


## [param length] if it has been set, and otherwise the default that suits the agent.
static func length_for(agent: GoapAgent, length: float, pixels: float, metres: float) -> float:
	if length >= 0.0:
		return length
	return metres if agent.actor is Node3D else pixels


## The points of a walk that ends as near to [param wish] as the agent can get. It is empty while
## the map is not ready.
static func route(agent: GoapAgent, wish: Variant) -> Array:
	var here: Variant = position_of(agent.actor)
	var graph: Variant = agent.waypoints
	if graph == null:
		return _route_on_mesh(agent, here, wish)
	if (graph is AStar3D) != (here is Vector3):
		return []
	if graph is AStarGrid2D:
		return _route_on_grid(graph, here, wish)
	var from: int = graph.get_closest_point(here)
	return (
		Array(graph.get_point_path(from, graph.get_closest_point(wish), true)) if from >= 0 else []
	)


static func _route_on_mesh(agent: GoapAgent, here: Variant, wish: Variant) -> Array:
	var actor: Variant = agent.actor
	var is_3d := actor is Node3D
	var server: Object = Engine.get_singleton(
		"NavigationServer3D" if is_3d else "NavigationServer2D"
	)
	var map: RID = (actor.get_world_3d() if is_3d else actor.get_world_2d()).navigation_map
	for child: Variant in actor.get_children():
		if child is NavigationAgent2D or child is NavigationAgent3D:
			map = child.get_navigation_map()
	if not map.is_valid() or server.map_get_regions(map).is_empty():
		return [here, wish]
	if server.map_get_iteration_id(map) == 0:
		return []
	return Array(server.map_get_path(map, here, wish, true, agent.navigation_layers))


static func _route_on_grid(grid: AStarGrid2D, here: Vector2, wish: Vector2) -> Array:
	if grid.is_dirty() or not grid.region.has_area():
		return []
	var from := _cell_at(grid, here)
	var to := _cell_at(grid, wish)
	# A search for a solid cell would go through the whole grid.
	while to != from and grid.is_point_solid(to):
		to += (from - to).sign()
	return Array(grid.get_point_path(from, to, true))


static func _cell_at(grid: AStarGrid2D, position: Vector2) -> Vector2i:
	var half := grid.cell_size / 2.0
	var origin := grid.get_point_position(grid.region.position)
	var cells := Transform2D(0.0, grid.cell_size, 0.0, origin)
	if grid.cell_shape == AStarGrid2D.CELL_SHAPE_ISOMETRIC_RIGHT:
		cells = Transform2D(Vector2(half.x, -half.y), half, origin)
	elif grid.cell_shape == AStarGrid2D.CELL_SHAPE_ISOMETRIC_DOWN:
		cells = Transform2D(half, Vector2(-half.x, half.y), origin)
	var cell := Vector2i((cells.affine_inverse() * position).round())
	return grid.region.position + cell.clamp(Vector2i.ZERO, grid.region.size - Vector2i.ONE)
