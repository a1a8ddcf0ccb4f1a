extends "../scenarios/shooter_stage.gd"


func listener(x, properties := {}) -> GoapAgent:
	var mind := soldier({"heard": null, "count": 0}, {}, x)
	var all := properties.merged({"position_fact": "heard", "effects": ["count += 1"]})
	add(mind, GoapStimulusSensor.new(), "Ears", all)
	return mind


func bang(x, radius, kind := &"noise"):
	var stone = add(world, Node3D.new() if is_3d else Node2D.new(), "Stone", {"position": at(x, 0)})
	GoapServer.emit_stimulus(stone, kind, radius * unit())
	stone.free()


func test_only_sensors_of_its_kind_within_its_radius_and_world_hear_it():
	await in_both(
		func():
			var minds := [listener(0), listener(20), listener(0, {"kind": &"smell"})]
			minds.append(listener(0, {"enabled": false}))
			minds.append(listener(0))
			minds[-1].actor.reparent(add(world, GoapWorld.new(), "Elsewhere"))
			minds.append(listener(0))
			minds[-1].actor.reparent(add(world, SubViewport.new(), "Room", {"own_world_3d": true}))
			bang(4, 5)
			await frames(30)
			check_eq(minds.map(func(it): return it.facts.count), [1, 0, 0, 0, 0, 0])
			check_eq(minds[0].facts.heard, at(4, 0))
	)


func test_an_agent_goes_to_look_at_a_noise_that_another_makes_in_a_hook():
	var guard := listener(0)
	goal(guard, "Calm", ["heard == null"])
	walk(guard, "Look", "", ["heard = null"], {"target_fact": "heard"})
	var thief := soldier({"done": false})
	goal(thief, "Steal", ["done"])
	var smash := func(_step):
		bang(6, 9)
		return GoapAction.SUCCESS
	scripted(thief, "Smash", ["done = true"], smash)
	await happens("achieved Calm", 60)
	check_near(ground(guard.actor).x, 5.0, 0.2)


func test_bad_arguments_are_named():
	expect_error("emit_stimulus needs a Node, and got null")
	GoapServer.emit_stimulus(null, &"noise", 1.0)
	expect_error("needs a Node2D or Node3D inside the tree")
	GoapServer.emit_stimulus(world, &"noise", 1.0)
	expect_error("needs a radius of 0 or more")
	bang(0, -1)
	check_eq(logged_errors().size(), 3)
