extends "../support/stage.gd"

## A room with a wall, and an island that cannot be reached.
const ROWS := ["......#.", "..#...#.", "..#...#.", "......#."]
const GROUNDS := ["open", "mesh", "graph", "grid", "open 3D", "mesh 3D", "graph 3D"]

## Pixels, or the metres that stand for one.
var unit := 1.0
var is_3d := false
var waypoints


func spot(x, y):
	var at := middle(x, y) * unit
	return Vector3(at.x, 0, at.y) if is_3d else at


func lay(ground):
	for node in world.get_children():
		node.free()
	events.clear()
	is_3d = ground.ends_with("3D")
	unit = 0.03 if is_3d else 1.0
	waypoints = null
	var open := cells(ROWS).map(func(cell): return Vector2i(cell.position / 100))
	if ground == "mesh":
		floor_2d(cells(ROWS))
	elif ground == "mesh 3D":
		var flat := floor_2d(cells(ROWS))
		var mesh := NavigationMesh.new()
		var corners := Array(flat.navigation_polygon.vertices)
		mesh.vertices = corners.map(func(it): return Vector3(it.x, 0, it.y) * unit)
		for index in flat.navigation_polygon.get_polygon_count():
			mesh.add_polygon(flat.navigation_polygon.get_polygon(index))
		flat.free()
		add(world, NavigationRegion3D.new(), "Floor", {"navigation_mesh": mesh})
	elif ground.begins_with("graph"):
		waypoints = AStar3D.new() if is_3d else AStar2D.new()
		for id in open.size():
			waypoints.add_point(id, spot(open[id].x, open[id].y))
			for other in range(id).filter(func(it): return open[it].distance_to(open[id]) == 1):
				waypoints.connect_points(id, other)
	elif ground == "grid":
		waypoints = AStarGrid2D.new()
		waypoints.region = Rect2i(0, 0, 8, 4)
		waypoints.cell_size = Vector2(100, 100)
		waypoints.offset = Vector2(50, 50)
		waypoints.update()
		for wall in cells(ROWS, "#"):
			waypoints.set_point_solid(Vector2i(wall.position / 100))


func walker(x, y, facts := {}) -> GoapAgent:
	return agent(facts, {"speed": 600 * unit, "waypoints": waypoints}, spot(x, y))


func posts(places, parent = world):
	var route = add(parent, Node3D.new() if is_3d else Node2D.new(), "Route")
	for index in places.size():
		var post = add(route, Marker3D.new() if is_3d else Marker2D.new(), "ABCD"[index])
		post.global_position = spot(places[index][0], places[index][1])
	return route


func patrol(mind, places) -> Array:
	var visited := []
	posts(places)
	add(mind, GoapPatrol.new(), "Patrol", {"route": ^"../../../Route"})
	mind.step_arrived.connect(
		func(step): visited.append_array([str(step.target.name)] if step.target else [])
	)
	return visited


func gap(mind, node) -> float:
	return mind.actor.position.distance_to(node.position) / unit


func test_a_wanderer_strolls_within_its_radius_on_every_ground():
	for ground in GROUNDS:
		lay(ground)
		var mind := walker(4, 1)
		add(mind, GoapWander.new(), "Wander", {"radius": 320 * unit, "pause": 0.05})
		var seen := {"farthest": 0.0, "stops": {}}
		mind.step_arrived.connect(func(step): seen.stops[step.target] = true)
		await eventually(
			func():
				var away = mind.actor.position.distance_to(spot(4, 1)) / unit
				seen.farthest = max(seen.farthest, away)
				return seen.stops.size() >= 5,
			3000
		)
		check(seen.farthest > 90 and seen.farthest < 321, "%s: %s" % [ground, seen.farthest])
		check("failed Wander" not in events, ground)


func test_a_wanderer_pauses_and_yields_to_any_other_goal():
	var mind := walker(0, 0, {"fed": true})
	var wander = add(mind, GoapWander.new(), "Wander", {"pause": 0.5})
	goal(mind, "Fed", ["fed"])
	action(mind, "Eat", [], ["fed = true"])
	check_near(mind.get_utility(wander), 0.01, 1e-9)
	await mind.step_arrived
	var arrived := Engine.get_physics_frames()
	await mind.step_stopped
	check_near(Engine.get_physics_frames() - arrived, 30, 2)
	await mind.step_started
	mind.facts.fed = false
	await happens("achieved Fed", 10)


func test_a_patrol_goes_round_in_order_and_skips_what_it_cannot_reach():
	for ground in GROUNDS:
		lay(ground)
		var visited := patrol(walker(0, 0), [[1, 1], [3, 1], [7, 0], [3, 3]])
		var expected := "ABCDAB" if ground.begins_with("open") else "ABDABD"
		await eventually(func(): return visited.size() >= 6, 3000)
		check_eq("".join(visited), expected, ground)


func test_a_patrol_resumes_after_an_interruption_and_after_a_load():
	var mind := walker(0, 0, {"fed": true})
	var visited := patrol(mind, [[1, 0], [5, 0], [5, 3]])
	goal(mind, "Fed", ["fed"])
	action(mind, "Eat", [], ["fed = true"], {"duration": 0.3})
	await happens("start Walk(B)")
	var save := GoapServer.save_state(world)
	mind.facts.fed = false
	await happens("achieved Fed")
	await until(func(): return visited.size() == 3, 300)
	check_eq(GoapServer.load_state(world, JSON.parse_string(JSON.stringify(save))), OK)
	await until(func(): return visited.size() == 4, 300)
	check_eq("".join(visited), "ABCB")


func test_posts_beneath_the_actor_stay_where_they_began():
	var mind := walker(0, 0)
	posts([[2, 0], [2, 2]], mind.actor)
	add(mind, GoapPatrol.new(), "Patrol", {"route": ^"../../Route"})
	await until(func(): return mind.actor.position.distance_to(spot(2, 2)) < 20, 120)


func test_it_flees_from_every_member_on_every_ground():
	for ground in GROUNDS:
		lay(ground)
		var mind := walker(5, 1)
		var wolves := [thing("Wolf", "wolves", spot(4, 1)), thing("Cub", "wolves", spot(5, 3))]
		add(mind, GoapFlee.new(), "Flee", {"group": "wolves", "radius": 250 * unit})
		await happens("achieved Flee", 3000)
		for wolf in wolves:
			check(gap(mind, wolf) >= 250, "%s: %s" % [ground, gap(mind, wolf)])


func test_it_flees_only_from_what_it_knows_and_outruns_a_chaser():
	var mind := walker(0, 0)
	mind.knows_all_objects = false
	var wolf = thing("Wolf", "wolves", spot(1, 0))
	add(mind, GoapFlee.new(), "Flee", {"group": "wolves"})
	await frames(30)
	check_eq(mind.actor.position, spot(0, 0))
	mind.notice(wolf)
	var least := INF
	for frame in 180:
		wolf.position = wolf.position.move_toward(mind.actor.position, 4)
		least = min(least, gap(mind, wolf))
		await frames(1)
	check(least > 50, str(least))
	await until(func(): return gap(mind, wolf) >= 200, 60)


func test_a_cornered_agent_gets_as_far_as_it_can_and_is_not_safe():
	lay("grid")
	var mind := walker(7, 1)
	var wolf = thing("Wolf", "wolves", spot(7, 0))
	add(mind, GoapFlee.new(), "Flee", {"group": "wolves", "radius": 900})
	await frames(180)
	check(gap(mind, wolf) > 280)
	check("achieved Flee" not in events)
	check(events.size() < 20, "it does not plan in every frame")


func test_a_follower_keeps_up_on_every_ground():
	for ground in GROUNDS:
		lay(ground)
		var leader = add(world, Node3D.new() if is_3d else Node2D.new(), "Leader")
		var mind := walker(0, 1, {"leader": leader})
		add(mind, GoapFollow.new(), "Follow", {"target_fact": "leader", "radius": 80 * unit})
		for place in [spot(4, 1), spot(0, 3)]:
			events.clear()
			leader.position = place
			await happens("achieved Follow", 3000)
			check(gap(mind, leader) <= 80, ground)
		events.clear()
		await frames(20)
		leader.free()
		await frames(20)
		check_eq(events, [], ground)


func test_one_node_serves_a_crowd():
	var shared = add(world, Node.new(), "Shared")
	add(shared, GoapFollow.new(), "Follow", {"target_fact": "world.player"})
	world.facts.player = add(world, Node2D.new(), "Player", {"position": spot(3, 3)})
	var minds := [walker(0, 0), walker(7, 0)]
	for mind in minds:
		mind.behaviors = [shared]
	await until(func(): return minds.all(func(it): return gap(it, world.facts.player) < 64), 120)


func test_a_copy_keeps_its_settings_and_has_one_action():
	var original := GoapWander.new()
	original.name = "1st stroll!"
	original.set("utility", "1")
	var scene := PackedScene.new()
	scene.pack(original)
	for copy in [original.duplicate(), scene.instantiate()]:
		var mind := walker(0, 0)
		mind.add_child(copy)
		check_eq(mind.get_utility(copy), 1.0)
		check_eq(copy.find_children("*", "GoapAction", true, false).size(), 1)
		await until(func(): return mind.current_goal == copy, 30)
	original.free()


func test_a_goal_that_is_set_up_wrongly_says_why_once():
	expect_error('its route "Nowhere" leads to no node', 1)
	expect_error("its group is empty", 1)
	expect_error('its target_fact "" is no name of a fact', 1)
	expect_error("actor has no position", 1)
	var mind := walker(0, 0)
	add(mind, GoapPatrol.new(), "Patrol", {"route": ^"Nowhere"})
	mind.add_child(GoapFlee.new())
	mind.add_child(GoapFollow.new())
	add(add(world, Node.new(), "Ghost"), GoapAgent.new(), "Agent").add_child(GoapWander.new())
	await frames(30)
	check_eq(events, [])
