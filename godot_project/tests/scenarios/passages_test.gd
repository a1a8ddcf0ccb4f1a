extends "../support/stage.gd"
## A wall with a door near the agent, and with `has_gap` a long way round, on each kind of map.

const KINDS := ["mesh", "solid mesh", "grid", "graph"]
const ROWS := [".#.", ".#.", ".#.", ".#.", ".#.", ".#.", ".#.", "..."]

var _kind: String
var _door: Node
var _places := []


func at(x: float, y: float):
	return Vector3(x + 0.5, 0, y + 0.5) * 5.0 if _kind == "solid mesh" else middle(x, y)


func solid_floor(areas: Array):
	var flat := floor_2d(areas)
	var mesh := NavigationMesh.new()
	mesh.vertices = Array(flat.navigation_polygon.vertices).map(
		func(it): return Vector3(it.x, 0, it.y) / 20.0
	)
	for index in flat.navigation_polygon.get_polygon_count():
		mesh.add_polygon(flat.navigation_polygon.get_polygon(index))
	flat.free()
	add(world, NavigationRegion3D.new(), "Floor", {"navigation_mesh": mesh})


func waypoints(areas: Array) -> RefCounted:
	var open := areas.map(func(it): return Vector2i(it.position / 100.0)) + [Vector2i(1, 0)]
	if _kind == "graph":
		var graph := AStar2D.new()
		for id in open.size():
			graph.add_point(id, middle(open[id].x, open[id].y))
			for other in range(id).filter(func(it): return open[it].distance_to(open[id]) == 1.0):
				graph.connect_points(id, other)
		return graph
	var grid := AStarGrid2D.new()
	grid.region = Rect2i(0, 0, 3, 8)
	grid.cell_size = Vector2(100, 100)
	grid.offset = Vector2(50, 50)
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_NEVER
	grid.update()
	grid.fill_solid_region(grid.region)
	open.map(func(it): grid.set_point_solid(it, false))
	return grid


func build(kind: String, has_gap: bool, properties := {}) -> GoapAgent:
	for child in world.get_children():
		child.free()
	_kind = kind
	events.clear()
	var areas := cells(ROWS if has_gap else ROWS.slice(0, -1))
	var speed := 30.0 if kind == "solid mesh" else 600.0
	var mind := agent(
		{"home": at(2, 0), "has_key": false}, properties.merged({"speed": speed}), at(0, 1)
	)
	if kind.ends_with("mesh"):
		(solid_floor if kind == "solid mesh" else floor_2d).call(areas)
		var link = NavigationLink3D.new() if kind == "solid mesh" else NavigationLink2D.new()
		var ends := {"start_position": at(0.4, 0), "end_position": at(1.6, 0)}
		_door = add(world, link, "Door", ends)
	else:
		mind.waypoints = waypoints(areas)
		_door = add(world, Node2D.new(), "Door", {"position": at(1, 0)})
	var rules := {"initial_facts": {"locked": true}, "passable_when": ["not target.locked"]}
	add(_door, GoapObject.new(), "Object", rules).add_to_group("doors")
	goal(mind, "Home", ["done"])
	walk(mind, "Go", "", ["done = true"], {"target_fact": "home"})
	return mind


func plan_of(mind: GoapAgent) -> String:
	return " ".join((await plan_on_map(mind, mind.get_node("Home"))).steps.map(str))


## Walks home, and says whether that was by the door.
func goes_by_door(mind: GoapAgent) -> bool:
	_places.clear()
	var is_home := func():
		_places.append(mind.actor.position)
		return "achieved Home" in events
	await eventually(is_home, 5000)
	return _places.all(func(it): return it.distance_to(at(1, 7)) > at(0, 0).distance_to(at(2, 0)))


func test_unlocking_kicking_and_going_round_compete():
	for kind in KINDS:
		var mind := build(kind, true, {"active": false})
		thing("Key", "keys", at(0, 2))
		walk(mind, "Take", "keys", ["has_key = true"], {"cost": "0.1 + distance / speed"})
		var unlock = walk(
			mind, "Unlock", "doors", ["target.locked = false"], {"requires": ["has_key"]}
		)
		var kick = walk(mind, "Kick", "doors", ["target.locked = false"], {"cost": "9"})
		unlock.cost = "0.1 + distance / speed"
		check((await plan_of(mind)).begins_with("Take(Key) Unlock(Door) Go"), kind)
		kick.cost = "0.2 + distance / speed"
		check((await plan_of(mind)).begins_with("Kick(Door) Go"), kind)
		kick.cost = "9"
		unlock.cost = "9"
		check((await plan_of(mind)).begins_with("Go"), kind)
		kick.cost = "0.2 + distance / speed"
		mind.active = true
		check(await goes_by_door(mind), kind)
		check_eq(events.filter(func(it): return it.begins_with("start")).size(), 2, kind)


func test_a_barred_door_is_gone_round_at_the_cost_of_the_servers_own_way():
	for kind in KINDS:
		var mind := build(kind, true, {"active": false})
		await plan_of(mind)
		var barred: float = mind.plan_now(mind.get_node("Home")).cost
		mind.active = true
		check(not await goes_by_door(mind), kind)
		if kind.ends_with("mesh"):
			mind.active = false
			mind.facts.done = false
			mind.actor.position = at(0, 1)
			_door.get_node("Object").passable_when = []
			_door.enabled = false
			await eventually(
				func(): return absf(mind.plan_now(mind.get_node("Home")).cost - barred) < 0.01, 5000
			)


func test_a_door_that_locks_mid_walk_is_not_crossed_and_explain_names_it():
	for kind in KINDS:
		var mind := build(kind, false)
		_door.get_node("Object").facts.locked = false
		await eventually(func(): return mind.current_step != null, 5000)
		_door.get_node("Object").facts.locked = true
		await happens("failed Home")
		check(mind.actor.position.x < at(0.6, 0).x, kind)
		var words := mind.explain(mind.get_node("Home"))
		check("Door can be passed only when not target.locked" in words, words)
		_door.get_node("Object").facts.locked = false
		await happens("achieved Home", 60)


func test_an_agent_with_beliefs_finds_a_door_locked_when_it_gets_there():
	for kind in ["mesh", "grid"]:
		var mind := build(kind, true, {"uses_beliefs": true, "knows_all_objects": false})
		check(not await goes_by_door(mind), kind)
		check(
			mind.has_noticed(_door) and _places.any(func(it): return it.y < 100.0 and it.x < 130.0),
			kind
		)


func test_a_portal_may_be_barred_and_a_key_in_a_table_opens_it():
	var pad = thing("Pad", "pads", Vector2(100, 0), {"lock": "red"})
	thing("Far", "pads", Vector2(2000, 0))
	pad.get_node("Object").portal_to = ^"../../Far/Object"
	pad.get_node("Object").passable_when = ["keys[target.lock] > 0"]
	var mind := agent({"home": Vector2(2100, 0), "keys": {}}, {"manual": true})
	goal(mind, "Home", ["done"])
	walk(mind, "Go", "", ["done = true"], {"target_fact": "home"})
	check_eq(mind.plan_now(mind.get_node("Home")).cost, 22.0)
	action(mind, "Forge", [], ["keys.red += 1"])
	check_eq(mind.plan_now(mind.get_node("Home")).cost, 4.0)


func test_a_condition_that_calls_script_is_refused():
	var mind := build("grid", false)
	_door.get_node("Object").passable_when = ["is_open()"]
	await plan_of(mind)
	expect_error('passable_when[0]: "is_open()"', 1)
