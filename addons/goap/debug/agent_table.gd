@tool
extends "column_table.gd"
## Lists agents with what each is doing, and marks those that are stuck.

## An agent has been clicked.
signal agent_picked(id: String)

var _agents: Array = []
var _watched := ""


func _init() -> void:
	super(2)
	_least_column = 24.0
	hide_folding = true
	set_column_expand(0, false)
	item_selected.connect(
		func() -> void: agent_picked.emit.call_deferred(get_selected().get_metadata(0))
	)


## Each agent is a Dictionary: [code]id[/code], [code]name[/code], [code]summary[/code] and
## [code]is_stuck[/code]. The one with the id [param watched] is selected.
func show_agents(agents: Array, watched: String) -> void:
	if agents.size() < _agents.size():
		forget_widths()
	_agents = agents
	_watched = watched
	_refresh()


func _refresh() -> void:
	var selected: TreeItem = null
	var rows := _rows(get_root(), _agents.size())
	for index: int in rows.size():
		var row := rows[index]
		var agent: Dictionary = _agents[index]
		var tone := Palette.Tone.BAD if agent.is_stuck else Palette.Tone.FAINT
		_write(row, 0, agent.name, tone if agent.is_stuck else Palette.Tone.PLAIN)
		_write(row, 1, agent.summary, tone)
		var shape := Palette.Icon.ALERT if agent.is_stuck else Palette.Icon.BLANK
		_mark(row, shape, Palette.color(self, tone))
		row.set_metadata(0, agent.id)
		if agent.id == _watched:
			selected = row
	_select_quietly(selected)
	_fit_columns()
