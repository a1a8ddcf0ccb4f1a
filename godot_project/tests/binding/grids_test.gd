extends "../support/stage.gd"


class Swamp:
	extends AStarGrid2D

	func _compute_cost(from_id, to_id):
		return Vector2(from_id).distance_to(to_id) * (4.0 if to_id.y == 0 else 1.0)


func made(grid, size := Vector2i(12, 3)):
	grid.region = Rect2i(Vector2i.ZERO, size)
	grid.cell_size = Vector2(32, 32)
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_NEVER
	grid.update()
	return grid


func eater(grid, properties := {}) -> GoapAgent:
	thing("Apple", "food", Vector2(352, 0))
	var mind := agent({}, properties.merged({"waypoints": grid, "speed": 300.0}))
	goal(mind, "Fed", ["fed"])
	walk(mind, "Eat", "food", ["fed = true"], {"reach": 1.0})
	return mind


func distance(mind):
	var plan: GoapPlan = mind.plan_now(mind.get_node("Fed"))
	return plan.steps[0].distance if plan.steps else -1.0


func engine_distance(grid: AStarGrid2D, from, to):
	var ids := grid.get_id_path(from, to)
	var sum := 0.0 if ids else -1.0
	for index in range(1, ids.size()):
		var step := grid.get_point_position(ids[index]) - grid.get_point_position(ids[index - 1])
		sum += step.length() * grid.get_point_weight_scale(ids[index])
	return sum


func test_paths_cost_what_the_grid_itself_finds():
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var grid := AStarGrid2D.new()
	var mind := eater(grid, {"manual": true})
	var ends := [Vector2i(-3, 2), Vector2i(5, 9)]
	for turn in 72:
		grid.clear()
		grid.region = Rect2i(-3, 2, 9, 8)
		grid.offset = Vector2(5, turn)
		grid.cell_size = Vector2(20, 20)
		grid.cell_shape = turn % 3
		grid.diagonal_mode = turn % 4
		grid.update()
		for change in 36:
			var cell := Vector2i(random.randi_range(-3, 5), random.randi_range(2, 9))
			grid.set_point_solid(cell, change % 2 == 0 and cell not in ends)
			grid.set_point_weight_scale(cell, random.randf_range(1, 3))
		mind.actor.position = grid.get_point_position(ends[0])
		world.get_node("Apple").position = grid.get_point_position(ends[1])
		check_near(distance(mind), engine_distance(grid, ends[0], ends[1]), 0.01)


func test_a_script_prices_the_steps():
	check_near(distance(eater(made(Swamp.new()))), 32.0 * 12 + 32.0 * 4, 0.01)


func test_a_target_is_reached_anywhere_in_an_open_cell_and_beside_a_solid_one():
	var grid = made(AStarGrid2D.new())
	var mind := eater(grid, {"manual": true})
	world.get_node("Apple").position = Vector2(64, 10)
	check_near(distance(mind), 74.0, 0.01)
	world.get_node("Apple").position = Vector2(64, 0)
	grid.set_point_solid(Vector2i(2, 0))
	check_near(distance(mind), -1.0)
	mind.get_node("Eat").reach = 32.0
	check_near(distance(mind), 64.0, 0.01)


func test_nobody_enters_a_cell_that_has_just_closed():
	var grid = made(AStarGrid2D.new(), Vector2i(12, 200))
	var mind := eater(grid)
	await eventually(func(): return mind.actor.position.x > 100)
	grid.set_point_solid(Vector2i(5, 0))
	var wall := Rect2(144, -16, 32, 32)
	await eventually(func(): return "achieved Fed" in events or wall.has_point(mind.actor.position))
	check_eq(events, ["start Eat(Apple)", "stop Eat(Apple) 2", "achieved Fed"])


func test_a_cell_that_opens_is_used_within_half_a_second():
	var grid = made(AStarGrid2D.new())
	grid.fill_solid_region(Rect2i(5, 0, 1, 3))
	eater(grid, {"retry_delay": 60.0})
	await frames(20)
	check("start Eat(Apple)" not in events)
	grid.set_point_solid(Vector2i(5, 2), false)
	GoapServer.deterministic = true
	await happens("start Eat(Apple)", 30)
	GoapServer.deterministic = false


func test_a_game_that_reports_its_changes_is_taken_at_its_word():
	var grid = made(AStarGrid2D.new())
	var mind := eater(grid, {"manual": true})
	GoapServer.waypoints_changed(grid)
	check_near(distance(mind), 352.0)
	grid.set_point_solid(Vector2i(5, 0))
	check_near(distance(mind), 352.0)
	GoapServer.waypoints_changed(grid)
	check_near(distance(mind), 416.0)


func test_a_grid_that_is_too_large_is_refused():
	var grid := AStarGrid2D.new()
	grid.region = Rect2i(0, 0, 1025, 1024)
	expect_error("waypoints may have 1048576 points, and these have 1049600")
	check_eq(eater(grid).waypoints, null)
