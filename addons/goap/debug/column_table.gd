@tool
extends "table.gd"
## The base of the views with several columns. It sizes them to their text, the first before others.
##
## A column only grows until [method forget_widths], so that changing values do not shake the table.
## The table takes the width that it is given and demands none, since that would push docks aside.

## The text has come to need another width.
signal needs_changed

const Widths := preload("widths.gd")

## What a later column keeps however long the first is, at a text size of 14.
var _least_column := 54.0
## The width at which each column shows all of its text.
var _needs: Array[float] = []
## The widths of the texts on show.
var _text_widths: Dictionary[String, float] = {}
var _bar: VScrollBar


func _init(column_count: int) -> void:
	super()
	columns = column_count
	_needs.resize(columns)
	# Without this a tree demands its columns' widths. They always fit, so no bar appears.
	scroll_horizontal_enabled = true
	add_theme_constant_override(&"h_separation", 2)
	for column: int in columns:
		set_column_clip_content(column, true)
	_bar = find_children("", "VScrollBar", false, false)[0]
	_bar.visibility_changed.connect(_fit_columns, CONNECT_DEFERRED)
	resized.connect(_fit_columns)
	theme_changed.connect(forget_widths)


## Lets the columns shrink to the text that is shown next.
func forget_widths() -> void:
	_needs.fill(0.0)
	_text_widths.clear()


## The table's width at which the first column is whole.
func get_least_width() -> float:
	return Widths.sum(_get_least_columns()) + _get_frame_width()


## The table's width at which every column is whole.
func get_wanted_width() -> float:
	return Widths.sum(_needs) + _get_frame_width()


func _get_least_columns() -> Array[float]:
	var least: Array[float] = _needs.duplicate()
	for column: int in range(1, columns):
		least[column] = minf(least[column], _least_column * Palette.scale_of(self))
	return least


func _get_frame_width() -> float:
	var margins := get_theme_stylebox(&"panel").get_minimum_size().x
	return margins + (_bar.get_combined_minimum_size().x if _bar.visible else 0.0)


## Call it once the rows are written.
func _fit_columns() -> void:
	if not is_inside_tree():
		return
	var before: Array[float] = _needs.duplicate()
	var cells := _measure_cells()
	for row: TreeItem in cells:
		for column: int in columns:
			if not row.get_expand_right(column):
				_needs[column] = maxf(_needs[column], cells[row][column])
	var room := maxf(size.x - _get_frame_width(), 0.0)
	var least := _get_least_columns()
	least[0] = minf(least[0], maxf(room - Widths.sum(least.slice(1)), room / 2.0))
	var widths := Widths.share(room, least, _needs)
	for column: int in columns:
		set_column_custom_minimum_width(column, int(widths[column]))
	for row: TreeItem in cells:
		for column: int in columns:
			var width := room if row.get_expand_right(column) else float(get_column_width(column))
			row.set_text_overrun_behavior(column, Palette.trimming(cells[row][column], width))
	if _needs != before:
		needs_changed.emit()


## For each row, the width that each cell needs. One that wraps needs none.
func _measure_cells() -> Dictionary[TreeItem, PackedFloat32Array]:
	var font := get_theme_font(&"font")
	var font_size := get_theme_font_size(&"font_size")
	var gap := get_theme_constant(&"h_separation")
	var icon_gap := maxi(get_theme_constant(&"icon_h_separation"), gap)
	var indent := gap if hide_folding else get_theme_constant(&"item_margin")
	var padding := get_theme_constant(&"inner_item_margin_left")
	padding += get_theme_constant(&"inner_item_margin_right")
	# Keeps a column's text off the next one's, in a theme whose cells have no padding.
	padding = maxi(padding + 1, roundi(8 * Palette.scale_of(self)))
	var known := _text_widths
	_text_widths = {}
	var cells: Dictionary[TreeItem, PackedFloat32Array] = {}
	var row := get_root().get_next_in_tree()
	while row != null:
		var widths := PackedFloat32Array()
		for column: int in columns:
			var text := row.get_text(column)
			if row.get_autowrap_mode(column) != TextServer.AUTOWRAP_OFF:
				text = ""
			if text not in known:
				known[text] = font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x
			_text_widths[text] = known[text]
			widths.append(ceilf(known[text]) + padding + (gap if column > 0 else indent))
		if row.get_parent() != get_root():
			widths[0] += indent
		if row.get_icon(0) != null:
			widths[0] += row.get_icon(0).get_width() + icon_gap
		cells[row] = widths
		row = row.get_next_in_tree()
	return cells
