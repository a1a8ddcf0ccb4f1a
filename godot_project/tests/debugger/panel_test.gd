extends "fed_panel.gd"
## The views, fed by real agents.

const PATH := "user://panel_test.goaptrace"

var _saved = {}


func before_each():
	_make_panel(false)
	_panel.size = Vector2(1300, 400)
	_panel.save_requested.connect(func(file_name, text): _saved[file_name] = text)
	add_child(_panel)


func after_each():
	DirAccess.remove_absolute(PATH)
	await super()


func _shows(text):
	await until(func(): return text in Cast.words(_panel), 600)


func _pick(title):
	await until(func(): return Cast.row(_view("agent_table"), title + "|") != null)
	Cast.row(_view("agent_table"), title + "|").select(0)
	await _shows(title + " at ")


func _write(text):
	FileAccess.open(PATH, FileAccess.WRITE).store_string(text)


func test_the_list_marks_the_stuck_and_can_be_searched():
	Cast.cook(self, "Ann", false)
	Cast.cook(self, "Bob", true)
	await _shows("2 agents, 1 stuck")
	var table = _view("agent_table")
	await until(func(): return "Bob|Dinner: Spark" in Cast.rows(table))
	check(Cast.is_red(Cast.rows(table)["Ann|Dinner has no plan"]))
	check(not Cast.is_red(Cast.row(table, "Bob")))
	Cast.button(_panel, "Only stuck").button_pressed = true
	check_eq(Cast.rows(table).keys(), ["Ann|Dinner has no plan"])
	Cast.button(_panel, "Only stuck").button_pressed = false
	var search = _view("agent_list").get_child(0)
	search.text = "bo"
	search.text_changed.emit("bo")
	check_eq(Cast.rows(table).keys(), ["Bob|Dinner: Spark"])


func test_ten_thousand_agents_make_a_short_list_that_holds_the_stuck_one():
	# Or the frames that it takes them all to think would depend on the machine.
	GoapServer.deterministic = true
	for number in 10000:
		Cast.new_agent(self, "Extra%d" % number, Node.new(), {})
	Cast.cook(self, "Ann", false)
	await _shows("1 stuck")
	# A narrow pane breaks the line at its comma.
	check_contains(Cast.words(_panel).replace("\n", ", "), "200 of 10001, 1 stuck")
	check_eq(Cast.rows(_view("agent_table")).keys().back(), "Ann|Dinner has no plan")


func test_a_stuck_agent_shows_its_blocking_condition_in_red_at_once():
	Cast.cook(self, "Ann", false)
	await _shows("1 stuck")
	await _pick("Ann")
	var rows = Cast.rows(_view("why_not_tree"))
	var red = rows.keys().filter(func(text): return Cast.is_red(rows[text]))
	check_eq(red, ["needs flint: nothing provides flint"])
	var goals = ["Dinner|0.6|no plan", "Sleep|0.3|met", "Flee|0.9|invalid"]
	check_eq(Cast.rows(_view("goals_table")).keys(), goals)


func test_a_plan_shows_each_steps_target_cost_conditions_and_predictions():
	Cast.walker(self, "Wes", Vector2(300, 0), Vector2(300, 400))
	await _pick("Wes")
	await _shows("2. Sit\nat Desk\ncost 5, distance 400\nneeds rested\nwritten = true")
	check_eq(_view("plan_graph").get_connection_list().size(), 2)


func test_sixty_steps_do_not_overlap_and_the_running_one_is_in_sight():
	var smith = Cast.smith(self, "Sam", true)
	await _pick("Sam")
	await until(func(): return smith.facts.has("part_40"), 3000)
	await frames(12)
	var graph = _view("plan_graph")
	var cards = graph.find_children("", "GraphNode", false, false)
	check_eq(cards.size(), 61)
	for card in cards:
		check_eq(cards.filter(func(it): return it.get_rect().intersects(card.get_rect())), [card])
	check(Rect2(Vector2.ZERO, graph.size).encloses(cards[40].get_rect()))


func test_a_click_on_an_outscored_goal_searches_for_it():
	var bob = Cast.cook(self, "Bob", true)
	Cast.goal(bob, "Hide", ["safe"], "0.1")
	await _pick("Bob")
	await _shows("1. Spark")
	Cast.row(_view("goals_table"), "Hide").select(0)
	await _shows("Hide is outscored")
	check(Cast.is_red(Cast.row(_view("why_not_tree"), "needs safe")))
	Cast.row(_view("goals_table"), "Flee").select(0)
	await _shows("Flee is invalid")
	check(Cast.is_red(Cast.row(_view("why_not_tree"), "needs afraid")))


func test_an_edit_reaches_a_paused_game_and_is_highlighted():
	var ann = Cast.cook(self, "Ann", false)
	await _pick("Ann")
	ann.process_mode = PROCESS_MODE_DISABLED
	var table = _view("facts_table")
	Cast.type_fact(table, "hunger", "a lot")
	await _shows('hunger was not changed: "a lot" is no value')
	Cast.type_fact(table, "flint", "true")
	await until(func(): return "flint|true" in Cast.rows(table))
	check_eq([ann.facts.flint, ann.facts.hunger], [true, 0.6])
	check_eq(Cast.row(table, "flint").get_tooltip_text(1), "It was false")
	check_ne(Cast.row(table, "flint").get_custom_bg_color(1), Color())
	check_eq(Cast.row(table, "mood").get_custom_bg_color(1), Color())


func test_scrubbing_shows_a_past_decision_with_its_trigger_and_exports_it():
	var ann = Cast.cook(self, "Ann", false)
	await _pick("Ann")
	ann.facts.flint = true
	await _shows("1. Spark")
	var slider = _view("scrubber").get_child(1)
	slider.value -= 1
	await _shows("Trigger: flint became true")
	check(not Cast.row(_view("facts_table"), "flint|true").is_editable(1))
	slider.value = 0
	await _shows("Dinner has no plan")
	Cast.button(_panel, "Export").pressed.emit()
	check(_saved.keys()[0].match("Ann-Dinner-*.json"))
	check_eq(JSON.parse_string(_saved.values()[0]).state.flint, false)
	Cast.button(_panel, "Live").pressed.emit()
	await _shows("1. Spark")


func test_text_from_the_game_is_neither_markup_nor_translated():
	var translation = Translation.new()
	translation.locale = TranslationServer.get_locale()
	translation.add_message("Dinner", "Abendessen")
	TranslationServer.add_translation(translation)
	var bob = Cast.cook(self, "Bob", true)
	bob.facts.mood = Cast.MARKUP
	bob.get_node("Spark").effects = ["flame = true", "said = mood"]
	await _pick("Bob")
	await _shows('said = "%s"' % Cast.MARKUP)
	check('mood|"%s"' % Cast.MARKUP in Cast.rows(_view("facts_table")))
	check_eq(_panel.find_children("", "RichTextLabel", true, false), [])
	for script_name in ["goals_table", "plan_graph", "facts_table", "why_not_tree"]:
		check_eq(_view(script_name).atr("Dinner"), "Dinner")
	TranslationServer.remove_translation(translation)


func test_a_freed_agents_history_stays_in_view():
	var bob = Cast.cook(self, "Bob", true)
	await _pick("Bob")
	await _shows("1. Spark")
	bob.get_parent().free()
	await _shows("The agent has been freed.")
	check_eq(_feed.agent, "")
	check(not Cast.button(_panel, "Save").disabled)


func test_a_saved_trace_opens_with_its_decisions_and_scores():
	var ann = Cast.cook(self, "Ann", false)
	await _pick("Ann")
	ann.facts.merge({"flint": true, "hunger": 0.8})
	await _shows("1. Spark")
	var headings = _feed.headings.duplicate()
	Cast.button(_panel, "Save").pressed.emit()
	_feed.save(PATH, _saved.values()[0])
	await _shows("Saved ")
	ann.get_parent().free()
	check(_feed.open(PATH))
	check_eq(_feed.headings, headings)
	var utilities = _feed.trace.get_scores(0.0, 99.0).Dinner
	check_near(Vector2(utilities[0].y, utilities[-1].y), Vector2(0.6, 0.8), 0.001)
	await frames(2)
	Cast.row(_view("timeline_list"), "%.1f|Dinner has no plan" % headings[0].time).select(0)
	await _shows("Dinner has no plan: Dine needs stew")


func test_a_damaged_or_newer_trace_is_refused_and_the_shown_one_kept():
	Cast.cook(self, "Bob", true)
	await _pick("Bob")
	var good = _feed.trace.save()
	var refusals = {
		good.left(300): "panel_test.goaptrace is damaged: it has been cut short.",
		good.replace('"goals":[', '"goals":[3,'): "is damaged: present.goals[0]: invalid type",
		good.replace('"format":1,', '"format":9,'): "has format 9, and this version of the addon",
		"[gd_scene]": "panel_test.goaptrace is no GOAP trace.",
	}
	for text in refusals:
		_write(text)
		check(not _feed.open(PATH))
		check_contains(Cast.words(_panel), refusals[text])
	check(not _feed.open("user://none.goaptrace"))
	check_contains(Cast.words(_panel), "none.goaptrace could not be opened: File not found.")
	check_eq(_feed.trace.get_agent(), "Bob")


func test_a_file_that_cannot_be_written_is_reported():
	_feed.save("user://no/such/folder/trace", "text")
	check_contains(Cast.words(_panel), "trace could not be written")
