extends "../support/stage.gd"
## Explanations of mistakes that the planner cannot see.


func eater(at) -> Callable:
	var mind := agent({}, {"active": false}, at)
	var fed := goal(mind, "Fed", ["fed"])
	walk(mind, "Eat", "food", ["fed = true"])
	return func(): return (await plan_on_map(mind, fed)).reason


func test_no_path_blames_the_actor_only_when_it_is_off_the_mesh():
	floor_2d(cells([".#."]))
	thing("Apple", "food", middle(2, 0))
	check_eq(await eater(middle(0, 0)).call(), "Eat has no path to Apple")
	var wall = add(world, StaticBody2D.new(), "Wall", {"position": middle(-2, 0)})
	add(wall, CollisionShape2D.new(), "Shape", {"shape": RectangleShape2D.new()})
	await frames(2)
	var off = await eater(middle(-3, 0)).call()
	check_eq(off, "Eat has no path to Apple; the actor is not on the navigation mesh")


func test_no_path_on_a_mesh_with_nothing_in_it_says_so():
	floor_2d([])
	thing("Apple", "food", middle(2, 0))
	var reason := eater(middle(0, 0))
	# The addon waits 5 s of real time for a region to be baked.
	var pause := func(): OS.delay_msec(20)
	get_tree().physics_frame.connect(pause)
	check_contains(await reason.call(), "; the navigation mesh is empty")
	get_tree().physics_frame.disconnect(pause)


func test_an_empty_group_says_when_its_objects_are_in_another_world():
	var reason := eater(Vector2.ZERO)
	check("GoapWorld" not in await reason.call())
	thing("Apple", "food").reparent(add(self, GoapWorld.new(), "Elsewhere"))
	check_contains(await reason.call(), '; the objects of "food" are in another GoapWorld')
