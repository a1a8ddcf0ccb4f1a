@tool
extends ItemList
## The list of completions under its parent's caret. It never takes the focus.

## A word has been chosen, and the list has closed.
signal picked(word: String)

const _MOST_ROWS := 8
const _MOST_ITEMS := 100
const _ICONS: Dictionary[String, StringName] = {
	"group": &"Groups",
	"function": &"MemberMethod",
	"script": &"Script",
	"built in": &"MemberConstant",
	"keyword": &"Keyword",
}


func _init() -> void:
	top_level = true
	focus_mode = FOCUS_NONE
	mouse_force_pass_scroll_events = false
	item_clicked.connect(_on_item_clicked)
	hide()


func _process(_delta: float) -> void:
	if visible:
		_follow_caret()


## Each option is a word and its kind. With none, the list closes.
func offer(options: Array) -> void:
	clear()
	for option: Array in options.slice(0, _MOST_ITEMS):
		var icon := get_theme_icon(_ICONS.get(option[1], &"MemberProperty"), &"EditorIcons")
		set_item_tooltip(add_item(option[0], icon), option[1])
	visible = item_count > 0
	if visible:
		_restyle()
		select(0)
		ensure_current_is_visible()
		_follow_caret()


## Returns whether the key was for the list.
func take_key(key: InputEventKey) -> bool:
	var current := get_selected_items()[0]
	match key.keycode:
		KEY_UP, KEY_DOWN:
			select(posmod(current + (1 if key.keycode == KEY_DOWN else -1), item_count))
			ensure_current_is_visible()
		KEY_ENTER, KEY_KP_ENTER, KEY_TAB:
			_pick(current)
		KEY_ESCAPE:
			hide()
		_:
			return false
	return true


func _on_item_clicked(index: int, _at: Vector2, button: int) -> void:
	if button == MOUSE_BUTTON_LEFT:
		_pick(index)


func _pick(index: int) -> void:
	hide()
	picked.emit(get_item_text(index))


## A list's own background may be clear.
func _restyle() -> void:
	var style := StyleBoxFlat.new()
	style.bg_color = get_theme_color(&"base_color", &"Editor")
	style.border_color = get_theme_color(&"accent_color", &"Editor")
	style.set_border_width_all(1)
	style.set_content_margin_all(3 * EditorInterface.get_editor_scale())
	add_theme_stylebox_override(&"panel", style)


func _follow_caret() -> void:
	var edit: TextEdit = get_parent()
	force_update_list_size()
	var rows := get_item_rect(mini(item_count, _MOST_ROWS) - 1).end.y
	size = Vector2(edit.size.x, rows + get_theme_stylebox(&"panel").content_margin_bottom * 2.0)
	var below := edit.global_position + Vector2(0.0, edit.size.y)
	if edit.get_total_visible_line_count() > 1:
		below.y = (
			edit.global_position.y + edit.get_caret_draw_pos().y + edit.get_line_height() * 0.3
		)
	if below.y + size.y > get_viewport_rect().size.y:
		below.y -= size.y + edit.get_line_height() * 1.5
	global_position = below
