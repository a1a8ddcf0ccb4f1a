extends "../support/stage.gd"


class Braking:
	extends CharacterBody2D

	func _physics_process(delta):
		velocity = Vector2(move_toward(velocity.x, 0.0, 900.0 * delta), velocity.y + 900.0 * delta)
		move_and_slide()


func round_body(body: Node, radius: float) -> Node:
	var shape := CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	shape.shape.radius = radius
	body.add_child(shape)
	return body


func errand(mind: GoapAgent, target: Variant, properties := {}) -> GoapGoal:
	mind.facts.place = target
	walk(mind, "Go", "", ["done = true"], properties.merged({"target_fact": "place"}))
	return goal(mind, "Done", ["done"])


func test_a_solid_target_is_reached_on_its_near_side():
	var rock = add(
		world, round_body(StaticBody2D.new(), 60.0), "Rock", {"position": Vector2(300, 0)}
	)
	var mind := agent({}, {"speed": 300.0}, Vector2.ZERO, round_body(CharacterBody2D.new(), 20.0))
	errand(mind, rock)
	await happens("achieved Done")
	check(mind.actor.position.x > 200.0 and mind.actor.position.x < 221.0, str(mind.actor.position))


func test_a_target_across_a_thin_wall_is_walked_round_to():
	floor_2d(
		[
			Rect2(0, 0, 96, 200),
			Rect2(0, 200, 96, 50),
			Rect2(96, 200, 8, 50),
			Rect2(104, 200, 96, 50),
			Rect2(104, 0, 96, 200)
		]
	)
	var mind := agent({}, {"speed": 300.0}, Vector2(95, 20))
	errand(mind, Vector2(106, 20))
	await happens("achieved Done", 5000)
	check(mind.actor.position.x >= 104.0, str(mind.actor.position))


func test_here_equals_a_place_within_the_default_reach():
	var mind := agent({"post": Vector2(200, 0)}, {"speed": 300.0})
	goal(mind, "Posted", ["here == post"])
	walk(mind, "Go", "", [], {"target_fact": "post"})
	await happens("achieved Posted")
	await frames(30)
	check_eq(events.count("achieved Posted"), 1)
	check(mind.actor.position.distance_to(Vector2(200, 0)) <= 16.0)


func test_max_targets_goes_by_path():
	floor_2d(cells(["........", "#######.", "........"]))
	for x in 3:
		thing("Behind", "loot", middle(x, 2))
	thing("Open", "loot", middle(6, 0))
	var mind := agent({}, {"manual": true}, middle(0, 0))
	walk(mind, "Take", "loot", ["done = true"], {"max_targets": 1})
	check_eq(str((await plan_on_map(mind, goal(mind, "Done", ["done"]))).steps[0]), "Take(Open)")


func test_an_agent_moves_the_actor_at_its_actor_path():
	var body = add(world, Node2D.new(), "Body")
	var folder = add(body, Node.new(), "Brains")
	var mind = add(folder, GoapAgent.new(), "Agent", {"actor_path": ^"../..", "speed": 300.0})
	errand(mind, Vector2(100, 0))
	await eventually(func(): return mind.facts.done)
	check(mind.actor == body and body.position.x >= 84.0)


func test_an_actor_faces_its_way_in_2d_and_3d():
	var flat := agent({}, {"faces_travel": true})
	var solid := agent({}, {"faces_travel": true}, Vector3.ZERO)
	errand(flat, Vector2(0, 900))
	errand(solid, Vector3(30, 0, 0))
	await frames(30)
	check(flat.actor.transform.x.is_equal_approx(Vector2.DOWN))
	check(solid.actor.basis.z.is_equal_approx(Vector3.LEFT))


func test_an_interrupted_walk_leaves_a_knockback_and_takes_its_own_velocity():
	for blow in [Vector2(0, -500), null]:
		var mind := agent({}, {}, Vector2.ZERO, CharacterBody2D.new())
		errand(mind, Vector2(900, 0))
		await eventually(func(): return mind.actor.position.x > 10.0)
		if blow:
			mind.actor.velocity = blow
		mind.active = false
		await frames(2)
		check_eq(mind.actor.velocity, blow if blow else Vector2.ZERO)


func test_a_moving_platform_does_not_change_a_walkers_speed():
	for drift in [-2.0, 2.0]:
		var deck = add(world, StaticBody3D.new(), "Deck", {"position": Vector3(0, -1.5, 0)})
		add(deck, CollisionShape3D.new(), "Shape", {"shape": BoxShape3D.new()})
		deck.get_child(0).shape.size = Vector3(200, 1, 20)
		deck.constant_linear_velocity = Vector3(drift, 0, 0)
		var body := CharacterBody3D.new()
		add(body, CollisionShape3D.new(), "Shape", {"shape": CapsuleShape3D.new()})
		var mind := agent({}, {}, Vector3.ZERO, body)
		body.apply_floor_snap()
		errand(mind, Vector3(80, 0, 0))
		await frames(30)
		var start := body.position.x
		await frames(60)
		check(absf(body.position.x - start - drift - 3.0) < 0.2, str(body.position.x - start))
		body.free()
		deck.free()


func test_a_large_group_is_seen_to_move_and_to_change():
	var stones := range(600).map(func(i): return thing("Stone", "stones", Vector2(500 + i, 0)))
	var mind := agent({"n": 0}, {"speed": 6000.0})
	goal(mind, "More", ["n > initial(n)"], {"cooldown": 1.5})
	walk(mind, "Take", "stones", ["n += 1"], {"reach": 400.0, "max_targets": 1})
	var taken := []
	mind.step_started.connect(func(step): taken.append(step.target))
	await eventually(func(): return mind.facts.n == 1)
	stones[599].position = Vector2(-100, 0)
	await eventually(func(): return mind.facts.n == 2)
	stones[599].remove_from_group("stones")
	await eventually(func(): return mind.facts.n == 3)
	check_eq(taken, [stones[0], stones[599], stones[0]])


func test_a_platformers_body_that_brakes_itself_walks_at_the_agents_speed():
	var ground = add(world, StaticBody2D.new(), "Ground", {"position": Vector2(0, 20)})
	add(ground, CollisionShape2D.new(), "Shape", {"shape": WorldBoundaryShape2D.new()})
	var mind := agent({}, {"speed": 120.0}, Vector2.ZERO, round_body(Braking.new(), 20.0))
	errand(mind, Vector2(900, 0))
	await frames(30)
	var start: float = mind.actor.position.x
	await frames(60)
	check(absf(mind.actor.position.x - start - 120.0) < 3.0, str(mind.actor.position.x - start))
