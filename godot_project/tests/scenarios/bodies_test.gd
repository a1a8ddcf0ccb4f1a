extends "../support/stage.gd"
## 3D character bodies with real shapes, on real floors, with and without a script of their own.

const Falling := preload("../support/falling.gd")
const SPEED := 3.0

var _ground: NavigationRegion3D


## As Godot's template does with no key held.
class Braking:
	extends Falling

	func _physics_process(delta):
		velocity = Vector3(0, velocity.y, 0)
		super(delta)


## Leaves the height to the body's own script.
class Strolling:
	extends SpatialAction

	func _move(step, next_position, _delta):
		var way: Vector3 = next_position - step.actor.position
		var along := Vector3(way.x, 0, way.z).normalized() * SPEED
		step.actor.velocity = Vector3(along.x, step.actor.velocity.y, along.z)


func box(at: Vector3, size: Vector3, tilt := 0.0):
	if not is_instance_valid(_ground):
		_ground = add(world, NavigationRegion3D.new(), "Ground")
	var body = add(_ground, StaticBody3D.new(), "Box", {"position": at})
	body.rotation.z = tilt
	add(body, CollisionShape3D.new(), "Shape", {"shape": BoxShape3D.new()}).shape.size = size


## A floor from x = -10 on, with a platform of this height from x = 0 to 6.
func terrace(height: float):
	box(Vector3(0, -0.5, 0), Vector3(20, 1, 12))
	box(Vector3(3, height / 2, 0), Vector3(6, height, 6))


func ramp(height: float, degrees: float):
	var tilt := deg_to_rad(degrees)
	var sunk := Vector3(sin(tilt), -cos(tilt), 0) * 0.1
	var centre := Vector3(-height / tan(tilt), height, 0) / 2 + sunk
	box(centre, Vector3(height / sin(tilt), 0.2, 4), tilt)


func bake():
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	_ground.navigation_mesh = mesh
	_ground.bake_navigation_mesh(false)


## `lift` is how far the capsule's centre is above the body's origin.
func capsule(body, lift := 1.0):
	var shape := CapsuleShape3D.new()
	shape.radius = 0.4
	add(body, CollisionShape3D.new(), "Shape", {"shape": shape, "position": Vector3.UP * lift})
	return body


## Walks the body to a place, checks that it arrives at its first try and at about its speed, and
## frees it. Returns where it ended.
func trip(body, from, to, kind = SpatialAction):
	var mind := agent({"home": to}, {"speed": SPEED}, from, body)
	var label := "%s from %s: " % [body.get_script(), from]
	events.clear()
	goal(mind, "Home", ["done"])
	action(mind, "Go", [], ["done = true"], {"node": kind.new(), "target_fact": "home"})
	await eventually(func(): return mind.current_step != null, 5000)
	var step := mind.current_step
	var outcomes := []
	mind.step_stopped.connect(func(_step, outcome): outcomes.append(outcome))
	await until(func(): return not outcomes.is_empty(), 1200)
	check_eq(outcomes, [GoapAction.SUCCESS], label + step.reason)
	var share := step.elapsed / (step.distance / SPEED)
	check(share > 0.8 and share < 1.5, label + "took %.2f of its time" % share)
	await frames(10)
	var end = body.position
	body.free()
	return end


func test_bodies_go_up_and_down_ramps_of_any_slope_that_the_mesh_allows():
	for degrees in [15.0, 30.0, 40.0]:
		terrace(2.0)
		ramp(2.0, degrees)
		bake()
		for kind in [CharacterBody3D, Falling, Braking]:
			var top = await trip(capsule(kind.new()), Vector3(-9, 0, 3), Vector3(5, 2, -1))
			check_near(top.y, 2.0, 0.05)
			var foot = await trip(capsule(kind.new()), Vector3(5, 2, -1), Vector3(-9, 0, 3))
			check_near(foot.y, 0.0, 0.2)
		await trip(capsule(CharacterBody3D.new(), 0.0), Vector3(-9, 1, 3), Vector3(5, 2, -1))
		_ground.free()
		await frames(2)


func test_a_navigation_agent_steers_a_falling_body_up_a_ramp():
	terrace(2.0)
	ramp(2.0, 25.0)
	bake()
	for avoids in [false, true]:
		var body = capsule(Falling.new())
		add(body, NavigationAgent3D.new(), "Steering", {"avoidance_enabled": avoids})
		check_near((await trip(body, Vector3(-9, 0, 3), Vector3(5, 2, -1))).y, 2.0, 0.05)


func test_a_body_that_its_navigation_agent_steers_into_a_wall_goes_round():
	terrace(2.0)
	ramp(2.0, 20.0)
	bake()
	var body = capsule(Falling.new())
	add(body, NavigationAgent3D.new(), "Steering", {"path_desired_distance": 3.0})
	check_near((await trip(body, Vector3(8, 0, 5), Vector3(5, 2, 0))).y, 2.0, 0.05)


func test_a_body_that_starts_in_the_air_lands_and_still_rounds_the_corners():
	terrace(3.0)
	bake()
	for kind in [Falling, Braking]:
		var end = await trip(capsule(kind.new()), Vector3(-5, 1.8, 0), Vector3(8, 0, 0))
		check_near(end.y, 0.0, 0.05)
	await trip(capsule(Falling.new()), Vector3(-5, 1.8, 0), Vector3(8, 0, 0), Strolling)


func test_a_walking_body_falls_as_fast_as_one_that_stands():
	for kind in [Falling, Braking]:
		var control = add(world, kind.new(), "Control", {"position": Vector3(0, 9, 4)})
		var mind := agent({"home": Vector3(15, 0, 0)}, {}, Vector3(0, 9, 0), kind.new())
		goal(mind, "Home", ["done"])
		walk(mind, "Go", "", ["done = true"], {"target_fact": "home"})
		await frames(60)
		check(mind.actor.position.x > 2.0 and control.position.y < 5.0)
		check_near(mind.actor.position.y, control.position.y, 0.4)
		control.free()
		mind.actor.free()


func test_bodies_climb_stairs():
	terrace(1.0)
	for stair in 4:
		box(Vector3(-0.4 * (4 - stair) + 1, 0.1 * (stair + 1), 0), Vector3(2, 0.2 * (stair + 1), 4))
	bake()
	for kind in [CharacterBody3D, Falling]:
		var top = await trip(capsule(kind.new()), Vector3(-9, 0, 0), Vector3(5, 1, 0))
		check_near(top.y, 1.0, 0.2)


func test_a_link_carries_a_falling_body_over_a_gap():
	box(Vector3(-6, -0.5, 0), Vector3(8, 1, 6))
	box(Vector3(6, 0.5, 0), Vector3(8, 1, 6))
	var ends := {"start_position": Vector3(-2.6, 0.5, 0), "end_position": Vector3(2.6, 1.5, 0)}
	add(world, NavigationLink3D.new(), "Link", ends)
	bake()
	for kind in [CharacterBody3D, Falling, Braking]:
		check_near(
			(await trip(capsule(kind.new()), Vector3(-8, 0, 0), Vector3(8, 1, 0))).y, 1.0, 0.2
		)
	var steered = capsule(Falling.new())
	add(steered, NavigationAgent3D.new(), "Steering")
	check_near((await trip(steered, Vector3(-4, 0, -2), Vector3(4, 1, 2))).y, 1.0, 0.2)


func test_a_walk_does_not_end_in_the_middle_of_a_link():
	box(Vector3(-6, -0.5, 0), Vector3(8, 1, 6))
	box(Vector3(6, -0.5, 0), Vector3(8, 1, 6))
	var ends := {"start_position": Vector3(-2.6, 0.5, 0), "end_position": Vector3(2.6, 0.5, 0)}
	add(world, NavigationLink3D.new(), "Link", ends)
	bake()
	var end = await trip(capsule(Falling.new()), Vector3(-8, 0, 0), Vector3(2.6, 0, 0))
	check_near(end, Vector3(2.6, 0, 0), 0.1)


func test_low_bodies_that_meet_do_not_climb_each_other():
	box(Vector3(0, -0.5, 0), Vector3(20, 1, 12))
	bake()
	var rats := []
	for side in [-1, 1]:
		var rat := Falling.new()
		add(rat, CollisionShape3D.new(), "Shape", {"shape": BoxShape3D.new()}).shape.size /= 5
		var mind := agent({"home": Vector3(-8 * side, 0, 0)}, {}, Vector3(2 * side, 0.1, 0), rat)
		goal(mind, "Home", ["done"])
		walk(mind, "Go", "", ["done = true"], {"target_fact": "home"})
		rats.append(rat)
	var heights := []
	await eventually(
		func():
			heights.append_array(rats.map(func(rat): return rat.position.y))
			return events.count("achieved Home") == 2,
		5000
	)
	check_near(heights.max(), 0.1, 0.05)


func test_a_body_that_falls_off_the_level_gives_up_its_walk():
	box(Vector3(0, -0.5, 0), Vector3(40, 1, 12))
	bake()
	var mind := agent({"home": Vector3(18, 0, 0)}, {}, Vector3(-18, 0, 0), capsule(Falling.new()))
	var home := goal(mind, "Home", ["done"])
	walk(mind, "Go", "", ["done = true"], {"target_fact": "home"})
	await eventually(func(): return mind.current_step != null, 5000)
	mind.actor.collision_mask = 0
	await happens("failed Home", 120)
	check_contains(mind.explain(home), "the actor is not on the navigation mesh")
