@tool
extends "column_table.gd"
## Shows an agent's goals, each with its utility and how it stands.

## A goal has been clicked.
signal goal_picked(goal: String)

const _TONES: Dictionary[String, Palette.Tone] = {
	"pursued": Palette.Tone.GOOD,
	"searching": Palette.Tone.WARNING,
	"waiting": Palette.Tone.WARNING,
	"no_plan": Palette.Tone.BAD,
	"broken": Palette.Tone.BAD,
}

var _goals: Array = []
var _picked := ""


func _init() -> void:
	super(3)
	hide_folding = true
	allow_reselect = true
	set_column_expand(1, false)
	set_column_expand(2, false)
	item_selected.connect(
		func() -> void: goal_picked.emit.call_deferred(get_selected().get_text(0))
	)


## Each goal is a Dictionary: [code]name[/code], [code]utility[/code] (or null),
## [code]standing[/code] and [code]reason[/code]. The one called [param picked] is selected.
func show_goals(goals: Array, picked: String) -> void:
	_goals = goals
	_picked = picked
	_refresh()


func _refresh() -> void:
	var selected: TreeItem = null
	var rows := _rows(get_root(), _goals.size())
	for index: int in rows.size():
		var row := rows[index]
		var goal: Dictionary = _goals[index]
		_write(row, 0, goal.name)
		_write(row, 1, "–" if goal.utility == null else Palette.figure(goal.utility))
		var standing: String = goal.standing
		var words := "cooling" if standing == "cooling_down" else standing.replace("_", " ")
		_write(row, 2, words, _TONES.get(standing, Palette.Tone.FAINT))
		_mark(row, Palette.Icon.DOT, Palette.series(self, index))
		for column: int in columns:
			row.set_tooltip_text(column, Palette.tip(goal.reason))
		if goal.name == _picked:
			selected = row
	_select_quietly(selected)
	_fit_columns()
