extends CanvasLayer
## A demo's frame: its title and status along the top, its help and buttons along the bottom.
##
## It also brings the addon's [GoapOverlay], on F3.

const DemoLook := preload("demo_look.gd")

## The height of each of the two bars, in pixels. The game has the space between them.
const BAR_HEIGHT := 46.0
const MARGIN := 12.0
const GAP := 8.0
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
var _hint := Label.new()
var _help := Label.new()
var _root := Control.new()
var _top: Control
var _bottom: Control


func _init() -> void:
	layer = 10
	process_mode = Node.PROCESS_MODE_ALWAYS
	_root.theme = DemoLook.theme()
	_root.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_root.set_anchors_preset(Control.PRESET_FULL_RECT)
	add_child(_root)
	# An export template may lack what the overlay needs.
	if ClassDB.class_exists(&"Node3D") and ClassDB.class_exists(&"Tree"):
		var overlay: Node = load("res://addons/goap/debug/goap_overlay.gd").new()
		# A key that is set works in a release export too.
		overlay.toggle_key = KEY_F3
		add_child(overlay)
		_hint.text = "   F3 inspects an agent"

	_title.add_theme_font_override("font", DemoLook.bold_font())
	_title.add_theme_font_size_override("font_size", 22)
	_title.add_theme_color_override("font_color", DemoLook.GOLD)
	_top = _add_bar(Control.PRESET_TOP_WIDE, [_title, _hint, _status])
	_bottom = _add_bar(Control.PRESET_BOTTOM_WIDE, [_help])
	for filler: Label in [_hint, _help]:
		filler.add_theme_color_override("font_color", DemoLook.MUTED)
		filler.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS


func _ready() -> void:
	DemoLook.fit(get_parent())
	if ResourceLoader.exists(MENU):
		var back := add_button("Menu", get_tree().change_scene_to_file.bind(MENU), KEY_ESCAPE)
		back.reparent(_top)


func _process(_delta: float) -> void:
	_arrange(_top, _hint)
	_arrange(_bottom, _help)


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
	_bottom.add_child(control)


func _add_bar(edge: Control.LayoutPreset, labels: Array[Label]) -> Control:
	var bar := ColorRect.new()
	bar.color = DemoLook.PANEL
	bar.set_anchors_preset(edge)
	if edge == Control.PRESET_TOP_WIDE:
		bar.offset_bottom = BAR_HEIGHT
	else:
		bar.offset_top = -BAR_HEIGHT
	_root.add_child(bar)
	for label in labels:
		bar.add_child(label)
	return bar


## Sets a bar's controls in a row, with the spare width going to [param filler]. No container does
## it, because Debian's release template of Godot 4.6 logs errors whenever one is freed.
func _arrange(bar: Control, filler: Control) -> void:
	var spare := bar.size.x - MARGIN * 2.0 + GAP
	for control: Control in bar.get_children():
		spare -= control.get_combined_minimum_size().x + GAP
	var x := MARGIN
	for control: Control in bar.get_children():
		var extra := Vector2(spare if control == filler else 0.0, 0.0)
		control.size = control.get_combined_minimum_size() + extra
		control.position = Vector2(x, floorf((BAR_HEIGHT - control.size.y) / 2.0))
		x += control.size.x + GAP
