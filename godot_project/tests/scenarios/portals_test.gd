extends "../support/stage.gd"

var _house: SubViewport
var _crossings := []


## A door in the street, and a fridge in a house that is a world of its own.
func build(has_door := true) -> GoapAgent:
	_house = add(world, SubViewport.new(), "House")
	thing("Fridge", "food", Vector2(300, 0)).reparent(_house)
	thing("Hall", "halls", Vector2(100, 0)).reparent(_house)
	if has_door:
		lead(thing("Door", "doors", Vector2(0, 200)), _house.get_node("Hall"))
	var mind := agent({"fed": false}, {"speed": 400.0}, Vector2(300, 0))
	mind.portal_crossed.connect(func(from, to): _crossings.append([from.name, to.name]))
	goal(mind, "Fed", ["fed"])
	walk(mind, "Eat", "food", ["fed = true"])
	return mind


func lead(from: Node, to: Node):
	from.get_node("Object").portal_to = from.get_node("Object").get_path_to(to.get_node("Object"))


func test_a_target_in_another_world_has_no_path_and_the_agent_says_why():
	var mind := build(false)
	await happens("failed Fed")
	check_eq(mind.get_cause(mind.get_node("Fed")), &"no_path")
	check("portal_to" in mind.explain(mind.get_node("Fed")), mind.explain(mind.get_node("Fed")))


func test_one_step_goes_through_a_door_into_another_world():
	var mind := build()
	await happens("start Eat(Fridge)")
	check(absf(mind.current_step.distance - Vector2(300, 200).length() - 200.0) < 1.0)
	check("Door" in mind.explain(mind.get_node("Fed")), mind.explain(mind.get_node("Fed")))
	await happens("achieved Fed")
	check_eq([_crossings, mind.actor.get_parent()], [[[&"Door", &"Hall"]], _house])
	check_eq(events.count("start Eat(Fridge)"), 1)
	check(mind.actor.position.distance_to(Vector2(300, 0)) <= 16.0)


func test_a_portal_leads_one_way():
	var mind := build()
	await happens("achieved Fed")
	thing("Bench", "seats", Vector2(0, 0))
	var rested := goal(mind, "Rested", ["rested"])
	walk(mind, "Sit", "seats", ["rested = true"])
	check_eq(mind.plan_now(rested).cause, &"no_path")
	lead(_house.get_node("Hall"), world.get_node("Door"))
	await happens("achieved Rested")
	check_eq(mind.actor.get_parent(), world)


func test_a_teleporter_is_taken_only_where_it_is_shorter():
	lead(thing("Pad", "pads", Vector2(100, 0)), thing("Far", "pads", Vector2(2000, 0)))
	var mind := agent({"home": Vector2(2100, 0)}, {"manual": true})
	var home := goal(mind, "Home", ["done"])
	walk(mind, "Go", "", ["done = true"], {"target_fact": "home"})
	check_eq(mind.plan_now(home).steps[0].distance, 200.0)
	mind.facts.home = Vector2(900, 0)
	check_eq(mind.plan_now(home).steps[0].distance, 900.0)


func test_a_walk_that_is_saved_on_either_side_of_a_door_goes_on():
	var mind := build()
	await happens("start Eat(Fridge)")
	await frames(10)
	GoapServer.load_state(world, GoapServer.save_state(world))
	await eventually(func(): return _crossings.size() == 1)
	await frames(3)
	GoapServer.load_state(world, GoapServer.save_state(world))
	await happens("achieved Fed")
	check_eq(_crossings.size(), 1)
