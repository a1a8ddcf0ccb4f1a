extends "fed_panel.gd"
## What can be read of the views, at the widths that the editor and the overlay give them.

const Caption := preload("res://addons/goap/debug/caption.gd")
const TimelineList := preload("res://addons/goap/debug/timeline_list.gd")
## The tab's width between the default docks, on screens 1366, 1600 and 1920 wide.
const TAB_WIDTHS := [784, 1018, 1338]
const OVERLAY_WIDTH := 404
const TABLES := ["agent_table", "goals_table", "facts_table"]


func _open(is_stacked, width):
	_make_panel(is_stacked)
	_panel.theme = Theme.new()
	_panel.theme.default_font_size = 14
	add_child(_panel)
	await _resize(width)


func _watch(title, goal, fact):
	var agent = Cast.new_agent(self, title, Node.new(), {fact: false})
	Cast.goal(agent, goal, [fact], "0.125")
	await until(func(): return Cast.row(_view("agent_table"), title) != null)
	Cast.row(_view("agent_table"), title).select(0)
	await until(func(): return Cast.row(_view("facts_table"), fact) != null)
	await frames(4)
	return agent


func _resize(width):
	_panel.size = Vector2(width, 500)
	await frames(4)


## On a narrow screen the tables are tabs.
func _bring_up(table):
	var pane = _view(table)
	while pane != _panel:
		pane.show()
		pane = pane.get_parent()
	await frames(4)
	return _view(table)


func test_ordinary_names_are_whole_on_each_common_screen():
	await _open(false, TAB_WIDTHS[0])
	await _watch("Quartermaster", "RestockShelves", "is_restocked")
	for width in TAB_WIDTHS + [TAB_WIDTHS[0]]:
		await _resize(width)
		check_eq(_panel.size.x, float(width))
		check_eq(Cast.cut_texts(await _bring_up("agent_table"), 0), [], "at %d" % width)
		for table in ["goals_table", "facts_table"]:
			check_eq(Cast.cut_texts(await _bring_up(table), 0), [], "at %d" % width)
			check_eq(Cast.cut_texts(_view(table), 1), [], "at %d" % width)
		check(_view("goal_view").size.x >= 290, "the plan keeps its room at %d" % width)


func test_names_are_whole_in_the_overlays_layout():
	await _open(true, OVERLAY_WIDTH)
	await _watch("QuartermasterOfTheNorthGate", "RestockTheShelves", "is_every_shelf_restocked")
	for view in ["facts_table", "agent_list"]:
		_view(view).show()
		await frames(4)
	for table in TABLES:
		check_eq(Cast.cut_texts(_view(table), 0), [])
	check_eq(_panel.size.x, float(OVERLAY_WIDTH))


func test_endless_names_get_an_ellipsis_and_neither_widen_the_panel_nor_hide_values():
	await _open(false, TAB_WIDTHS[0])
	var least = _panel.get_combined_minimum_size().x
	await _watch("Ann".repeat(40), "Dine".repeat(40), "fed".repeat(40))
	check_eq(_panel.get_combined_minimum_size().x, least)
	for title in TABLES:
		var table = await _bring_up(title)
		var row = Cast.rows(table).values().back()
		check_contains(Cast.cut_texts(table, 0), row.get_text(0))
		check_eq(row.get_text_overrun_behavior(0), TextServer.OVERRUN_TRIM_ELLIPSIS_FORCE)
		check(not table.find_children("", "HScrollBar", false, false)[0].visible)
	check_eq(Cast.cut_texts(_view("goals_table"), 1), [])
	check_eq(Cast.cut_texts(_view("facts_table"), 1), [])


func test_a_value_that_shrinks_moves_no_column():
	await _open(false, TAB_WIDTHS[1])
	var agent = await _watch("Ann", "Dinner", "fed")
	var table = _view("facts_table")
	var widths = []
	for mood in ["rather more than peckish", "ok"]:
		agent.facts.mood = mood
		await until(func(): return 'mood|"%s"' % mood in Cast.rows(table))
		await frames(4)
		check_eq(Cast.cut_texts(table, 1), [])
		widths.append([table.size.x, table.get_column_width(0)])
	check_eq(widths[0], widths[1])


func test_the_time_of_a_late_decision_is_whole():
	var timeline = TimelineList.new()
	timeline.size = Vector2(180, 300)
	add_child(timeline)
	var headings: Array[Dictionary] = []
	for time in [9.5, 105.3, 86400.5]:
		var heading = {"number": headings.size(), "time": time, "title": "Dinner", "trigger": ""}
		headings.append(heading.merged({"is_trouble": false, "is_decision": true}))
		timeline.show_headings(headings, -1)
		await frames(2)
		check_eq(Cast.rows(timeline).keys()[0], "%.1f|Dinner" % time)
		check_eq(Cast.cut_texts(timeline, 0), [])


func test_a_picked_decision_comes_into_sight_among_rows_that_wrap():
	var timeline = TimelineList.new()
	timeline.size = Vector2(180, 300)
	add_child(timeline)
	var headings: Array[Dictionary] = []
	for number in 30:
		var title = "SortLoot: PickUp, Rinse, Shelve"
		var heading = {"number": number, "time": number, "title": title, "trigger": ""}
		headings.append(heading.merged({"is_trouble": false, "is_decision": true}))
	timeline.show_headings(headings, 1)
	await frames(30)
	var row = timeline.get_item_area_rect(timeline.get_selected())
	check(row.position.y >= 0 and row.end.y <= timeline.size.y, "the row is at %s" % row)


func test_a_caption_is_as_high_as_its_lines_once_it_is_widened():
	var caption = Caption.new()
	add_child(caption)
	caption.say("Dinner has a plan of 3 steps that costs 4.")
	await frames(2)
	check_eq(caption.get_visible_line_count(), 3)
	caption.size.x = 600
	await frames(2)
	check(caption.get_combined_minimum_size().y < 2 * caption.get_line_height())
