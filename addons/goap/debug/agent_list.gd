@tool
extends VBoxContainer
## The searchable list of a feed's agents.

const AgentTable := preload("agent_table.gd")
const Feed := preload("feed.gd")

var _feed: Feed
var _search := LineEdit.new()
var _only_stuck := Button.new()
var _table := AgentTable.new()
var _count := Label.new()


func _init(feed: Feed) -> void:
	name = "Agents"
	_feed = feed
	_search.placeholder_text = "Filter by name or goal"
	_search.clear_button_enabled = true
	_only_stuck.text = "Only stuck"
	_only_stuck.toggle_mode = true
	_only_stuck.tooltip_text = "Only agents that want a goal and have no plan, or keep failing."
	_only_stuck.focus_mode = FOCUS_ACCESSIBILITY
	_count.size_flags_horizontal = SIZE_EXPAND_FILL
	_count.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	var footer := HBoxContainer.new()
	footer.add_child(_count)
	footer.add_child(_only_stuck)
	for part: Control in [_search, _table, footer]:
		add_child(part)
	_search.text_changed.connect(_filter.unbind(1))
	_only_stuck.toggled.connect(_filter.unbind(1))
	_table.agent_picked.connect(feed.watch)
	visibility_changed.connect(func() -> void: _feed.wants_roster = is_visible_in_tree())
	feed.roster_changed.connect(_refresh)
	feed.subject_changed.connect(_refresh)


func _filter() -> void:
	_feed.filter_roster(_search.text, _only_stuck.button_pressed)


func _refresh() -> void:
	var roster := _feed.roster
	var agents: Array = roster.get("agents", [])
	_table.show_agents(agents, _feed.agent)
	if roster.is_empty():
		_count.text = ""
	elif agents.size() < roster.total:
		_count.text = "%d of %d, %d stuck" % [agents.size(), roster.total, roster.stuck]
	else:
		var noun := "agent" if agents.size() == 1 else "agents"
		_count.text = "%d %s, %d stuck" % [roster.total, noun, roster.stuck]
