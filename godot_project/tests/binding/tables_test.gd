extends "../support/stage.gd"


func test_a_table_is_live_and_an_absent_entry_is_zero():
	var mind := agent({"bag": {"log": 2, "water": 1.0}})
	var bag: GoapTable = mind.facts.bag
	mind.facts.bag.log += 1
	mind.facts.bag["iron ore"] += 4
	check_eq([bag.log, bag["iron ore"], bag.gem, bag.has("gem")], [3, 4, 0, false])
	check_eq([typeof(bag.log), typeof(bag.water)], [TYPE_INT, TYPE_FLOAT])
	var keys: Array[String] = []
	for key: String in bag:
		keys.append(key)
		bag.erase(key)
	check_eq(keys, ["iron ore", "log", "water"])
	bag.merge({"gem": 1})
	mind.facts.spare = bag
	bag.clear()
	check_eq(mind.facts.to_dictionary(), {"bag": {}, "spare": {"gem": 1}})


func test_a_list_is_replaced_as_a_whole():
	var mind := agent({"kinds": ["log"]})
	mind.facts.kinds += ["ore"]
	check_eq(mind.facts.kinds, ["log", "ore"])
	check(mind.facts.kinds.is_read_only())
	check_eq(mind.plan_now(goal(mind, "Has", ["'ore' in kinds"])).status, GoapPlan.FOUND)


func test_a_table_or_list_of_the_wrong_shape_or_size_is_refused_by_name():
	var mind := agent({"bag": {"log": 1}})
	var endless := []
	endless.append(endless)
	mind.facts.bag = {"box": {}}
	mind.facts.bag = {"owner": mind}
	mind.facts.bag = endless
	mind.facts.bag = range(4097)
	mind.facts.bag.log = [1]
	endless.clear()
	expect_error('the fact "bag" cannot hold', 5)
	check_contains(logged_errors()[3], "the limit of 4096")
	check_eq(mind.facts.bag.to_dictionary(), {"log": 1})


func test_one_take_and_one_craft_serve_every_recipe_across_a_save():
	thing("Logs", "stacks", Vector2(20, 0), {"kind": "log", "n": 5})
	thing("Sand", "stacks", Vector2(5, 0), {"kind": "sand", "n": 5})
	thing("Saw", "benches", Vector2(0, 20), {"needs": {"log": 2}, "makes": {"plank": 1}})
	thing("Lathe", "benches", Vector2(0, 40), {"needs": {"plank": 1}, "makes": {"stool": 1}})
	var mind := agent({"bag": {"water": 0.5}, "likes": ["stool", Vector2(1, 2)]}, {"speed": 600})
	goal(mind, "Furnish", ["bag.stool >= 1"])
	var take = walk(mind, "Take", "stacks", ["bag[target.kind] += 1", "target.n -= 1"])
	take.requires = ["target.n > 0"]
	var craft = walk(mind, "Craft", "benches", ["bag -= target.needs", "bag += target.makes"])
	craft.requires = ["bag >= target.needs"]
	craft.add_precondition(func(state: Object) -> bool: return state.bag.gem == 0)
	await eventually(func() -> bool: return mind.facts.bag.plank == 1)
	var saved: Dictionary = JSON.parse_string(JSON.stringify(GoapServer.save_state(world)))
	mind.facts.clear()
	check_eq(GoapServer.load_state(world, saved), OK)
	await eventually(func() -> bool: return mind.facts.bag.stool == 1)
	check_eq(mind.facts.bag.to_dictionary(), {"log": 0, "plank": 0, "stool": 1, "water": 0.5})
	check_eq(mind.facts.likes, ["stool", Vector2(1, 2)])


func test_writing_an_entry_wakes_the_agent():
	var mind := agent({"bag": {}})
	goal(mind, "Eat", ["sum(bag) == 0"])
	action(mind, "Bite", ["bag.apple > 0"], ["bag.apple -= 1"])
	await frames(3)
	mind.facts.bag.apple = 2
	await eventually(func() -> bool: return mind.facts.bag.apple == 0)
