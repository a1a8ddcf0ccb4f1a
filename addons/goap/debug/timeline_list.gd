@tool
extends "column_table.gd"
## Lists an agent's decisions with their triggers, and what happened between them.

## A decision has been clicked.
signal decision_picked(number: int)

## The most rows. A tree slows down as it grows, and the slider reaches the rest.
const _MOST_ROWS := 100

var _headings: Array[Dictionary] = []
var _cursor := -1
var _shown := []


func _init() -> void:
	super(2)
	hide_folding = true
	set_column_expand(0, false)
	item_selected.connect(
		func() -> void: decision_picked.emit.call_deferred(get_selected().get_metadata(0))
	)
	visibility_changed.connect(_refresh)


## Each heading is a Dictionary: [code]number[/code], [code]time[/code], [code]title[/code],
## [code]trigger[/code], [code]is_trouble[/code] and [code]is_decision[/code]. The numbers run on
## without a gap. [param cursor] is that of the selected decision, or -1.
func show_headings(headings: Array[Dictionary], cursor: int) -> void:
	_headings = headings
	_cursor = cursor
	if _shown != _signature():
		_refresh()


func _signature() -> Array:
	return [] if _headings.is_empty() else [_headings.back(), _cursor]


## The newest is on top, where it needs no scrolling.
func _refresh() -> void:
	if not is_visible_in_tree():
		return
	var has_cursor_moved: bool = _shown.is_empty() or _shown[1] != _cursor
	_shown = _signature()
	var end := _headings.size()
	if _cursor >= 0 and end > 0:
		end = clampi(_cursor - int(_headings[0].number) + (_MOST_ROWS >> 1), 0, end)
	var rows := _rows(get_root(), mini(end, _MOST_ROWS))
	var selected: TreeItem = null
	for index: int in rows.size():
		var heading := _headings[end - 1 - index]
		_fill(rows[index], heading)
		if heading.number == _cursor:
			selected = rows[index]
	_select_quietly(selected)
	_fit_columns()
	if selected != null and has_cursor_moved:
		_reveal(selected)


func _fill(row: TreeItem, heading: Dictionary) -> void:
	var tone := Palette.Tone.PLAIN if heading.is_decision else Palette.Tone.FAINT
	_write(row, 0, "%.1f" % heading.time, Palette.Tone.FAINT)
	_write(row, 1, heading.title, Palette.Tone.BAD if heading.is_trouble else tone)
	if heading.trigger != "":
		row.set_tooltip_text(1, Palette.tip("%s. Trigger: %s" % [heading.title, heading.trigger]))
	row.set_autowrap_mode(1, TextServer.AUTOWRAP_WORD_SMART)
	row.set_metadata(0, heading.number)
	row.set_selectable(0, heading.is_decision)
	row.set_selectable(1, heading.is_decision)
