extends "../support/stage.gd"


func test_facts_keep_the_type_that_they_were_written_with():
	var given := {"n": 3, "x": 2.0, "ok": true, "word": "gem", "at": Vector2(1, 2), "none": null}
	var mind := agent(given)
	for key in given:
		check_eq([typeof(mind.facts[key]), mind.facts[key]], [typeof(given[key]), given[key]], key)
	mind.facts.n += 0.5
	check_eq(mind.facts.n, 3.5)
	check_eq(mind.facts.absent, null)
	check(mind.facts.has("none") and not mind.facts.has("absent"))


func test_a_typed_dictionary_serves_as_initial_facts():
	var typed: Dictionary[String, int] = {"wood": 2}
	var mind := agent()
	mind.initial_facts = typed
	mind.facts.merge(typed)
	check_eq(mind.facts.wood, 2)


func test_a_value_that_no_fact_can_hold_is_refused_and_the_old_one_stays():
	var mind := agent({"bag": 1})
	for value in [[[1]], {1: 2}, NAN, INF, Resource.new(), Vector2.INF]:
		mind.facts.bag = value
	expect_error('the fact "bag" cannot hold', 6)
	check_eq(mind.facts.bag, 1)


func test_a_fact_that_holds_a_freed_node_is_null_to_script_and_to_expressions():
	var marker = add(world, Marker2D.new(), "Home")
	var ruby = thing("Ruby", "loot")
	var mind := agent({"home": marker, "holding": ruby.get_node("Object")}, {"active": false})
	var bereft := goal(mind, "Bereft", ["home == null", "holding == null"])
	check_eq([mind.facts.home, mind.facts.holding], [marker, ruby])
	marker.free()
	ruby.free()
	check_eq([mind.facts.home, mind.facts.holding], [null, null])
	check_eq(mind.plan_now(bereft).status, GoapPlan.FOUND)


func test_facts_written_before_the_tree_survive_entering_it():
	var mind := GoapAgent.new()
	mind.initial_facts = {"hunger": 1, "thirst": 2}
	var facts := mind.facts
	facts.hunger = 9
	var actor := Node2D.new()
	add(actor, GoapObject.new(), "Object", {"initial_facts": {"kind": "elf"}})
	actor.add_child(mind)
	world.add_child(actor)
	check_eq(facts.to_dictionary(), {"hunger": 9, "kind": "elf", "thirst": 2})
	check_eq(actor.get_node("Object").facts.hunger, 9)


func test_a_node_path_in_initial_facts_becomes_its_node():
	var home = add(world, Marker2D.new(), "Home", {"position": Vector2(50, 0)})
	var mind := agent({"home": ^"../../Home", "lost": ^"Nowhere"})
	expect_error('the fact "lost" has the path "Nowhere"', 1)
	goal(mind, "Rest", ["rested"])
	action(
		mind, "GoHome", [], ["rested = true"], {"node": SpatialAction.new(), "target_fact": "home"}
	)
	await happens("achieved Rest")
	check(mind.actor.position.distance_to(home.position) <= 16)


func test_worlds_share_neither_facts_nor_objects():
	var other = add(self, GoapWorld.new(), "Other", {"initial_facts": {"night": true}})
	var mind := agent({}, {"active": false})
	var apple = thing("Apple", "food")
	walk(mind, "Eat", "food", ["fed = true"])
	var fed := goal(mind, "Fed", ["fed"])
	check_eq(mind.plan_now(fed).status, GoapPlan.FOUND)
	apple.reparent(other)
	check_eq(mind.plan_now(fed).status, GoapPlan.NO_PLAN)
	check_eq(mind.world.night, null)
	mind.actor.reparent(other)
	check_eq(mind.plan_now(fed).status, GoapPlan.FOUND)
	check_eq(mind.world["night"], true)


func test_facts_that_stay_outlast_thousands_of_names_that_come_and_go():
	var mind := agent()
	mind.facts["kept_by_script"] = 1
	mind.facts["read_later"] = 2
	for i in 5000:
		mind.facts["noise_%d" % i] = true
		mind.facts.erase("noise_%d" % i)
	mind.facts["noise_0"] = 3
	check_eq(mind.facts.to_dictionary(), {"kept_by_script": 1, "noise_0": 3, "read_later": 2})
	var sum := goal(mind, "Sum", ["read_later + noise_0 == 5"])
	check_eq(mind.plan_now(sum).status, GoapPlan.FOUND)
