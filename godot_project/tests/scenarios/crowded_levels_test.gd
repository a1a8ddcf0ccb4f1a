extends "../support/stage.gd"
## Crowds of every kind of body cross random baked levels. `GOAP_ROUNDS` runs more of them.

const Falling := preload("../support/falling.gd")
const Level := preload("../support/level.gd")
const KINDS := ["plain", "character", "scripted", "rigid"]
## In metres a second.
const SPEED := 4.0

var _walks := 0
var _faults := []


class Sliding:
	extends CharacterBody2D

	func _physics_process(_delta):
		move_and_slide()


func after_each():
	Engine.time_scale = 1.0
	GoapServer.deterministic = false


func body_of(kind: String, level) -> Node:
	var body: Node
	match [kind, level.is_3d]:
		["plain", _]:
			return Node3D.new() if level.is_3d else Node2D.new()
		["character", _]:
			body = CharacterBody3D.new() if level.is_3d else CharacterBody2D.new()
		["scripted", _]:
			body = Falling.new() if level.is_3d else Sliding.new()
		["rigid", _]:
			body = RigidBody3D.new() if level.is_3d else RigidBody2D.new()
			body.lock_rotation = true
			body.gravity_scale = 1.0 if level.is_3d else 0.0
	level.add_shape(body)
	return body


func walker(level, kind: String, avoids: bool, ends: Array) -> Dictionary:
	var body := body_of(kind, level)
	if avoids:
		body.add_child(NavigationAgent3D.new() if level.is_3d else NavigationAgent2D.new())
		body.get_child(-1).avoidance_enabled = true
	var speed := SPEED * (1.0 if level.is_3d else Level.PIXELS)
	var mind := agent({"home": level.point(ends[1])}, {"speed": speed}, level.point(ends[0]), body)
	goal(mind, "Home", ["done"])
	walk(mind, "Go", "", ["done = true"], {"target_fact": "home"})
	var trip := {"body": body, "at": ends[0], "to": ends[1], "end": "", "has_met": false}
	mind.step_started.connect(func(step): trip.get_or_add("planned", step.distance / speed))
	mind.plan_failed.connect(func(_goal, _why): trip.end = trip.end if trip.end else "no path")
	mind.step_stopped.connect(
		func(step, outcome):
			trip.get_or_add("took", step.elapsed)
			trip.end = (
				trip.end
				if trip.end
				else "arrived" if outcome == GoapAction.SUCCESS else step.reason
			)
	)
	return trip


## Notes what is wrong with where a walker has got to in a frame.
func watch(level, trip: Dictionary, trips: Array):
	var at: Vector2 = level.place(trip.body.global_position)
	if level.walls.any(func(wall): return wall.has_point(at)):
		trip.fault = "is in a wall at %s" % at
	elif Engine.get_physics_frames() % 4 == 0 or Engine.time_scale > 1.0:
		if level.off_mesh(at) > 0.5:
			trip.fault = "is %.2f m off the mesh at %s" % [level.off_mesh(at), at]
		trip.has_met = (
			trip.has_met
			or trips.any(func(it): return it.body != trip.body and it.at.distance_to(at) < 3.0)
		)
	trip.at = at


func cross(seed_number: int, is_3d: bool, kind: String, avoids: bool, scale: float):
	var level := Level.new(world, is_3d, seed_number)
	await eventually(level.is_built, 5000)
	var count: int = [2, 40, 6, 15][level.random.randi() % 4]
	var homes := level.scatter(count, 1.5)
	var trips := level.scatter(count, 1.2).map(
		func(at): return walker(level, kind, avoids, [at, homes.pop_back()])
	)
	Engine.time_scale = scale
	for frame in 60 * 60 / int(scale):
		await get_tree().physics_frame
		var walking := trips.filter(func(it): return not it.end)
		walking.map(func(it): watch(level, it, trips))
		if walking.is_empty():
			break
	Engine.time_scale = 1.0
	var label := (
		"seed %d, %d %s in %s, avoidance %s, at %d"
		% [seed_number, count, kind, "3D" if is_3d else "2D", avoids, scale]
	)
	for trip in trips.filter(func(it): return "planned" in it):
		_walks += 1
		if trip.end != "arrived":
			_faults.append("%s: at %s for %s: %s" % [label, trip.at, trip.to, trip.end])
		elif not trip.has_met:
			check(trip.took <= 2.0 * trip.planned + scale / 30.0, "%s: %s" % [label, trip])
		check_eq(trip.get("fault", ""), "", label)
	for child in world.get_children():
		child.free()


func cross_all(is_3d: bool):
	GoapServer.deterministic = true
	var seed_number := 0
	for round in maxi(OS.get_environment("GOAP_ROUNDS").to_int(), 1):
		for kind in KINDS:
			for variant in [[false, 1.0], [true, 1.0], [false, 20.0], [true, 20.0]]:
				seed_number += 1
				await cross(seed_number, is_3d, kind, variant[0], variant[1])
	print("%d of %d walks arrived" % [_walks - _faults.size(), _walks])
	check(_walks > 100 and _faults.size() <= _walks / 100, "\n".join(_faults))


func test_crowds_cross_random_levels_in_2d():
	await cross_all(false)


func test_crowds_cross_random_levels_in_3d():
	await cross_all(true)
