@tool
extends TextEdit
## A field that grows with its expressions, colours them, completes names and underlines faults.

const FaultList := preload("fault_list.gd")
const Suggestions := preload("suggestions.gd")

const _KEYWORDS: Array[String] = ["and", "or", "not", "if", "else", "true", "false", "null"]
const _BUILT_IN: Array[String] = [
	"actor", "world", "target", "here", "speed", "distance", "delta", "it"
]

## Whether it holds a name and no expression. Then all names are suggested while it is empty.
var is_name := false:
	set(value):
		if value != is_name:
			is_name = value
			_restyle()

var _is_list: bool
var _complete: Callable
var _suggestions := Suggestions.new()
var _typed := 0
var _faults: Array[Dictionary] = []
var _is_typing := false
var _word := RegEx.create_from_string(r"(*UCP)\G(\w+|.)")


## [param complete] takes the line up to the caret. It returns the [code]options[/code], each a text
## and a kind, and how many characters of them have been [code]typed[/code].
func _init(is_list: bool, complete: Callable) -> void:
	_is_list = is_list
	_complete = complete
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	wrap_mode = LINE_WRAPPING_BOUNDARY
	scroll_fit_content_height = true
	tab_input_mode = false
	caret_multiple = false
	if is_list:
		add_gutter()
		set_gutter_type(0, GUTTER_TYPE_CUSTOM)
		set_gutter_custom_draw(0, _draw_number)
	add_child(_suggestions)
	_suggestions.picked.connect(_accept)
	text_changed.connect(_on_text_changed)
	focus_entered.connect(_on_focus_entered, CONNECT_DEFERRED)
	focus_exited.connect(_suggestions.hide)


func _ready() -> void:
	_restyle()


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.is_pressed() and not text.is_empty():
		_suggestions.hide()
	if event is not InputEventKey or not event.is_pressed() or not editable:
		return
	var key: InputEventKey = event
	var is_enter := key.keycode in [KEY_ENTER, KEY_KP_ENTER]
	if _suggestions.visible and _suggestions.take_key(key):
		accept_event()
	elif key.is_action(&"ui_text_completion_query", true):
		_suggest(true)
		accept_event()
	elif is_enter and not _is_list:
		release_focus()
		accept_event()
	elif key.keycode not in [KEY_SHIFT, KEY_CTRL, KEY_ALT, KEY_META]:
		_is_typing = key.unicode >= 32 or (key.keycode == KEY_BACKSPACE and _suggestions.visible)
		_suggestions.visible = _suggestions.visible and _is_typing


func _draw() -> void:
	for fault: Dictionary in _faults:
		if fault.index >= get_line_count():
			continue
		var line := get_line(fault.index)
		var first := clampi(fault.column - 1, 0, maxi(line.length() - 1, 0))
		var word := _word.search(line, first)
		var end := line.length() if fault.column == 0 or word == null else word.get_end()
		for column: int in range(first, end):
			# The engine gives the character before a column.
			var cell := Rect2(get_rect_at_line_column(fault.index, column + 1))
			if cell.position.x >= 0.0:
				var left := Vector2(cell.position.x, cell.end.y - 2.0)
				draw_line(left, left + Vector2(cell.size.x, 0.0), FaultList.get_color(fault), 2.0)


## Each fault has the [code]index[/code] of its line, a [code]column[/code] (from 1, or 0 for the
## whole line) and [code]is_error[/code].
func mark_faults(faults: Array[Dictionary]) -> void:
	_faults = faults
	queue_redraw()


func _restyle() -> void:
	var settings := EditorInterface.get_editor_settings()
	var color := func(kind: String) -> Color:
		return settings.get_setting("text_editor/theme/highlighting/%s_color" % kind)
	var colors := CodeHighlighter.new()
	colors.number_color = color.call("number")
	colors.symbol_color = color.call("symbol")
	colors.function_color = color.call("function")
	colors.member_variable_color = color.call("member_variable")
	for word: String in _KEYWORDS + _BUILT_IN:
		colors.add_keyword_color(word, color.call("keyword" if word in _KEYWORDS else "base_type"))
	for quote: String in ['"', "'"]:
		colors.add_color_region(quote, quote, color.call("string"))
	syntax_highlighter = null if is_name else colors
	if _is_list:
		set_gutter_width(0, roundi(18 * EditorInterface.get_editor_scale()))


## Lines count from 0, as they do in messages.
func _draw_number(line: int, _gutter: int, area: Rect2) -> void:
	var font := get_theme_font(&"font")
	var font_size := roundi(get_theme_font_size(&"font_size") * 0.8)
	var base := (area.size.y + font.get_ascent(font_size) - font.get_descent(font_size)) / 2.0
	var color := get_theme_color(&"font_placeholder_color")
	var corner := area.position + Vector2(0.0, base)
	font.draw_string(get_canvas_item(), corner, str(line), 0, -1, font_size, color)


func _on_focus_entered() -> void:
	if is_name and text.is_empty() and has_focus() and editable:
		_suggest(true)


func _on_text_changed() -> void:
	if _is_typing:
		_is_typing = false
		_suggest(is_name)


## Unless it is [param asked] to, it waits for a letter or a dot. A whole word gets no list.
func _suggest(asked: bool) -> void:
	var before := get_line(get_caret_line()).left(get_caret_column())
	var answer: Dictionary = _complete.call(before)
	var options: Array = answer.options
	_typed = int(answer.typed)
	var is_whole: bool = not options.is_empty() and options[0][0] == before.right(_typed)
	var is_begun := _typed > 0 or before.right(1) in [".", '"', "'"]
	_suggestions.offer(options if not is_whole and (asked or is_begun) else [])


func _accept(word: String) -> void:
	var line := get_caret_line()
	var start := maxi(get_caret_column() - _typed, 0)
	begin_complex_operation()
	select(line, start, line, get_line(line).length() if is_name else get_caret_column())
	insert_text_at_caret(word)
	end_complex_operation()
	if word.ends_with("."):
		_suggest(true)
