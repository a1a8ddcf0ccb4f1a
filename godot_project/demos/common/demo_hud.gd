class_name DemoHud
extends CanvasLayer
## A demo's frame: its title and status along the top, its help and buttons along the bottom.
##
## It also brings the addon's [GoapOverlay], on F3.

## The height of each of the two bars, in pixels. The game has the space between them.
const BAR_HEIGHT := 46.0
## A demo that is exported alone has no menu.
const MENU := "res://demos/menu/menu.tscn"

## The demo's name.
@export var title := "":
	set(value):
		title = value
		_title.text = value

## One line that says what the player can do.
@export var help := "":
	set(value):
		help = value
		_help.text = value

## A line of live figures.
var status := "":
	set(value):
		status = value
		_status.text = value

var _title := Label.new()
var _status := Label.new()
var _help := Label.new()
var _root := Control.new()
var _controls: HBoxContainer


func _init() -> void:
	layer = 10
	process_mode = Node.PROCESS_MODE_ALWAYS
	_root.theme = DemoLook.theme()
	_root.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_root.set_anchors_preset(Control.PRESET_FULL_RECT)
	add_child(_root)
	add_child(GoapOverlay.new())

	_title.add_theme_font_override("font", DemoLook.bold_font())
	_title.add_theme_font_size_override("font_size", 22)
	_title.add_theme_color_override("font_color", DemoLook.GOLD)
	var hint := Label.new()
	hint.text = "   F3 inspects an agent"
	hint.add_theme_color_override("font_color", DemoLook.MUTED)
	var top := _add_bar(Control.PRESET_TOP_WIDE, hint)
	top.add_child(_title)
	top.move_child(_title, 0)
	top.add_child(_status)

	_help.add_theme_color_override("font_color", DemoLook.MUTED)
	_help.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_controls = _add_bar(Control.PRESET_BOTTOM_WIDE, _help)


func _ready() -> void:
	if ResourceLoader.exists(MENU):
		var back := add_button("Menu", get_tree().change_scene_to_file.bind(MENU), KEY_ESCAPE)
		back.reparent(_status.get_parent())


## Adds a button to the bottom bar. It can also be pressed with [param key], which it then names.
func add_button(text: String, on_pressed: Callable, key := KEY_NONE) -> Button:
	var button := Button.new()
	button.text = text
	button.focus_mode = Control.FOCUS_NONE
	button.pressed.connect(on_pressed)
	if key != KEY_NONE:
		var event := InputEventKey.new()
		event.keycode = key
		button.shortcut = Shortcut.new()
		button.shortcut.events = [event]
		button.shortcut_in_tooltip = false
		button.text += "  [%s]" % OS.get_keycode_string(key)
	add_control(button)
	return button


## Adds any other control, such as a slider, to the bottom bar.
func add_control(control: Control) -> void:
	control.size_flags_vertical = Control.SIZE_SHRINK_CENTER
	_controls.add_child(control)


func _add_bar(edge: Control.LayoutPreset, label: Label) -> HBoxContainer:
	var bar := PanelContainer.new()
	bar.add_theme_stylebox_override("panel", DemoLook.box(DemoLook.PANEL, Color.TRANSPARENT, 0))
	bar.custom_minimum_size.y = BAR_HEIGHT
	bar.set_anchors_preset(edge)
	if edge == Control.PRESET_BOTTOM_WIDE:
		bar.grow_vertical = Control.GROW_DIRECTION_BEGIN
	_root.add_child(bar)
	var row := HBoxContainer.new()
	row.add_theme_constant_override("separation", 8)
	bar.add_child(row)
	label.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	row.add_child(label)
	return row
