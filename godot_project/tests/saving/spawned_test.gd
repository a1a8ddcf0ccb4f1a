extends "../support/stage.gd"
## Saves of nodes that a game spawns, and of a game that has changed since.

const SCENE := "user://spawned_test_villager.scn"


func before_each():
	var model := Node2D.new()
	model.name = "Villager"
	add(model, GoapAgent.new(), "Agent", {"initial_facts": {"gold": 0}}).owner = model
	var scene := PackedScene.new()
	scene.pack(model)
	model.free()
	ResourceSaver.save(scene, SCENE)


func after_each():
	DirAccess.remove_absolute(SCENE)
	GoapServer.world.clear()


func villager(gold := 0, label := "") -> GoapAgent:
	var actor: Node = load(SCENE).instantiate()
	if label:
		actor.name = label
	world.add_child(actor)
	actor.get_node("Agent").facts.gold = gold
	return actor.get_node("Agent")


func save(root: Node = world, with_world := true):
	return JSON.parse_string(JSON.stringify(GoapServer.save_state(root, with_world)))


func gold(minds):
	return minds.map(func(mind): return mind.facts.gold)


func test_villagers_get_their_own_facts_whether_the_old_ones_are_freed_or_queued():
	for removal in [func(old): old.free(), func(old): old.queue_free()]:
		var first := villager(1)
		villager(2)
		villager(3, "Ann")
		first.actor.free()
		villager(4)
		var data = save()
		world.get_children().map(removal)
		var again := [villager(), villager(0, "Ann"), villager()]
		check_eq(GoapServer.load_state(world, data), OK)
		check_eq(gold(again), [2, 3, 4])
		world.get_children().map(func(old): old.free())


func test_they_are_skipped_with_the_cause_if_their_number_differs():
	var minds := [villager(1), villager(2), villager(3, "Ann")]
	var data = save()
	minds.append(villager())
	minds.map(func(mind): mind.facts.gold = 9)
	expect_warning("the save has 2 such where there are 3", 1)
	check_eq(GoapServer.load_state(world, data), OK)
	check_eq(gold(minds), [9, 9, 3, 9])


func test_the_world_around_the_root_is_saved_unless_it_is_left_out():
	var room = add(self, Node.new(), "Room")
	for with_world in [true, false]:
		GoapServer.world.day = 1
		var data = save(room, with_world)
		GoapServer.world.day = 2
		GoapServer.load_state(room, data)
		check_eq(GoapServer.world.day, 1 if with_world else 2)


func test_a_fact_that_is_declared_since_loads_with_its_initial_value():
	var old := agent({"curse": true})
	old.facts.erase("curse")
	var data = save()
	old.actor.free()
	var mind := agent({"curse": true, "stamina": 10})
	world.initial_facts = {"season": "spring"}
	mind.facts.stamina = 1
	world.facts.season = "winter"
	GoapServer.load_state(world, data)
	check_eq([mind.facts.curse, mind.facts.stamina, world.facts.season], [null, 10, "spring"])


func test_a_save_that_is_too_large_is_refused_unread():
	villager()
	var bulk := [0]
	for level in 9:
		bulk = range(10).map(func(_index): return bulk)
	var data = save()
	data.agents.values()[0].junk = bulk
	expect_error("over 4 million values", 1)
	check_eq(GoapServer.load_state(world, data), ERR_INVALID_DATA)
