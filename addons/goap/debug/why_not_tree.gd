@tool
extends "table.gd"
## Shows why a goal has no plan: the goal, its conditions, the actions that could meet each, their
## conditions, and so on. The lines where the cause lies are red.

## The width that the deepest line would keep, at a text size of 14.
const _LEAST_TEXT := 240.0

var _causes: Array = []


func _init() -> void:
	super()
	set_column_clip_content(0, true)
	resized.connect(_fit_indent)


## Each cause is a Dictionary, and comes before those beneath it: [code]depth[/code] (0 for the
## goal), [code]kind[/code] ("goal", "condition" or "action"), [code]label[/code], [code]note[/code]
## (what is wrong there, or empty) and [code]blocked[/code]. One with [code]is_excused[/code] is
## never red.
func show_causes(causes: Array) -> void:
	if causes != _causes:
		_causes = causes
		_refresh()


func _refresh() -> void:
	_rows(get_root(), 0)
	var ancestors: Array[TreeItem] = [get_root()]
	var first_culprit: TreeItem = null
	for index: int in _causes.size():
		var cause: Dictionary = _causes[index]
		ancestors.resize(clampi(int(cause.depth) + 1, 1, ancestors.size()))
		var row := create_item(ancestors.back())
		ancestors.append(row)
		var is_leaf: bool = index + 1 == _causes.size() or _causes[index + 1].depth <= cause.depth
		var is_culprit: bool = cause.blocked and (is_leaf or cause.note != "")
		_fill(row, cause, is_culprit)
		if is_culprit and first_culprit == null:
			first_culprit = row
	_fit_indent()
	if first_culprit != null:
		_reveal(first_culprit)


func _fill(row: TreeItem, cause: Dictionary, is_culprit: bool) -> void:
	var text: String = ("needs %s" if cause.kind == "condition" else "%s") % cause.label
	if cause.note != "":
		text += ": " + cause.note
	var blame := Palette.Tone.ACCENT if cause.has("is_excused") else Palette.Tone.BAD
	var tone := Palette.Tone.PLAIN if cause.blocked else Palette.Tone.FAINT
	_write(row, 0, text, blame if is_culprit else tone)
	row.set_autowrap_mode(0, TextServer.AUTOWRAP_WORD_SMART)
	if not cause.blocked:
		_mark(row, Palette.Icon.CHECK, Palette.color(self, Palette.Tone.GOOD))
	elif cause.kind == "condition" or is_culprit:
		var icon := Palette.Icon.CROSS if blame == Palette.Tone.BAD else Palette.Icon.DOT
		_mark(row, icon, Palette.color(self, blame))
	else:
		_mark(row, Palette.Icon.PLAY, Palette.color(self, Palette.Tone.FAINT))


## A long chain of actions would otherwise push its cause out of sight.
func _fit_indent() -> void:
	var depth := 1.0
	for cause: Dictionary in _causes:
		depth = maxf(depth, cause.depth)
	var unit := Palette.scale_of(self)
	var room := clampf(size.x - _LEAST_TEXT * unit, size.x * 0.15, size.x * 0.45)
	var indent := clampi(int(room / depth), 1, int(16 * unit))
	if indent != get_theme_constant(&"item_margin"):
		add_theme_constant_override(&"item_margin", indent)
		add_theme_constant_override(&"draw_relationship_lines", int(indent > 8))
		hide_folding = indent <= 8
