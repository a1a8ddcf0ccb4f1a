extends "sensors_2d_test.gd"
## Every 2D test again in 3D, and those that need height.


func before_each():
	super()
	stage.is_3d = true


func test_the_floor_hides_nothing_and_a_low_wall_hides_only_what_is_low():
	var sensor = stage.sight()
	var agent := stage.watcher([sensor])
	var thing = stage.thing(Vector2(10, 0))
	stage.block(Vector2(10, 0)).position.y = -2.0
	stage.block(Vector2(7, 0)).position.y = -1.0
	await sense(agent)
	check(not agent.has_noticed(thing))
	sensor.target_height = 1.2
	await sense(agent)
	check(agent.has_noticed(thing))


func test_the_cone_is_limited_upwards_too():
	var agent := stage.watcher([stage.sight()])
	var thing = stage.thing(Vector2(5, 0))
	thing.position.y = 20.0
	await sense(agent)
	check(not agent.has_noticed(thing))


func test_a_narrow_cone_holds_what_is_close_ahead_and_not_what_is_close_behind():
	var sensor = stage.sight()
	sensor.cone_degrees = 60.0
	var agent := stage.watcher([sensor])
	var ahead = stage.thing(Vector2(0.5, 0))
	var behind = stage.thing(Vector2(-0.5, 0))
	await sense(agent)
	check(agent.has_noticed(ahead))
	check(not agent.has_noticed(behind))
