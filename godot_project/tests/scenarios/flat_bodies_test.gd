extends "../support/stage.gd"
## 2D character bodies, among walls and with navigation agents.

const MAZE := [
	"############", "#....#.....#", "#....#.....#", "#.##.#.###.#", "#..#...#...#", "############"
]


class Sliding:
	extends CharacterBody2D

	func _physics_process(_delta):
		move_and_slide()


func walker(body, from: Vector2, to: Vector2, properties := {}) -> GoapAgent:
	var mind := agent({"home": to}, {}, from, body)
	goal(mind, "Home", ["done"])
	walk(mind, "Go", "", ["done = true"], properties.merged({"target_fact": "home"}))
	return mind


func shaped(body, shape: Shape2D):
	add(body, CollisionShape2D.new(), "Shape", {"shape": shape})
	return body


func wall(area: Rect2):
	var shape := RectangleShape2D.new()
	shape.size = area.size
	add(world, shaped(StaticBody2D.new(), shape), "Wall", {"position": area.get_center()})


## As a tile map has them: 32 px square, with the mesh right up to the walls.
func tiles(mark: String) -> Array:
	return cells(MAZE, mark).map(func(it): return Rect2(it.position / 100 * 32, Vector2(32, 32)))


func failures() -> Array:
	return events.filter(func(it): return it.begins_with("stop") and it.ends_with(" 0"))


func test_bodies_round_the_corners_of_a_mesh_that_leaves_them_no_room():
	floor_2d(tiles("."))
	tiles("#").map(wall)
	var spots := [Vector2(8, 4), Vector2(1, 3), Vector2(4, 4), Vector2(2, 4), Vector2(10, 3)]
	for kind in [CharacterBody2D, Sliding]:
		for shape in [CircleShape2D, RectangleShape2D]:
			for mode in [
				CharacterBody2D.MOTION_MODE_GROUNDED, CharacterBody2D.MOTION_MODE_FLOATING
			]:
				var body = shaped(kind.new(), shape.new())
				body.motion_mode = mode
				var mind := walker(body, Vector2(48, 144), Vector2(48, 144))
				mind.speed = 200.0
				for spot in spots:
					mind.facts.merge({"home": spot * 32 + Vector2(16, 16), "done": false})
					await eventually(func(): return mind.facts.done or failures(), 5000)
				check_eq(failures(), [], "%s at %s" % [[kind, shape, mode], body.position])
				events.clear()
				body.free()


func test_a_body_that_a_long_wall_blocks_is_stuck():
	floor_2d([Rect2(-50, -100, 400, 200)])
	wall(Rect2(100, -100, 20, 200))
	var mind := walker(
		shaped(CharacterBody2D.new(), CircleShape2D.new()), Vector2.ZERO, Vector2(300, 0)
	)
	await happens("start Go(300.0, 0.0)", 5000)
	await happens("failed Home", 240)
	check_contains(mind.explain(mind.get_goals()[0]), "it got stuck")


func test_a_body_that_slides_itself_keeps_its_speed():
	walker(Sliding.new(), Vector2.ZERO, Vector2(216, 0))
	await frames(110)
	check("achieved Home" not in events)
	await happens("achieved Home", 30)


func test_a_body_that_slides_itself_stands_while_its_agent_does():
	for stop in [["process_mode", Node.PROCESS_MODE_DISABLED], ["manual", true]]:
		var mind := walker(Sliding.new(), Vector2.ZERO, Vector2(100, 0))
		await eventually(func(): return mind.actor.position.x > 20.0)
		mind.set(stop[0], stop[1])
		var place: Vector2 = mind.actor.position
		await frames(30)
		check_eq(mind.actor.position, place, stop[0])
		mind.set(stop[0], 0)
		await eventually(func(): return mind.facts.done == true)


func test_avoidance_needs_no_mesh():
	var body := CharacterBody2D.new()
	add(body, NavigationAgent2D.new(), "Steering", {"avoidance_enabled": true})
	walker(body, Vector2.ZERO, Vector2(100, 0))
	await happens("achieved Home", 120)


func test_avoidance_goes_on_past_where_the_navigation_agent_counts_as_arrived():
	floor_2d(cells([".."]))
	var body := CharacterBody2D.new()
	var properties := {"avoidance_enabled": true, "target_desired_distance": 40.0}
	add(body, NavigationAgent2D.new(), "Steering", properties)
	walker(body, middle(0, 0), middle(1, 0), {"reach": 4.0})
	await eventually(func(): return "achieved Home" in events or failures(), 5000)
	check_eq(failures(), [])


func test_a_walker_that_is_stopped_on_a_link_finds_its_way_off():
	floor_2d(cells([".###."]))
	var ends := {"start_position": Vector2(90, 50), "end_position": Vector2(410, 50)}
	var link = add(world, NavigationLink2D.new(), "Link", ends)
	var mind := walker(Node2D.new(), middle(0, 0), middle(4, 0))
	await eventually(func(): return mind.actor.position.x > 200.0, 5000)
	mind.active = false
	var home := mind.get_goals()[0]
	mind.facts.home = middle(0, 0)
	check_near(mind.plan_now(home).steps[0].distance, mind.actor.position.x - 50, 0.01)
	link.bidirectional = false
	await eventually(func(): return mind.plan_now(home).status == GoapPlan.NO_PLAN, 5000)
	mind.facts.home = middle(4, 0)
	mind.active = true
	await happens("achieved Home", 300)


func test_a_target_whose_position_is_no_number_does_not_spoil_the_walkers():
	var apple = thing("Apple", "food", Vector2(100, 0))
	var mind := agent({}, {"retry_delay": 0.1})
	goal(mind, "Fed", ["fed"])
	walk(mind, "Eat", "food", ["fed = true"])
	await happens("start Eat(Apple)")
	apple.position = Vector2(NAN, 0)
	await frames(2)
	apple.position = Vector2(100, 0)
	await happens("achieved Fed", 120)


func test_a_body_on_a_moving_parent_still_walks():
	var mind := agent({}, {}, Vector2.ZERO, CharacterBody2D.new())
	var train = add(world, Node2D.new(), "Train")
	mind.actor.reparent(train)
	thing("Seat", "seats", Vector2(200, 0)).reparent(train)
	goal(mind, "Seated", ["done"])
	walk(mind, "Sit", "seats", ["done = true"])
	create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).tween_property(
		train, "position:x", 1000.0, 10.0
	)
	await happens("achieved Seated", 200)
