extends "shooter_stage.gd"


func test_distances_angles_and_coordinates_are_those_of_the_scene():
	await in_both(
		func():
			var foe = thing("Foe", "foes", at(3, 4), {"alive": true})
			thing("Corpse", "foes", at(1, 0))
			var mind := soldier({"foe": foe, "spot": at(3, 0)})
			check_near(value(mind, "distance(actor, foe) / m"), 5.0, 1e-4)
			check_near(value(mind, "angle(actor, spot, foe)"), 90.0, 1e-4)
			check_near(value(mind, "nearest('foes').x / m"), 1.0, 1e-4)
			foe.position = at(6, 8)
			check_near(value(mind, "distance(here, nearest('foes', it.alive)) / m"), 10.0, 1e-4)
			check_near(value(mind, "(foe.y + foe.z + spot.x) / m"), 11.0, 1e-4)
	)


func test_a_score_notices_when_things_move():
	await in_both(
		func():
			var foe = thing("Foe", "foes", at(30, 0))
			var mind := soldier({"foe": foe, "warned": false})
			goal(mind, "Warn", ["warned"], {"valid_when": ["distance(actor, foe) < 5 * m"]})
			action(mind, "Shout", [], ["warned = true"])
			await frames(10)
			check_eq(events, [])
			foe.position = at(3, 0)
			await happens("achieved Warn", 10)
	)


func test_sight_is_blocked_by_bodies_but_not_by_those_of_its_ends_or_the_agent():
	await in_both(
		func():
			var foe = wall(Rect2(9, -1, 2, 2))
			var other = wall(Rect2(-11, -1, 2, 2))
			var mind := soldier({"foe": foe, "other": other})
			wall(Rect2(-1, -1, 2, 2)).reparent(mind.actor)
			var screen = wall(Rect2(4, -1, 1, 2), 3.0, 2)
			await frames(2)
			check_eq(value(mind, "sees(actor, foe) + sees(foe, actor) + sees(other, foe)"), 3.0)
			var eyes = GoapSightSensor3D.new() if is_3d else GoapSightSensor2D.new()
			add(mind, eyes, "Eyes", {"group": "none", "collision_mask": 3})
			check_eq(value(mind, "sees(actor, foe) + sees(foe, actor) + sees(other, foe)"), 0.0)
			if is_3d:
				eyes.eye_height = 20.0
				check_eq(value(mind, "sees(actor, foe)"), 1.0, "over the screen")
			screen.free()
			check_eq(value(mind, "sees(other, foe)"), 1.0)
	)


func test_a_shared_ray_does_not_pass_through_another_agents_body():
	await in_both(
		func():
			var facts := {"a": at(-5, 0), "b": at(5, 0), "clear": false}
			var minds := [soldier(facts), soldier(facts, {}, 0, 9), soldier(facts)]
			wall(Rect2(-1, -1, 2, 2)).reparent(minds[0].actor)
			for mind in minds:
				add(
					mind,
					GoapSensor.new(),
					"Look",
					{"interval": 0, "effects": ["clear = sees(a, b)"]}
				)
			await frames(4)
			check_eq(minds.map(func(it): return it.facts.clear), [true, false, false])
	)


func test_cover_is_given_up_when_the_foe_moves_to_see_it():
	await in_both(
		func():
			var foe = thing("Player", "foes", at(10, 0))
			wall(Rect2(4, 29, 1, 6))
			wall(Rect2(4, -60, 1, 40))
			thing("Near", "cover", at(0, 60))
			thing("Far", "cover", at(0, -70))
			await frames(2)
			var mind := soldier({"foe": foe, "hidden": false})
			goal(mind, "Safe", ["hidden"])
			walk(mind, "Hide", "cover", ["hidden = true"], {"requires": ["not sees(foe, target)"]})
			await happens("start Hide(Near)", 10)
			foe.position = at(10, 20)
			await happens("start Hide(Far)", 12)
			foe.position = at(0, 0)
			await happens("failed Safe", 12)
			var safe = mind.get_node("Safe")
			check_contains(mind.explain(safe), "2 fail not sees(foe, target) (foe is Player)")
			check_eq(mind.get_cause(safe), &"no_target")
	)


func test_points_are_moved_onto_the_mesh_and_those_with_no_path_left_out():
	await in_both(
		func():
			mesh(["...#."])
			var mind := soldier({"foe": at(10, 2), "there": false}, {"manual": true}, 2, 2)
			var wanted := goal(mind, "There", ["there"])
			var points := {"target_points": "ring(foe, 8 * m, 4)", "cost": "100 - target.x / m"}
			points.requires = ["target.y + target.z > m"]
			walk(mind, "Go", "", ["there = true"], points)
			var plan := await plan_on_map(mind, wanted)
			check_near(ground(plan.steps[0].target).distance_to(Vector2(10, 4)), 0.0, 1e-3)
	)


func test_a_point_on_a_mesh_that_floats_is_as_hidden_as_an_actor_would_be_there():
	is_3d = true
	mesh(["...."])
	world.get_node("Floor").position.y = 0.5
	wall(Rect2(9, 0, 1, 4), 0.9)
	var mind := soldier({"foe": at(2, 2), "spot": at(11, 2), "hid": false}, {"manual": true}, 14, 2)
	var points := {"target_points": "spot", "requires": ["not sees(foe, target)"]}
	walk(mind, "Duck", "", ["hid = true"], points)
	var plan := await plan_on_map(mind, goal(mind, "Safe", ["hid"]))
	check_eq(plan.steps.map(func(it): return it.target), [Vector3(11, 0.5, 2)])


func test_points_are_moved_onto_a_grid_and_a_graph():
	var grid := AStarGrid2D.new()
	grid.region = Rect2i(0, 0, 5, 1)
	grid.cell_size = Vector2(50, 50)
	grid.update()
	var graph := AStar2D.new()
	graph.add_point(0, Vector2.ZERO)
	graph.add_point(1, Vector2(200, 0))
	graph.connect_points(0, 1)
	for map in [grid, graph]:
		var mind := soldier({"spot": Vector2(130, 40), "there": false}, {"waypoints": map})
		goal(mind, "There", ["there"])
		walk(mind, "Go", "", ["there = true"], {"target_points": "ring(spot, 20, 1)"})
		check_eq(mind.plan_now(mind.get_node("There")).steps[0].target, Vector2(150, 0))
		await until(func(): return mind.facts.there, 60)


func test_bad_calls_name_the_node_and_the_text():
	var mind := soldier({"there": false})
	goal(mind, "There", ["there"])
	walk(mind, "Many", "", ["there = true"], {"target_points": "ring(here, 9, 5000)"})
	walk(mind, "Twice", "all", ["there = true"], {"target_points": "ring(here, 9, 5)"})
	action(mind, "Odd", ["distance(actor, 'door') < 3"], ["there = true"])
	expect_error('Many: target_points: "ring(here, 9, 5000)"')
	expect_error("Twice: target_group and target_points are both set")
	expect_error("Odd: requires[0]: \"distance(actor, 'door') < 3\"")
	await happens("failed There", 10)


func test_an_archer_walks_until_the_shot_is_clear_and_stops_when_it_is_not():
	await in_both(
		func():
			mesh([".....", "..#..", "..#.."])
			wall(Rect2(8.5, 4.5, 3, 8))
			var foe = thing("Foe", "foes", at(18, 10))
			await frames(2)
			var mind := soldier({"hit": false}, {}, 2, 10)
			goal(mind, "Kill", ["hit"])
			var shot := {"node": SpatialAction.new(), "reach": 30 * unit(), "duration": 9.0}
			shot.requires_throughout = ["sees(actor, target)"]
			shot.target_group = "foes"
			action(mind, "Shoot", [], ["hit = true"], shot)
			mind.step_arrived.connect(func(_step): events.append("aims"))
			await happens("aims", 5000)
			check_eq(value(mind, "sees(actor, nearest('foes'))"), 1.0)
			check_near(ground(mind.actor).distance_to(Vector2(11.3, 4)), 0.0, 0.8, "at the corner")
			check_eq(events, ["start Shoot(Foe)", "aims"])
			foe.position = at(2, 10)
			await happens("stop Shoot(Foe) %d" % GoapAction.ABORTED, 2)
			await happens("start Shoot(Foe)", 2)
			await eventually(func(): return events.count("aims") == 2, 60)
	)


func test_a_step_fails_if_its_conditions_hold_nowhere_that_it_can_go():
	mesh([".#."])
	wall(Rect2(5, -9, 1, 20))
	thing("Foe", "foes", at(10, 2))
	var mind := soldier({"hit": false}, {}, 1, 2)
	goal(mind, "Kill", ["hit"])
	var shot := {"reach": 200.0, "requires_throughout": ["sees(actor, target)"]}
	walk(mind, "Shoot", "foes", ["hit = true"], shot)
	await happens("stop Shoot(Foe) %d" % GoapAction.FAILURE, 5000)
	await happens("failed Kill", 10)
	check_contains(mind.explain(mind.get_node("Kill")), "sees(actor, target)")


func test_a_fact_that_must_hold_throughout_aborts_a_step_that_awaits():
	var mind := soldier({"calm": true, "rested": false})
	goal(mind, "Rest", ["rested"])
	var sleep := func(_step): await get_tree().create_timer(9.0).timeout
	scripted(mind, "Sleep", ["rested = true"], sleep, {"requires_throughout": ["calm"]})
	await happens("start Sleep", 5)
	mind.facts.calm = false
	await happens("stop Sleep %d" % GoapAction.ABORTED, 2)
	await happens("failed Rest", 5)


func wanderings(seed_value: int, seeds_first: bool) -> Array:
	if seeds_first:
		GoapServer.random_seed = seed_value
	var places := []
	var minds := [0, 1].map(
		func(_i): return soldier({"n": 0, "home": Vector2.ZERO}, {"manual": true})
	)
	for mind in minds:
		goal(mind, "Roam", ["n > initial(n)"])
		walk(mind, "Stroll", "", ["n += 1"], {"target_points": "scatter(home, 300, 1)"})
		mind.step_started.connect(func(step): places.append(step.target))
	if not seeds_first:
		GoapServer.random_seed = seed_value
	for turn in 6:
		minds[turn % 2].advance(9.0)
		minds[turn % 2].advance(0.0)
	for mind in minds:
		mind.actor.free()
	await frames(1)
	return places


func test_the_same_seed_scatters_the_same_points_and_each_agent_and_goal_gets_new_ones():
	for seeds_first in [true, false]:
		var places := await wanderings(7, seeds_first)
		check(
			places.size() >= 6 and places.all(func(it): return places.count(it) == 1), str(places)
		)
		check(places.all(func(it): return it.length() <= 300.0))
		check_eq(await wanderings(7, seeds_first), places)
		check_ne(await wanderings(8, seeds_first), places)


func test_random_is_steady_differs_by_node_and_is_saved():
	GoapServer.random_seed = -(1 << 60) - 1
	var mind := soldier({"n": 0}, {"manual": true})
	var goals := ["A", "B"].map(
		func(it): return goal(mind, it, ["n > initial(n)"], {"utility": "random()"})
	)
	action(mind, "Count", [], ["n += 1"])
	var scores := func(): return goals.map(mind.get_utility)
	var first = scores.call()
	check_ne(first[0], first[1])
	check_eq(scores.call(), first)
	mind.advance(1.0)
	var second = scores.call()
	check_ne(second, first)
	var save = JSON.parse_string(JSON.stringify(GoapServer.save_state(world)))
	GoapServer.random_seed = 1
	check_ne(scores.call(), second)
	check_eq(GoapServer.load_state(world, save), OK)
	check_eq([scores.call(), GoapServer.random_seed], [second, -(1 << 60) - 1])


func test_a_search_that_found_no_plan_draws_again_and_leaves_the_score_alone():
	var mind := soldier({"won": false, "tries": 0}, {"manual": true, "retry_delay": 0.5})
	var wanted := goal(mind, "Win", ["won"], {"utility": "1 + random()"})
	action(mind, "Gamble", ["random() < 0.02"], ["won = true"], {"duration": 5.0})
	var score := mind.get_utility(wanted)
	for turn in 2000:
		if not mind.current_step:
			mind.advance(1.0)
	check_contains(events, "start Gamble")
	check(events.count("failed Win") > 0)
	check_eq(mind.get_utility(wanted), score)
