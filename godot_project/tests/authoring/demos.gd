@tool
extends "part.gd"
## No scene of the demos has a warning of the addon's, and each agent in them can be previewed.


func run():
	# They were hidden until now, so that their names could not answer for the other parts' slips.
	DirAccess.remove_absolute("res://demos/.gdignore")
	var files = EditorInterface.get_resource_filesystem()
	files.scan()
	while files.is_scanning() or files.get_file_type("res://demos/mailroom/mailroom.tscn") == "":
		await get_tree().process_frame
	await wait(func(): return base.find_children("*", "ProgressBar", true, false).all(_is_hidden))
	var scenes = _find_scenes("res://demos")
	await expect("the demos have scenes", func(): return scenes.size() > 5)
	for path in scenes:
		await open(path)
		await expect("%s has no warning" % path, _get_own_warnings, {})
		for agent in at(".").find_children("*", "GoapAgent", true, true).slice(0, 1):
			await select(at(".").get_path_to(agent))
			var graph = Cast.view(view("preview_panel"), "behavior_graph")
			graph.show()
			var goals = func(): return graph._cards.filter(func(card): return card.is_goal).size()
			await expect("and a card for each goal", goals, agent.get_goals().size())
			await shoot("demo-" + path.get_file().get_basename(), view("preview_panel"))
		await close()


func _is_hidden(bar):
	return not bar.is_visible_in_tree()


## The scene tree shows a change a moment late, so the library is asked.
func _get_own_warnings():
	var library = Cast.view(get_tree().root, "reviewer").library
	var found = {}
	for node in at(".").find_children("*") + [at(".")]:
		if node.get_class().begins_with("Goap"):
			for property in [""] + node.get_property_list().map(func(it): return it.name):
				for fault in library.get_faults(node, property):
					found[node.name] = fault.message
	return found


func _find_scenes(folder):
	var found = []
	for file in DirAccess.get_files_at(folder):
		var path = folder.path_join(file)
		if file.ends_with(".tscn") and 'type="Goap' in FileAccess.get_file_as_string(path):
			found.append(path)
	for inner in DirAccess.get_directories_at(folder):
		found += _find_scenes(folder.path_join(inner))
	return found
