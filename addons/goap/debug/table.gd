@tool
extends Tree
## The base of the views that are trees. It shows text as it is, and follows the theme.

const Palette := preload("palette.gd")

var _revealed: TreeItem = null


func _init() -> void:
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	hide_root = true
	select_mode = SELECT_ROW
	scroll_horizontal_enabled = false
	size_flags_horizontal = SIZE_EXPAND_FILL
	size_flags_vertical = SIZE_EXPAND_FILL
	add_theme_constant_override(&"draw_guides", 0)
	create_item()
	theme_changed.connect(_refresh, CONNECT_DEFERRED)


## Shows the view's data again.
func _refresh() -> void:
	pass


## Gives [param parent] this many children. Rows are kept, so that scrolling and clicks survive.
func _rows(parent: TreeItem, count: int) -> Array[TreeItem]:
	var rows := parent.get_children()
	while rows.size() > count:
		rows.pop_back().free()
	while rows.size() < count:
		rows.append(create_item(parent))
	return rows


func _write(row: TreeItem, column: int, text: String, tone := Palette.Tone.PLAIN) -> void:
	row.set_text(column, text)
	row.set_tooltip_text(column, Palette.tip(text))
	row.set_custom_color(column, Palette.color(self, tone))


func _mark(row: TreeItem, shape: Palette.Icon, color: Color) -> void:
	row.set_icon(0, Palette.icon(self, shape))
	row.set_icon_modulate(0, color)


## Selects a row, or with [code]null[/code] none, and emits no signal.
func _select_quietly(row: TreeItem) -> void:
	if row == get_selected():
		return
	set_block_signals(true)
	deselect_all()
	if row != null:
		row.select(0)
	set_block_signals(false)


## Scrolls to a row. Rows that wrap have their height only once they have been drawn.
func _reveal(row: TreeItem) -> void:
	_revealed = row
	if not draw.is_connected(_scroll_to_revealed):
		draw.connect(_scroll_to_revealed, CONNECT_ONE_SHOT | CONNECT_DEFERRED)
	queue_redraw()


## Scrolling draws more rows, which may push the row out of sight again.
func _scroll_to_revealed() -> void:
	if not is_instance_valid(_revealed):
		return
	var before := get_scroll()
	scroll_to_item(_revealed)
	if get_scroll() != before:
		_reveal(_revealed)
