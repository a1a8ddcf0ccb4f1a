extends "../support/stage.gd"

const ROOMS := ["..#..", "..D..", "..#.."]


func eater(at, properties := {}, actor = null) -> GoapAgent:
	var mind := agent({}, properties.merged({"speed": 400.0}), at, actor)
	goal(mind, "Fed", ["fed"])
	walk(mind, "Eat", "food", ["fed = true"], {"reach": 10.0})
	return mind


func test_row_17_an_agent_that_enters_with_its_region_waits_and_then_walks_round():
	var rows := [".#.", ".#.", "..."]
	var mind := eater(middle(0, 0))
	thing("Apple", "food", middle(2, 0))
	floor_2d(cells(rows))
	var wall := Rect2(101, 0, 98, 199)
	await eventually(
		func(): return "achieved Fed" in events or wall.has_point(mind.actor.position), 5000
	)
	check_eq(events, ["start Eat(Apple)", "stop Eat(Apple) 2", "achieved Fed"])


func test_row_18_a_navigation_agent_that_stops_short_still_brings_the_actor_within_reach():
	floor_2d(cells([".#.", "..."]))
	var body := CharacterBody2D.new()
	var steering = add(body, NavigationAgent2D.new(), "Steering", {"target_desired_distance": 20.0})
	var mind := eater(middle(0, 0), {}, body)
	thing("Apple", "food", middle(2, 0))
	await happens("achieved Fed", 5000)
	var gaps: Array = mind.get_node("Eat").gaps
	check_eq(gaps.size(), 1)
	check(gaps[0] <= 10.0, str(gaps))
	check_near(steering.target_position, middle(2, 0))


func test_row_19_a_door_that_closes_mid_walk_stops_the_agent_until_it_opens():
	floor_2d(cells(ROOMS))
	var door := floor_2d(cells(ROOMS, "D"))
	var mind := eater(middle(0, 1), {"speed": 1.0})
	thing("Apple", "food", middle(4, 1))
	await happens("start Eat(Apple)", 5000)
	door.enabled = false
	await happens("failed Fed", 5000)
	check_contains(mind.explain(mind.get_goals()[0]), "no path")
	mind.speed = 400.0
	door.enabled = true
	await happens("achieved Fed", 5000)
	check_eq(mind.get_node("Eat").outcomes, [GoapAction.ABORTED, GoapAction.SUCCESS])


func test_an_item_on_an_island_is_passed_over():
	floor_2d(cells([".#....", "##...."]))
	var mind := eater(middle(2, 0), {"active": false})
	thing("Stranded", "food", middle(0, 0))
	thing("Far", "food", middle(5, 1))
	check_eq(str(await plan_on_map(mind, mind.get_goals()[0])), "[Eat(Far)]")


func test_a_near_item_behind_a_long_wall_loses_to_a_farther_one_in_the_open():
	floor_2d(cells([".#....", ".#....", ".#....", "......"]))
	var mind := eater(middle(2, 0), {"active": false})
	thing("Walled", "food", middle(0, 0))
	thing("Open", "food", middle(5, 0))
	var plan := await plan_on_map(mind, mind.get_goals()[0])
	check_eq(str(plan), "[Eat(Open)]")
	check_near(plan.cost, 1 + 300.0 / 400.0)


func test_an_axe_on_the_way_to_the_tree_beats_a_nearer_one_behind():
	floor_2d(cells(["........"]))
	var mind := agent({}, {"active": false}, middle(1, 0))
	thing("Behind", "axes", middle(0, 0))
	thing("Ahead", "axes", middle(4, 0))
	thing("Tree", "trees", middle(7, 0))
	walk(mind, "Take", "axes", ["axe = true"])
	walk(mind, "Chop", "trees", ["wood = true"], {"requires": ["axe"]})
	var plan := await plan_on_map(mind, goal(mind, "Wood", ["wood"]))
	check_eq(str(plan), "[Take(Ahead), Chop(Tree)]")
	check_eq(plan.steps.map(func(step): return roundi(step.distance)), [300, 300])


func test_the_distance_includes_the_costs_of_regions():
	floor_2d(cells([".S."]))
	var swamp := floor_2d(cells([".S."], "S"))
	swamp.travel_cost = 3.0
	swamp.enter_cost = 7.0
	var mind := eater(middle(0, 0), {"active": false})
	thing("Apple", "food", middle(2, 0))
	var plan := await plan_on_map(mind, mind.get_goals()[0])
	check_near(plan.steps[0].distance, 50 + 7 + 300 + 50.0, 0.01)


func test_the_distance_includes_the_costs_of_links_whichever_way_they_are_met():
	floor_2d(cells(["..#..", "..#..", "..#.."]))
	var ends := {"start_position": Vector2(190, 150), "end_position": Vector2(310, 150)}
	add(world, NavigationLink2D.new(), "Link", ends.merged({"travel_cost": 3.0, "enter_cost": 7.0}))
	for trip in [[0, 1, 4, 1], [4, 1, 0, 1], [1, 0, 3, 2], [3, 0, 1, 1]]:
		var from := middle(trip[0], trip[1])
		var to := middle(trip[2], trip[3])
		var mind := eater(from, {"active": false})
		var apple = thing("Apple", "food", to)
		var plan := await plan_on_map(mind, mind.get_goals()[0])
		var gap := func(at): return ends.values().map(at.distance_to).min()
		check_near(plan.steps[0].distance, gap.call(from) + 7 + 360 + gap.call(to), 0.01, str(trip))
		apple.free()


func test_an_actor_far_off_the_mesh_walks_back_to_it():
	floor_2d(cells([".."]))
	var mind := eater(Vector2(-400, 50), {"active": false})
	thing("Apple", "food", middle(1, 0))
	check_near((await plan_on_map(mind, mind.get_goals()[0])).steps[0].distance, 550.0, 0.01)
	mind.active = true
	await happens("achieved %s" % mind.get_goals()[0].name)


func test_a_walk_in_3d_rounds_a_wall_and_keeps_its_height_below_the_mesh():
	var mesh := NavigationMesh.new()
	var flat := floor_2d(cells([".#.", "..."]))
	var lift := func(point): return Vector3(point.x / 50, 0.5, point.y / 50)
	mesh.vertices = PackedVector3Array(Array(flat.navigation_polygon.vertices).map(lift))
	for index in flat.navigation_polygon.get_polygon_count():
		mesh.add_polygon(flat.navigation_polygon.get_polygon(index))
	add(world, NavigationRegion3D.new(), "Ground", {"navigation_mesh": mesh})
	for body in [Node3D.new(), CharacterBody3D.new()]:
		var mind := agent({}, {}, Vector3(1, 0, 1), body)
		thing("Apple", "food", Vector3(5, 1.2, 1))
		goal(mind, "Fed", ["fed"])
		walk(mind, "Eat", "food", ["fed = true"])
		var deepest := [0.0]
		await eventually(
			func():
				deepest[0] = maxf(deepest[0], body.position.z)
				return mind.facts.fed == true,
			5000
		)
		check_near(deepest[0], 2.0, 0.1)
		check_near(body.position.y, 0.0, 0.01)


func test_one_step_follows_a_position_that_changes_every_frame():
	var mind := agent({"lead": Vector2(100, 0)})
	goal(mind, "There", ["at != null"])
	var go = walk(mind, "Go", "", ["at = target"], {"target_fact": "lead"})
	var flee := func(): mind.facts.lead += Vector2(0, 0.5)
	get_tree().physics_frame.connect(flee)
	await happens("achieved There", 200)
	get_tree().physics_frame.disconnect(flee)
	check_eq(go.outcomes, [GoapAction.SUCCESS])
	check(go.gaps[0] <= 16.0 and mind.facts.at.y > 20.0, "%s from %s" % [go.gaps, mind.facts.at])
	check_near(mind.facts.at, mind.facts.lead, 1.5)
