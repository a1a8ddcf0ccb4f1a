extends TestCase
## Opens and uses the files that release 0.2.0 wrote.

const Feed := preload("res://addons/goap/debug/feed.gd")
const FOLDER := "res://tests/released/0.2.0/"

var yard: Node


func before_each():
	yard = load(FOLDER + "yard.tscn").instantiate()
	add_child(yard)


func read(file):
	return JSON.parse_string(FileAccess.get_file_as_string(FOLDER + file))


func at(path: String) -> Node:
	return yard.get_node("World/" + path)


func raise_the_frame():
	for turn in 80:
		await frames(1)
		for path in ["Ann/Agent", "Bob/Agent", "Scout/Brains/Agent"]:
			at(path).advance(0.1)
	check_eq([at("Frame/Object").facts.is_up, at("Pile/Object").facts.n], [true, 3])
	check_eq(at("Ann/Agent").facts.bag.to_dictionary(), {"log": 0, "nail": 3})


func test_the_scene_keeps_each_value():
	var state: SceneState = load(FOLDER + "yard.tscn").get_state()
	for index in state.get_node_count():
		var node = yard.get_node(state.get_node_path(index))
		for place in state.get_node_property_count(index):
			var property = state.get_node_property_name(index, place)
			var stored = state.get_node_property_value(index, place)
			if property in ["behaviors", "allowed_actions"]:
				stored = stored.map(node.get_node)
			check_eq(node.get(property), stored, "%s.%s" % [node.name, property])


func test_the_scene_plays_as_it_did():
	await raise_the_frame()


func test_the_save_keeps_its_walks_its_order_and_its_beliefs():
	check_eq(GoapServer.load_state(yard, read("save.json")), OK)
	var scout := at("Scout/Brains/Agent")
	check_eq(
		[str(at("Ann/Agent").current_step), str(scout.current_step)], ["Take(Pile)", "Visit(Exit)"]
	)
	check(not at("Gate/Object").facts.locked and scout.has_noticed(at("Exit")))
	await raise_the_frame()
	check_eq(scout.facts.looks, 10)


func test_the_trace_holds_its_decision():
	var feed = Feed.new()
	if check(feed.open(FOLDER + "ann.goaptrace")):
		check_eq(feed.headings[1].title, "Built: Open, Take, Raise")
		check_eq(JSON.parse_string(feed.get_entry(1).problem), read("problem.json"))
