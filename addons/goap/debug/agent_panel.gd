@tool
extends VBoxContainer
## All the views of a feed: side by side for the editor's debugger, or stacked for the overlay.

## The user wants this text saved. [param file_name] is a suggestion.
signal save_requested(file_name: String, text: String)

const AgentList := preload("agent_list.gd")
const ColumnTable := preload("column_table.gd")
const FactsTable := preload("facts_table.gd")
const Feed := preload("feed.gd")
const Focus := preload("focus.gd")
const GoalView := preload("goal_view.gd")
const GoalsTable := preload("goals_table.gd")
const Palette := preload("palette.gd")
const ScoreChart := preload("score_chart.gd")
const Scrubber := preload("scrubber.gd")
const TimelineList := preload("timeline_list.gd")
const Widths := preload("widths.gd")

## What a trace file's name ends in.
const TRACE_EXTENSION := "goaptrace"

const _NOTICE_SECONDS := 12.0

## At a text size of 14: the plan's least width, and the most that a table's text can claim.
const _LEAST_PLAN := 170.0
const _MOST_TABLE := 280.0
## Below this width four panes cannot be read, and the goals and facts become tabs.
const _LEAST_FOR_FOUR := 960.0

## What is shown while there is no agent to show.
var hint := "":
	set(value):
		hint = value
		_refresh()

var _feed: Feed
var _focus: Focus
var _is_stacked: bool
var _headline := Label.new()
var _notice := Label.new()
var _notice_timer := Timer.new()
var _buttons := HBoxContainer.new()
var _export: Button
var _save: Button
var _tabs := TabContainer.new()
var _goals := GoalsTable.new()
var _goal_view := GoalView.new()
var _facts := FactsTable.new()
var _timeline := TimelineList.new()
var _agents: AgentList
var _scrubber: Scrubber
var _chart: ScoreChart
## These two are of the side-by-side layout alone.
var _scores: Control
var _bar: Control
## Each divides one pane from all those to its right.
var _splits: Array[HSplitContainer] = []


func _init(feed: Feed, is_stacked: bool) -> void:
	_feed = feed
	_focus = Focus.new(feed)
	_is_stacked = is_stacked
	_agents = AgentList.new(feed)
	_scrubber = Scrubber.new(feed)
	_chart = ScoreChart.new(feed)
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_facts.name = "Facts"
	_timeline.name = "Timeline"
	_tabs.size_flags_vertical = SIZE_EXPAND_FILL
	_headline.size_flags_horizontal = SIZE_EXPAND_FILL
	_headline.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_headline.mouse_filter = MOUSE_FILTER_PASS
	_notice.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_notice.hide()
	_notice_timer.one_shot = true
	_notice_timer.ignore_time_scale = true
	add_child(_notice_timer)
	_export = add_button("Export", "Save the shown decision as a problem file.", _export_problem)
	_save = add_button("Save", "Save this agent's history as a trace file.", _save_trace)
	if is_stacked:
		_stack()
	else:
		_spread()
	_connect_views()


## Adds a button to those for files.
func add_button(text: String, tooltip: String, action: Callable) -> Button:
	var button := Button.new()
	button.text = text
	button.tooltip_text = tooltip
	button.focus_mode = FOCUS_ACCESSIBILITY
	button.pressed.connect(action)
	_buttons.add_child(button)
	return button


func _stack() -> void:
	_goals.size_flags_vertical = SIZE_FILL
	_fill(_tabs, [_goal_view, _facts, _timeline, _agents])
	_tabs.ready.connect(_tabs.set_current_tab.bind(3))
	var bar := _fill(HBoxContainer.new(), [_scrubber, _buttons])
	_fill(self, [_headline, _notice, _goals, _chart, bar, _tabs])


func _spread() -> void:
	_fill(_tabs, [_agents, _timeline])
	_tabs.clip_tabs = false
	_chart.size_flags_vertical = SIZE_EXPAND_FILL
	_scores = _fill(VSplitContainer.new(), [_goals, _chart])
	_scores.name = "Goals"
	_goals.size_flags_stretch_ratio = 1.5
	var details := _split(_scores, _split(_goal_view, _facts))
	_bar = _fill(HBoxContainer.new(), [_headline, _scrubber, _buttons])
	_headline.size_flags_stretch_ratio = 2.6
	add_child(_split(_tabs, _fill(VBoxContainer.new(), [_bar, _notice, details])))
	resized.connect(_fit_panes, CONNECT_DEFERRED)
	for table: ColumnTable in [_agents.table, _goals, _facts]:
		table.needs_changed.connect(_fit_panes, CONNECT_DEFERRED)


func _split(left: Control, right: Control) -> Control:
	var split: HSplitContainer = _fill(HSplitContainer.new(), [left, right])
	split.size_flags_vertical = SIZE_EXPAND_FILL
	left.size_flags_horizontal = SIZE_EXPAND_FILL
	right.size_flags_horizontal = SIZE_EXPAND_FILL
	_splits.push_front(split)
	return split


## The widths of the panes. Names come first, then the rest of the goals and facts, then comfort.
## The plan takes what is left.
func _share_out(room: float) -> Array[float]:
	var unit := Palette.scale_of(self)
	var most := _MOST_TABLE * unit
	var agents := minf(_agents.table.get_least_width(), most)
	agents += _tabs.get_theme_stylebox(&"panel").get_minimum_size().x
	agents = maxf(agents, _tabs.get_combined_minimum_size().x)
	var goals := minf(_goals.get_least_width(), most)
	var facts := minf(_facts.get_least_width(), most)
	var widths: Array[float] = [agents, goals, _LEAST_PLAN * unit, facts]
	goals = minf(_goals.get_wanted_width(), most)
	facts = minf(_facts.get_wanted_width(), most)
	widths = Widths.share(room, widths, [agents, goals, 0.0, facts])
	# The agents' summaries change too often to move a divider, so they get a fixed allowance.
	agents = maxf(agents + 40.0 * unit, room * 0.2)
	widths = Widths.share(room, widths, [agents, room * 0.17, room * 0.4, room * 0.14])
	widths[2] += room - Widths.sum(widths)
	return widths


## It sets ratios, so the panel demands no width, and a divider keeps the offset of a drag.
func _fit_panes() -> void:
	_fold(size.x < _LEAST_FOR_FOUR * Palette.scale_of(self))
	if _scores.get_parent() == _tabs:
		_tabs.size_flags_stretch_ratio = 0.42
		_splits[0].get_child(1).size_flags_stretch_ratio = 0.58
		return
	var gap := _splits[0].get_combined_minimum_size().x
	for side: Control in _splits[0].get_children():
		gap -= side.get_combined_minimum_size().x
	var widths := _share_out(size.x - gap * _splits.size())
	for index: int in _splits.size():
		var rest := Widths.sum(widths.slice(index + 1)) + gap * (_splits.size() - 1 - index)
		var sides: Array[float] = [widths[index], rest]
		for side: int in sides.size():
			var pane: Control = _splits[index].get_child(side)
			pane.size_flags_stretch_ratio = maxf(sides[side] + gap / 2.0, 1.0)


## A folded panel has two panes, tabs and the plan, and its headline has a row to itself.
func _fold(is_folded: bool) -> void:
	if is_folded == (_scores.get_parent() == _tabs):
		return
	_scores.reparent(_tabs if is_folded else _splits[1], false)
	_facts.reparent(_tabs if is_folded else _splits[2], false)
	_headline.reparent(_bar.get_parent() if is_folded else _bar, false)
	_headline.get_parent().move_child(_headline, int(is_folded))
	if not is_folded:
		_splits[1].move_child(_scores, 0)
		_scores.show()
		_facts.show()


static func _fill(parent: Control, parts: Array[Control]) -> Control:
	for part: Control in parts:
		parent.add_child(part)
	return parent


func _connect_views() -> void:
	_goals.goal_picked.connect(_pick_goal)
	_facts.fact_edited.connect(_notice.hide.unbind(3))
	_facts.fact_edited.connect(_focus.edit_fact)
	_scrubber.decision_picked.connect(_pick_decision)
	_chart.decision_picked.connect(_pick_decision)
	_timeline.decision_picked.connect(_pick_decision)
	_notice_timer.timeout.connect(_notice.hide)
	_feed.noticed.connect(_say)
	_feed.subject_changed.connect(_on_subject_changed)
	_focus.changed.connect(_refresh)
	visibility_changed.connect(_refresh)


func _on_subject_changed() -> void:
	_notice.hide()
	for table: ColumnTable in [_goals, _facts, _timeline]:
		table.forget_widths()
	if _is_stacked and _tabs.get_current_tab_control() is AgentList:
		_bring_up(_goal_view)
	elif not _is_stacked and _feed.agent == "":
		_bring_up(_timeline)


func _bring_up(view: Control) -> void:
	if view.get_parent() == _tabs:
		_tabs.current_tab = _tabs.get_tab_idx_from_control(view)


func _pick_goal(goal: String) -> void:
	_bring_up(_goal_view)
	_focus.pick_goal(goal)


func _pick_decision(number: int) -> void:
	_focus.pick_decision(number, _scrubber.number_before(number))


func _say(text: String, is_error: bool) -> void:
	_notice.text = text
	var tone := Palette.Tone.BAD if is_error else Palette.Tone.ACCENT
	_notice.add_theme_color_override(&"font_color", Palette.color(self, tone))
	_notice.show()
	if is_inside_tree():
		_notice_timer.start(_NOTICE_SECONDS)


func _refresh() -> void:
	if not is_visible_in_tree():
		return
	var moment := _focus.get_moment()
	var goals: Array = moment.get("goals", [])
	_headline.text = hint if moment.is_empty() else _focus.get_headline()
	_headline.tooltip_text = Palette.tip(_headline.text)
	_goals.show_goals(goals, _focus.get_goal().get("name", ""))
	if _is_stacked:
		_goals.custom_minimum_size.y = (
			(clampi(goals.size(), 1, 6) * 29 + 14) * Palette.scale_of(self)
		)
	if moment.is_empty():
		_goal_view.show_goal("", {}, [])
	else:
		var account := _focus.get_account()
		_goal_view.show_goal(account.caption, account.plan, account.causes)
	_facts.is_editable = _focus.is_live()
	_facts.show_facts(moment.get("facts", []), _focus.get_earlier_facts())
	_timeline.show_headings(_feed.headings, _focus.cursor)
	_scrubber.show_cursor(_focus.cursor)
	_chart.show_time(goals, NAN if _focus.cursor < 0 else moment.time)
	_export.disabled = moment.is_empty()
	_save.disabled = moment.is_empty()


func _export_problem() -> void:
	var entry := _focus.get_exported()
	if entry.is_empty() or entry.moment.plan == null:
		_say("There is nothing to export: the agent has run no search here.", true)
	elif entry.problem == null:
		_say("This decision was not kept as a problem file, since that would exceed 3 MiB.", true)
	else:
		var parts := [_feed.trace.get_agent(), entry.moment.plan.goal, entry.moment.time]
		save_requested.emit(("%s-%s-%.2f.json" % parts).validate_filename(), entry.problem)


func _save_trace() -> void:
	var parts := [_feed.trace.get_agent(), _feed.present.time, TRACE_EXTENSION]
	save_requested.emit(("%s-%.0f.%s" % parts).validate_filename(), _feed.trace.save())
