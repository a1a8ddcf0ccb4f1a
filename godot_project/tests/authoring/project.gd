@tool
extends "part.gd"
## An NPC's own scene is not blamed for lacking a level, and the whole project can be checked.


func run():
	_save_npc()
	await open("res://npc.tscn")
	await select("Agent")
	var panel = view("preview_panel")
	var claim = "Sort needs things that are not in this scene (a target for Take)"
	await expect("the preview says what is missing", Cast.words.bind(panel), claim)
	Cast.view(panel, "goal_view").show()
	var rows = func(table): return Cast.rows(Cast.view(panel, table))
	await expect(
		"and so does the goal", func(): return rows.call("goals_table").keys(), "needs level"
	)
	var reds = func(): return rows.call("why_not_tree").values().filter(Cast.is_red).size()
	await expect("with nothing in red", reds, 0)
	await shoot("npc")
	await select("Agent/Fly")
	await expect("a fault of its own is still red", reds, 1)
	await select("Agent/Stroll")
	await expect(
		"a ready-made goal has no warning", func(): return "Stroll" in get_warnings(), false
	)
	await expect("and is not said to be met", Cast.words.bind(panel), "Stroll chooses where to go")
	await _check_in_the_editor()
	await _check_headless()
	await close()
	DirAccess.remove_absolute("res://loot.tscn")


func _save_npc():
	var root = Node2D.new()
	root.name = "Goblin"
	var agent = add(root, GoapAgent, "Agent", {"initial_facts": {"sorted": 0, "has_wings": false}})
	add(agent, GoapGoal, "Sort", {"conditions": ["sorted > 0"]})
	add(agent, GoapGoal, "Fly", {"conditions": ["is_aloft"], "utility": "0.5"})
	add(agent, GoapWander, "Stroll")
	add(agent, GoapAction, "Take", {"target_group": "loot", "effects": ["holding = target"]})
	add(agent, GoapAction, "Shelve", {"requires": ["holding"], "effects": ["sorted += 1"]})
	add(agent, GoapAction, "Flap", {"requires": ["has_wings"], "effects": ["is_aloft = true"]})
	add(agent, GoapAction, "Tune", {"effects": ["in_tune = true"]})
	add(
		agent,
		GoapAction,
		"Sing",
		{"requires": ["in_tune", "world.party"], "effects": ["sung += 1"]}
	)
	_save(root, "res://npc.tscn")
	root = Node2D.new()
	root.name = "Loot"
	root.add_to_group("loot", true)
	add(add(root, GoapObject, "Object"), GoapAction, "Grab", {"effects": ["holding = null"]})
	_save(root, "res://loot.tscn")


func _save(root, path):
	var scene = PackedScene.new()
	scene.pack(root)
	root.free()
	ResourceSaver.save(scene, path)
	EditorInterface.get_resource_filesystem().update_file(path)


func _check_in_the_editor():
	var dialog = Cast.view(get_tree().root, "check_dialog")
	for menu in base.find_children("*", "PopupMenu", true, false):
		for index in menu.item_count:
			if menu.get_item_text(index).begins_with("Check GOAP"):
				menu.index_pressed.emit(index)
	await expect("the menu checks the project", Cast.words.bind(dialog), "4 faults in 2 scenes")
	await shoot("check")
	Cast.row(dialog._list, "Agent/Tune: Nothing needs").select(0)
	dialog._list.item_activated.emit()
	var selection = EditorInterface.get_selection().get_selected_nodes
	await expect("a fault leads to its node", selection, "Tune")


func _run_check(arguments):
	var command = ["--path", ProjectSettings.globalize_path("res://"), "--headless"]
	command += ["--script", "res://addons/goap/check.gd", "--"] + arguments
	var output = []
	var code = OS.execute(OS.get_executable_path(), command, output, true)
	return "%sexit %d" % [output[0], code]


func _check_headless():
	var printed = _run_check([])
	for line in [
		"res://npc.tscn: Agent/Fly: Nothing can achieve this goal",
		"Agent/Sing: Nothing needs this action: no goal depends on sung",
		'Agent/Sing: requires[1]: no fact "world.party"',
		"Found 4 faults in 2 scenes.\nexit 1",
	]:
		await expect("with no editor it prints " + line.left(40), func(): return printed, line)
	printed = _run_check(["loot.tscn"])
	await expect("a sound scene passes", func(): return printed, "no faults in 1 scene.\nexit 0")
	printed = _run_check(["nowhere"])
	await expect("a wrong path does not", func(): return printed, "in this project.\nexit 2")
