extends "../support/stage.gd"
## Holds what workers say of paths on their copy of a mesh to what the navigation server says.

const Level := preload("../support/level.gd")
const TRIPS := 30

## What a worker's cost was to the server's, for each trip with a path.
var _ratios := []
var _pathless := 0
var _random := RandomNumberGenerator.new()


## Strips of tiles with holes, each a region with its own costs and layers, and some links.
func patchwork():
	var regions := []
	for strip in 4:
		var tiles := []
		for i in 36:
			if _random.randf() < 0.78:
				# The last strip only comes near the one before.
				tiles.append(
					Rect2(
						strip * 300 + i % 3 * 100 + (0.5 if strip == 3 else 0.0),
						i / 3 * 100,
						100,
						100
					)
				)
		regions.append(floor_2d(tiles))
		regions[-1].travel_cost = [1.0, 1.0, 3.0][_random.randi() % 3]
		regions[-1].enter_cost = [0.0, 50.0][_random.randi() % 2]
		regions[-1].navigation_layers = [1, 3, 3, 3][_random.randi() % 4]
	for i in 4:
		var link := {
			"start_position": anywhere(), "end_position": anywhere(), "bidirectional": i % 2 == 0
		}
		add(
			world,
			NavigationLink2D.new(),
			"Link",
			link.merged({"navigation_layers": 1 + i % 3, "enabled": i != 2})
		)
	var map: RID = regions[0].get_navigation_map()
	var is_in_map := func(region):
		var corner: Vector2 = region.navigation_polygon.vertices[0] + Vector2.ONE
		return NavigationServer2D.map_get_closest_point_owner(map, corner) == region.get_rid()
	await eventually(
		func(): return NavigationServer2D.map_get_iteration_id(map) > 0 and regions.all(is_in_map),
		5000
	)
	await settled(NavigationServer2D, map)
	return map


func settled(server, map):
	var last := [0, 0]
	await eventually(
		func():
			last[1] = last[1] + 1 if server.map_get_iteration_id(map) == last[0] else 0
			last[0] = server.map_get_iteration_id(map)
			return last[1] > 30,
		5000
	)


func anywhere() -> Vector2:
	return Vector2(_random.randf(), _random.randf()) * 1200


## Has agents plan trips, each [from, to, layers], on workers, and then judges their answers.
func compare(server, map: RID, trips: Array):
	var answers := {}
	var queries: int = GoapServer.get_stats().path_queries
	for trip in trips:
		var mind := agent({"home": trip[1]}, {"navigation_layers": trip[2]}, trip[0])
		goal(mind, "Home", ["done"])
		walk(mind, "Go", "", ["done = true"], {"target_fact": "home", "reach": 0.6})
		var answer := func(distance):
			answers[mind] = [trip, distance]
			mind.active = false
		mind.plan_found.connect(func(plan): answer.call(plan.steps[0].distance))
		mind.plan_failed.connect(func(_goal, _why): answer.call(INF))
	await eventually(func(): return answers.size() == trips.size(), 5000)
	check_eq(GoapServer.get_stats().path_queries, queries, "workers ask the server nothing")
	for mind in answers:
		var trip: Array = answers[mind][0]
		var path = server.map_get_path(map, trip[0], trip[1], true, trip[2])
		var has_path: bool = not path.is_empty() and path[-1].distance_to(trip[1]) <= 0.6
		if check_eq(answers[mind][1] < INF, has_path, "trip %s" % [trip]) and has_path:
			var judged: float = mind.plan_now(mind.get_goals()[0]).steps[0].distance
			_ratios.append(answers[mind][1] / judged if judged > 0 else 1.0)
		_pathless += int(not has_path)
	for child in world.get_children():
		child.free()


func check_ratios(close: float, worst: float):
	var errors := _ratios.map(func(it): return absf(log(it)))
	errors.sort()
	print(
		(
			"of %d costs, half are within %.3f of the server's, nine in ten within %.3f, all within %.3f"
			% [errors.size(), errors[errors.size() / 2], errors[errors.size() * 9 / 10], errors[-1]]
		)
	)
	check(errors.size() > 50 and errors[errors.size() * 9 / 10] <= close and errors[-1] <= worst)


func test_tiles_with_links_layers_and_costs():
	for seed_number in 8:
		_random.seed = seed_number
		var map: RID = await patchwork()
		var on_layer := func(layers):
			var path := NavigationServer2D.map_get_path(map, anywhere(), Vector2.ZERO, true, layers)
			return path[0] if path else anywhere()
		var trips := []
		for i in TRIPS:
			var layers := 1 + i % 2
			trips.append([on_layer.call(layers) + Vector2(0.01, 0.02), anywhere(), layers])
		await compare(NavigationServer2D, map, trips)
	check(_pathless > 20)
	check_ratios(0.05, 0.5)


func test_baked_levels_in_2d_and_3d():
	for seed_number in 6:
		var level := Level.new(world, seed_number % 2 == 1, seed_number)
		await eventually(level.is_built, 5000)
		var places := level.scatter(2 * TRIPS, 1.0).map(level.point)
		await compare(
			level.server(),
			level.region.get_navigation_map(),
			range(TRIPS).map(func(i): return [places[i], places[-1 - i], 1])
		)
	check_ratios(0.02, 0.3)


func test_a_tile_map_needs_no_queries_either():
	var tiles := TileSet.new()
	tiles.add_navigation_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = PlaceholderTexture2D.new()
	atlas.texture.size = Vector2(16, 16)
	atlas.create_tile(Vector2i.ZERO)
	tiles.add_source(atlas)
	var square := NavigationPolygon.new()
	square.vertices = [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	square.add_polygon([0, 1, 2, 3])
	atlas.get_tile_data(Vector2i.ZERO, 0).set_navigation_polygon(0, square)
	var layer: TileMapLayer = add(
		world, TileMapLayer.new(), "Tiles", {"tile_set": tiles, "position": Vector2(3, 5)}
	)
	for i in 100:
		if i % 10 != 6:
			layer.set_cell(Vector2i(i % 10, i / 10), 0, Vector2i.ZERO)
	layer.update_internals()
	await settled(NavigationServer2D, layer.get_navigation_map())
	await compare(
		NavigationServer2D,
		layer.get_navigation_map(),
		[[Vector2(10, 10), Vector2(80, 140), 1], [Vector2(10, 10), Vector2(140, 140), 1]]
	)
	check_eq([_ratios.size(), _pathless], [1, 1])


func test_nor_does_a_grid_map():
	var square := NavigationMesh.new()
	square.vertices = [Vector3(-1, 0, -1), Vector3(1, 0, -1), Vector3(1, 0, 1), Vector3(-1, 0, 1)]
	square.add_polygon([0, 1, 2, 3])
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_navigation_mesh(0, square)
	var properties := {"mesh_library": library, "bake_navigation": true, "cell_center_y": false}
	var cells: GridMap = add(world, GridMap.new(), "Cells", properties)
	for i in 25:
		if i % 5 != 3:
			cells.set_cell_item(Vector3i(i % 5, 0, i / 5), 0)
	await settled(NavigationServer3D, cells.get_world_3d().navigation_map)
	await compare(
		NavigationServer3D,
		cells.get_world_3d().navigation_map,
		[[Vector3(1, 0, 1), Vector3(5, 0, 9), 1], [Vector3(1, 0, 1), Vector3(9, 0, 9), 1]]
	)
	check_eq([_ratios.size(), _pathless], [1, 1])
