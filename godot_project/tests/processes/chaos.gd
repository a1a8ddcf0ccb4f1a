extends SceneTree
## A short run of the chaos that `just soak` runs for an hour.

const Chaos := preload("../soak/chaos.gd")


func _initialize():
	print("physics on a thread: ", ProjectSettings.get_setting("physics/2d/run_on_separate_thread"))
	var chaos := Chaos.new()
	root.add_child(chaos)
	await process_frame
	for scene in 6:
		chaos.random.seed = scene
		await chaos.play_scene(900)
	await create_timer(1.0).timeout
	chaos.ledger.require(chaos.ledger.successes > 200, "the agents got next to nothing done")
	print(
		(
			"%d steps, %d successes, breaches: %s"
			% [chaos.ledger.starts, chaos.ledger.successes, chaos.ledger.breaches]
		)
	)
	quit(0 if chaos.ledger.breaches.is_empty() else 1)
