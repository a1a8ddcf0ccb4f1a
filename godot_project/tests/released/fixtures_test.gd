extends TestCase
## Opens and uses the files that release 0.1.0 wrote.

const AgentPanel := preload("res://addons/goap/debug/agent_panel.gd")
const Cast := preload("../debugger/cast.gd")
const Feed := preload("res://addons/goap/debug/feed.gd")
const FOLDER := "res://tests/released/0.1.0/"
const TURN := 0.1

var scene: PackedScene = load(FOLDER + "orchard.tscn")


func read(file):
	return JSON.parse_string(FileAccess.get_file_as_string(FOLDER + file))


func open_orchard():
	var orchard = scene.instantiate()
	add_child(orchard)
	return orchard


## Returns how many turns the agent took to reach a goal, or -1.
func play(agent, most_turns):
	var achieved = []
	agent.goal_achieved.connect(func(goal): achieved.append(goal))
	for turn in most_turns:
		await frames(1)
		agent.advance(TURN)
		if not achieved.is_empty():
			return turn + 1
	return -1


func test_the_scene_keeps_each_class_and_each_value():
	var orchard = open_orchard()
	var state = scene.get_state()
	for index in state.get_node_count():
		var node = orchard.get_node(state.get_node_path(index))
		check_eq(node.get_class(), state.get_node_type(index))
		for place in state.get_node_property_count(index):
			var property = state.get_node_property_name(index, place)
			var stored = state.get_node_property_value(index, place)
			if property == "behaviors":
				stored = stored.map(node.get_node)
			check_eq(node.get(property), stored, "%s.%s" % [node.name, property])


func test_the_scene_plays_as_it_did():
	var world = open_orchard().get_node("World")
	var ann = world.get_node("Ann/Agent")
	check_near(await play(ann, 100), 50, 3, "4 s to walk and 1 s to eat")
	check_near(ann.actor.position, Vector2(0, -195), 1.0, "within reach of the pear")
	check_eq([ann.facts.meals, ann.facts.energy, ann.facts.mood], [3, 4, "calm"])
	check_near(ann.facts.hunger, 2.0, 0.06)
	check_eq([ann.facts.friend, ann.facts.seen], [world.get_node("Owl"), world.get_node("Owl")])
	check_eq(ann.facts.smelt_at, Vector2(0, -200))
	check_eq(world.get_node("Sleeper/Agent").facts.meals, 0)

	var drone = world.get_node("Drone/Agent")
	await play(drone, 5)
	var beacon = world.get_node("Beacon")
	check_eq([drone.facts.sensed, drone.facts.seen], [beacon, beacon])


func test_the_save_goes_on_from_the_middle_of_its_walk():
	var orchard = open_orchard()
	var ann = orchard.get_node("World/Ann/Agent")
	var pear = orchard.get_node("World/Pear")
	# Here a fresh plan would be for the apple.
	ann.actor.position = Vector2(0, -100)
	ann.waypoints.connect_points(0, 3)
	ann.waypoints.set_point_weight_scale(1, 9.0)
	ann.facts.merge({"meals": 7, "home": null, "friend": null})
	check_eq(GoapServer.load_state(orchard, read("save.json")), OK)

	check_eq([ann.current_goal.name, ann.current_step.target], ["Fed", pear])
	check_near(ann.current_step.elapsed, 2.0)
	check_eq(ann.get_claims(), [pear])
	check(ann.has_noticed(orchard.get_node("World/Apple")))
	check_eq([ann.facts.home, ann.facts.friend.name], [Vector2(1, 2), "Owl"])
	check_near(ann.facts.hunger, 1.7)
	check_ne(await play(ann, 100), -1)
	check_eq([ann.facts.meals, ann.facts.energy], [3, 4])


func test_the_later_save_keeps_its_cooldown():
	var orchard = open_orchard()
	var ann = orchard.get_node("World/Ann/Agent")
	check_eq(GoapServer.load_state(orchard, read("save_after_eating.json")), OK)
	check(ann.facts_of(orchard.get_node("World/Pear")).is_picked)
	check_eq(await play(ann, 500), -1, "the goal rests for a minute")
	check_ne(await play(ann, 400), -1)
	check_eq(ann.facts.energy, 7, "the apple is eaten too")


func test_the_trace_shows_its_decision():
	var feed = Feed.new()
	var panel = AgentPanel.new(feed, false)
	add_child(panel)
	if not check(feed.open(FOLDER + "ann.goaptrace")):
		return
	check_eq(feed.trace.get_agent(), "Ann")
	check_eq(feed.headings.back().title, "Fed was achieved")
	check_near(feed.trace.get_scores(0.0, 9.0).Fed[-1].y, 0.75)
	await frames(2)
	Cast.row(Cast.view(panel, "timeline_list"), "0.2|Fed: Pick, Eat").select(0)
	await until(func(): return "2. Eat" in Cast.words(panel))
	check_eq(JSON.parse_string(feed.get_entry(1).problem), read("problem.json"))
