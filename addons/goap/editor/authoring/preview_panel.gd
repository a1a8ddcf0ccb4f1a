@tool
extends VBoxContainer
## The bottom panel: the selected agent's goals and actions, and what it would plan.
##
## Facts that are changed here are only supposed. They never reach the scene.

## The selection has moved to an agent, or to a node beneath one, from elsewhere.
signal agent_selected

const BehaviorGraph := preload("behavior_graph.gd")
const Caption := preload("../../debug/caption.gd")
const FactsTable := preload("../../debug/facts_table.gd")
const GoalView := preload("../../debug/goal_view.gd")
const GoalsTable := preload("../../debug/goals_table.gd")
const Palette := preload("../../debug/palette.gd")
const Reviewer := preload("reviewer.gd")

const _HINT := "Select a GoapAgent, or one of its goals or actions, to see what it would plan."
const _NEEDS_LEVEL := "%s needs things that are not in this scene (%s). Preview it in a level."
const _MOST_GOAL_ROWS := 4

## Whether the selection is an agent, or a node that one uses.
var is_agent_selected := false

var _reviewer: Reviewer
var _agent: Node
var _selected: Node
## The name of the goal that is shown; empty for the one that would be pursued.
var _goal := ""
## Each is an owner, a fact's name and its value.
var _supposed: Array[PackedStringArray] = []
var _refusal := ""

var _title := Caption.new()
var _reset := Button.new()
var _notes := Caption.new()
var _body := HSplitContainer.new()
var _goals := GoalsTable.new()
var _facts := FactsTable.new()
var _graph := BehaviorGraph.new()
var _plan := GoalView.new()


func _init(reviewer: Reviewer) -> void:
	_reviewer = reviewer
	name = "GOAP"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	custom_minimum_size.y = 300 * EditorInterface.get_editor_scale()
	_lay_out()
	_reset.pressed.connect(_forget_supposed)
	_goals.goal_picked.connect(_pick_goal)
	_facts.fact_edited.connect(_suppose)
	_graph.node_picked.connect(_select)
	reviewer.reviewed.connect(_follow_selection)
	EditorInterface.get_selection().selection_changed.connect(_follow_selection)
	visibility_changed.connect(_refresh, CONNECT_DEFERRED)
	theme_changed.connect(_refresh, CONNECT_DEFERRED)


func _lay_out() -> void:
	_title.size_flags_horizontal = SIZE_EXPAND_FILL
	_reset.text = "Reset Facts"
	_reset.tooltip_text = "Go back to the scene's initial facts."
	_reset.size_flags_vertical = SIZE_SHRINK_BEGIN
	var small := roundi(Palette.scale_of(EditorInterface.get_base_control()) * 12)
	_notes.add_theme_font_size_override(&"font_size", small)
	_notes.add_theme_constant_override(&"line_spacing", 0)
	var bar := HBoxContainer.new()
	bar.add_child(_title)
	bar.add_child(_reset)
	var tables := VSplitContainer.new()
	tables.custom_minimum_size.x = 270 * EditorInterface.get_editor_scale()
	_goals.size_flags_vertical = SIZE_FILL
	tables.add_child(_goals)
	tables.add_child(_facts)
	var views := TabContainer.new()
	views.size_flags_horizontal = SIZE_EXPAND_FILL
	views.add_child(_graph)
	views.add_child(_plan)
	_body.size_flags_vertical = SIZE_EXPAND_FILL
	_body.add_child(tables)
	_body.add_child(views)
	for part: Control in [bar, _body, _notes]:
		add_child(part)


## The agent stays while other nodes are selected, so that moving a target shows its effect.
func _follow_selection() -> void:
	if not _reviewer.is_fresh():
		return
	var nodes := EditorInterface.get_selection().get_selected_nodes()
	var node: Node = nodes[0] if nodes.size() == 1 else null
	var agent := _reviewer.library.find_agent(node) if node != null else null
	var was_selected := is_agent_selected
	is_agent_selected = agent != null and agent.get_parent() != node
	if agent != null and not is_same(agent, _agent):
		_agent = agent
		_goal = ""
		_supposed.clear()
		_goals.forget_widths()
		_facts.forget_widths()
	if agent != null and not is_same(node, _selected):
		_goal = String(node.name) if node is GoapGoal else ("" if node == agent else _goal)
	_selected = node
	if is_agent_selected and not was_selected:
		agent_selected.emit()
	_refresh()


func _refresh() -> void:
	if not is_visible_in_tree() or not _reviewer.is_fresh():
		return
	var answer := {}
	if is_instance_valid(_agent) and _agent.is_inside_tree():
		answer = JSON.parse_string(_reviewer.library.preview(_agent, _goal, _supposed))
	for part: Control in [_body, _reset, _notes]:
		part.visible = not answer.is_empty()
	if answer.is_empty():
		_title.say(_HINT)
	elif not answer.refused.is_empty():
		_refusal = answer.refused[-1][1]
		_supposed.remove_at(int(answer.refused[-1][0]))
		_refresh()
	else:
		_show(answer)


func _show(answer: Dictionary) -> void:
	var walking := PackedStringArray()
	for node: Node in _agent.get_goals():
		if node.has_method("_choose_place"):
			walking.append(node.name)
	for each: Dictionary in answer.goals:
		_excuse(each, answer.left_to_level)
		if each.standing == "met" and each.name in walking:
			each.standing = "ready-made"
			each.reason = "%s chooses where to go as the game runs." % each.name
	var goal: Dictionary = {} if answer.shown == null else answer.goals[int(answer.shown)]
	var plan: Dictionary = {} if answer.plan == null else answer.plan
	var caption := _describe(goal, plan)
	var root := EditorInterface.get_edited_scene_root()
	_title.say("%s: %s" % [(_agent if _agent == root else _agent.get_parent()).name, caption])
	_reset.disabled = _supposed.is_empty()
	_goals.show_goals(answer.goals, goal.get("name", ""))
	var rows := clampi(answer.goals.size(), 1, _MOST_GOAL_ROWS)
	_goals.custom_minimum_size.y = (rows * 22 + 26) * EditorInterface.get_editor_scale()
	_facts.show_facts(answer.facts, answer.declared)
	_plan.show_goal("", plan, goal.get("why_not", []))
	var selected := str(_selected.get_instance_id()) if is_instance_valid(_selected) else ""
	_graph.show_cards(answer.cards, {} if goal and _is_excused(goal) else plan, selected)
	_notes.say(_refusal if _refusal != "" else " ".join(answer.caveats))
	var tone := Palette.Tone.BAD if _refusal != "" else Palette.Tone.FAINT
	_notes.add_theme_color_override(&"font_color", Palette.color(self, tone))
	_refusal = ""


## A goal that lacks what only a level can bring is not at fault.
func _excuse(goal: Dictionary, left_to_level: Array) -> void:
	var lacking := PackedStringArray()
	for line: Dictionary in goal.why_not:
		if line.blocked and line.kind != "goal" and line.label in left_to_level:
			lacking.append(("a target for %s" if line.kind == "action" else "%s") % line.label)
	if lacking.is_empty():
		return
	for line: Dictionary in goal.why_not:
		line.is_excused = true
	if goal.standing == "no_plan":
		goal.standing = "needs_level"
	goal.reason = _NEEDS_LEVEL % [goal.name, lacking[-1]]


func _describe(goal: Dictionary, plan: Dictionary) -> String:
	if goal.is_empty():
		return "It has no goal in this scene. Add a GoapGoal beneath it, or fill in its behaviors."
	if plan.is_empty() or goal.standing in ["no_plan", "met", "ready-made"] or _is_excused(goal):
		return goal.reason
	if not plan.steps.is_empty():
		var kind := "plan" if plan.status == "found" else "partial plan"
		var steps := "1 step" if plan.steps.size() == 1 else "%d steps" % plan.steps.size()
		return (
			"%s Its %s has %s and costs %s." % [goal.reason, kind, steps, Palette.figure(plan.cost)]
		)
	if plan.status == "found":
		return goal.reason
	return "%s It has no plan: %s." % [goal.reason, plan.reason.trim_suffix(".")]


func _is_excused(goal: Dictionary) -> bool:
	return not goal.why_not.is_empty() and goal.why_not[0].has("is_excused")


func _pick_goal(goal: String) -> void:
	_goal = goal
	_plan.show()
	_refresh()


## An earlier value stays beneath the new one, to return to if that is refused.
func _suppose(owner_id: String, fact: String, text: String) -> void:
	if text.strip_edges() in ["", "absent"]:
		var is_other := func(it: PackedStringArray) -> bool:
			return it[0] != owner_id or it[1] != fact
		_supposed = _supposed.filter(is_other)
	else:
		_supposed.append(PackedStringArray([owner_id, fact, text]))
	_refresh()


func _forget_supposed() -> void:
	_supposed.clear()
	_refresh()


## A node inside a closed instance cannot be edited, and is only highlighted.
func _select(node: Node) -> void:
	var root := EditorInterface.get_edited_scene_root()
	if node.owner == root or (node.owner != null and root.is_editable_instance(node.owner)):
		EditorInterface.get_selection().clear()
		EditorInterface.get_selection().add_node(node)
	else:
		_selected = node
		_goal = String(node.name) if node is GoapGoal else _goal
		_refresh()
