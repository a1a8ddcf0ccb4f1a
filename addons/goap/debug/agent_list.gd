@tool
extends VBoxContainer
## The searchable list of a feed's agents.

const AgentTable := preload("agent_table.gd")
const Feed := preload("feed.gd")

## The rows of the agents.
var table := AgentTable.new()

var _feed: Feed
var _search := LineEdit.new()
var _only_stuck := Button.new()
var _count := Label.new()


func _init(feed: Feed) -> void:
	name = "Agents"
	_feed = feed
	_search.placeholder_text = "Filter agents"
	_search.tooltip_text = "Filter by name or goal."
	_search.clear_button_enabled = true
	_only_stuck.text = "Only stuck"
	_only_stuck.toggle_mode = true
	_only_stuck.tooltip_text = "Only agents that want a goal and have no plan, or keep failing."
	_only_stuck.size_flags_vertical = SIZE_SHRINK_CENTER
	_only_stuck.focus_mode = FOCUS_ACCESSIBILITY
	_count.size_flags_horizontal = SIZE_EXPAND_FILL
	_count.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_count.add_theme_constant_override(&"line_spacing", -2)
	_count.add_theme_stylebox_override(&"normal", StyleBoxEmpty.new())
	var footer := HBoxContainer.new()
	footer.add_child(_count)
	footer.add_child(_only_stuck)
	for part: Control in [_search, table, footer]:
		add_child(part)
	_count.resized.connect(_show_count, CONNECT_DEFERRED)
	_search.text_changed.connect(_filter.unbind(1))
	_only_stuck.toggled.connect(_filter.unbind(1))
	table.agent_picked.connect(feed.watch)
	visibility_changed.connect(func() -> void: _feed.wants_roster = is_visible_in_tree())
	feed.roster_changed.connect(_refresh)
	feed.subject_changed.connect(_refresh)


func _filter() -> void:
	_feed.filter_roster(_search.text, _only_stuck.button_pressed)


func _refresh() -> void:
	table.show_agents(_feed.roster.get("agents", []), _feed.agent)
	_show_count()


## It takes two lines where one is too short.
func _show_count() -> void:
	var roster := _feed.roster
	var text := ""
	if not roster.is_empty():
		var listed: int = roster.agents.size()
		if listed < roster.total:
			text = "%d of %d, %d stuck" % [listed, roster.total, roster.stuck]
		else:
			text = "%d %s, %d stuck" % [listed, "agent" if listed == 1 else "agents", roster.stuck]
	var font := _count.get_theme_font(&"font")
	var font_size := _count.get_theme_font_size(&"font_size")
	var width := font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x
	_count.text = text if width <= _count.size.x else text.replace(", ", "\n")
