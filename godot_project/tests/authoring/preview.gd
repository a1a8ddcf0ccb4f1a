@tool
extends "part.gd"
## The bottom panel plans for the selected agent, and leaves the scene as it is.

const AGENT := "Ann/Agent"
const MARKUP := "[b]Dine[img]"

var _panel


func run():
	await open_kitchen("previewed")
	_panel = view("preview_panel")
	await _suppose_facts()
	await _follow_edits()
	await _show_long_names()
	await _show_sixty_actions()
	await close()
	await expect("a closed scene leaves the hint", words, "Select a GoapAgent")


func words():
	return Cast.words(_panel)


func part(script_name):
	return Cast.view(_panel, script_name)


func shoot_both(title):
	for tab in ["behavior_graph", "goal_view"]:
		part(tab).show()
		await shoot("%s-%s" % [title, tab], _panel)


func _suppose_facts():
	var saved = FileAccess.get_file_as_string(at(".").scene_file_path)
	await select(AGENT)
	await expect("selecting an agent shows its plan", words, "Its plan has 3 steps and costs 3.")
	var graph = part("behavior_graph")
	var links = func(): return graph._cards.map(func(card): return card.helpers)
	await expect("each action helps the one before", links, [[1.0], [2.0], [3.0], []])
	await shoot_both("plan-3")
	Cast.type_fact(part("facts_table"), "flint", "false")
	await expect("a changed fact gives the cause", words, "Spark needs flint")
	var cause = func(): return Cast.row(part("why_not_tree"), "needs flint")
	await expect("in red", func(): return cause.call() != null and Cast.is_red(cause.call()))
	await shoot_both("why-not-3")
	Cast.type_fact(part("facts_table"), "flame", "true")
	await expect("an absent fact can be set", words, "2 steps")
	Cast.type_fact(part("facts_table"), "flame", "maybe")
	await expect("a bad value is refused", words, "flame was not changed")
	await expect("and the last one stays", words, "2 steps")
	var live = func(): return at(AGENT).facts.to_dictionary()
	await expect("the live facts are as declared", live, at(AGENT).initial_facts)
	await expect("there is nothing to undo", get_history().has_undo, false)
	EditorInterface.save_scene_as(at(".").scene_file_path, false)
	var text = FileAccess.get_file_as_string(at(".").scene_file_path)
	var nodes = func(it): return it.substr(it.find("[node"))
	await expect(
		"the saved scene is the same", func(): return nodes.call(text) == nodes.call(saved)
	)
	Cast.button(_panel, "Reset Facts").pressed.emit()
	await expect("the facts can be reset", words, "3 steps")


func _follow_edits():
	var graph = part("behavior_graph")
	graph.show()
	await settle()
	var click = InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	click.position = graph._rects[1].get_center()
	graph._canvas.gui_input.emit(click)
	var selection = EditorInterface.get_selection().get_selected_nodes
	await expect("a card selects its node", func(): return selection.call()[0].name, "Dine")
	at(AGENT + "/Dine").name = MARKUP
	part("goal_view").show()
	await expect("a name is plain text", words, "3. " + MARKUP)
	var nap = {"conditions": ["flame"], "utility": "0.1"}
	add(at(AGENT), GoapGoal, "Warmth", nap)
	edit(AGENT + "/Cook", "enabled", false)
	await expect("it falls through to a goal with a plan", words, "Warmth would be pursued")
	await select(AGENT + "/Dinner")
	await expect("a selected goal is explained", words, "Cook might help, but is disabled")
	get_history().undo()
	var script = GDScript.new()
	script.source_code = "extends SpatialAction\nfunc is_lit():\n\treturn true\n"
	script.reload()
	at(AGENT + "/Cook").set_script(script)
	edit(AGENT + "/Cook", "target_group", "stoves")
	edit("Stove", "position", Vector2(216, 0))
	await expect("a walk is costed", words, "costs 5.")
	await expect("as a straight line", words, "walks are straight lines")
	edit(AGENT + "/Cook", "requires", ["is_lit()"])
	await expect("script is named", words, "so these have no answer: is_lit().")
	get_history().undo()


func _show_long_names():
	var facts = {"initial_facts": {"is_fully_restocked": false}}
	var agent = add(add(at("."), Node2D, "Quinn"), GoapAgent, "Agent", facts)
	add(agent, GoapGoal, "RestockTheShelves", {"conditions": ["is_fully_restocked"]})
	add(agent, GoapAction, "Stock", {"effects": ["is_fully_restocked = true"]})
	await select("Quinn/Agent")
	await expect("a long name is planned for", words, "RestockTheShelves would be pursued")
	for table in ["goals_table", "facts_table"]:
		await expect("and is whole in the " + table, Cast.cut_texts.bind(part(table), 0), [])
	var row = view("fact_row")
	var has_more_room = func(): return row.get_child(0).size.x > 1.3 * row.get_child(2).size.x
	await expect("a fact's name has more of its row than its check box", has_more_room)


func _show_sixty_actions():
	var facts = {"initial_facts": {"part_0": true}}
	var agent = add(add(at("."), Node2D, "Tess"), GoapAgent, "Agent", facts)
	add(agent, GoapGoal, "Masterpiece", {"conditions": ["part_60"]})
	for index in 60:
		var texts = {"requires": ["part_%d" % index], "effects": ["part_%d = true" % (index + 1)]}
		add(agent, GoapAction, "Forge%d" % (index + 1), texts)
	await select("Tess/Agent")
	await expect("sixty steps are planned", words, "60 steps")
	var rects = part("behavior_graph")._rects
	var is_alone = func(rect): return rects.filter(rect.intersects).size() == 1
	await expect("no two cards overlap", func(): return rects.size() == 61 and rects.all(is_alone))
	await shoot_both("plan-60")
	Cast.type_fact(part("facts_table"), "part_0", "false")
	await expect("a deep cause is found", words, "part_0")
	await shoot_both("why-not-60")
