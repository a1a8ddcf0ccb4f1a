extends "../support/stage.gd"


## Haulers who compete for crates, and all that they do, frame by frame.
func play(threads) -> Array:
	GoapServer.worker_threads = threads
	GoapServer.deterministic = true
	GoapServer.frame_budget_usec = 1
	events.clear()
	var random := RandomNumberGenerator.new()
	random.seed = 5
	var place := func(): return Vector2(random.randf(), random.randf()) * 300
	thing("Depot", "depots", place.call())
	for index in 30:
		thing("Crate", "crates", place.call(), {"done": false})
	var minds := []
	for index in 12:
		var mind := agent({"holding": null, "hauled": 0}, {"speed": 900.0}, place.call())
		goal(mind, "Haul", ["hauled > initial(hauled)"])
		var lifting := {"requires": ["holding == null", "not target.done"], "claims_target": true}
		walk(mind, "Lift", "crates", ["holding = target"], lifting)
		walk(mind, "Drop", "depots", ["holding.done = true", "holding = null", "hauled += 1"])
		minds.append(mind)
	for frame in 150:
		await frames(1)
		events.append(minds.map(func(mind): return mind.actor.position))
	var story := events.duplicate()
	check_eq(minds.reduce(func(sum, mind): return sum + mind.facts.hauled, 0), 30)
	world.get_children().map(func(node): node.free())
	await frames(1)
	return story


func test_the_same_game_unfolds_on_any_number_of_threads():
	await frames(1)
	var alone := await play(0)
	for threads in [1, 8]:
		check(await play(threads) == alone, "%d threads" % threads)
