extends TestCase
## Sight, in `advance` outside a physics frame. `just test` also runs it with physics on a thread.

const Stage := preload("stage.gd")


func test_it_sees_by_the_next_physics_frame_and_not_through_walls():
	for is_3d in [false, true]:
		var stage := Stage.new()
		stage.is_3d = is_3d
		add_child(stage)
		var agent := stage.watcher([stage.sight({"nearest_fact": "seen"})])
		var open = stage.thing(Vector2(20, 10))
		stage.thing(Vector2(15, 0))
		stage.block(Vector2(10, 0))
		await frames(2)
		agent.advance(1.0)
		agent.advance(1.0)
		await frames(1)
		check_eq(agent.get_noticed(), [open])
		check_eq(agent.facts.seen, open)
		agent.advance(1.0)
		stage.free()
		await frames(1)
