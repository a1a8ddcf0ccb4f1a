extends "../support/stage.gd"
## Holds docs/tutorial.md to its finished scene, and runs the quick start of the addon's README.

const Camp := preload("res://demos/tutorial/tutorial.tscn")
const FIELDS := ["conditions", "target_group", "requires", "effects"]

var page := FileAccess.get_file_as_string(
	ProjectSettings.globalize_path("res://../docs/tutorial.md")
)


func quoted(text):
	var found = RegEx.create_from_string("`([^`]+)`").search_all(text)
	return found.map(func(it): return it.get_string(1))


func camper():
	return add(world, Camp.instantiate(), "Camp").get_node("Camper/GoapAgent")


func test_the_pages_script_is_the_scenes():
	var shown = page.get_slice("```gdscript\n", 1).get_slice("```", 0)
	check_eq(shown, camper().get_node("Gather").get_script().source_code)


func test_the_pages_table_is_the_scenes():
	var shown = []
	for line in page.get_slice("|---|---|---|---|\n", 1).get_slice("\n\n", 0).split("\n"):
		var columns = line.split("|")
		shown.append_array(quoted(columns[1] + columns[2]))
		shown.append([columns[3].strip_edges(), quoted(columns[4])])
	var built = []
	for node in camper().get_children():
		built.append_array(
			[node.name, "SpatialAction" if node is SpatialAction else node.get_class()]
		)
		for field in FIELDS.filter(func(it): return it in node):
			var value = node.get(field)
			built.append([field.capitalize(), [value] if value is String else value])
	check_eq(shown, built)


func test_the_camper_is_stuck_for_four_logs_until_it_is_given_two():
	var mind = camper()
	check_contains(page, "require `wood >= 4`")
	mind.get_node("FeedFire").requires = ["wood >= 4"]
	var plan = mind.plan_now(mind.get_node("StayWarm"))
	check_eq(plan.status, GoapPlan.NO_PLAN)
	check_contains(plan.reason, "wood >= 4")
	await frames(30)
	mind.facts.wood = 2
	await eventually(func(): return mind.facts.to_dictionary().get("is_warm", false), 3000)
	check_eq(get_tree().get_node_count_in_group("logs"), 1)


func test_the_readmes_agent_takes_its_action_twice():
	var readme = FileAccess.get_file_as_string("res://addons/goap/README.md")
	var steps = readme.get_slice("## Start\n\n", 1).split("\n")
	var mind = agent(JSON.parse_string(quoted(steps[0])[-1]))
	goal(mind, "Fed", [quoted(steps[1])[1]])
	action(mind, "Eat", [], [quoted(steps[2])[1]])
	await happens("achieved Fed")
	check_eq(events.count("start Eat"), 2)
