extends Button
## One demo in the menu: its picture, its title and a sentence.

const DemoHud := preload("../common/demo_hud.gd")
const DemoLook := preload("../common/demo_look.gd")

const PICTURE_HEIGHT := 164.0
const MARGIN := 8.0

## The name of the demo's folder, of its scene, and of its picture in `thumbnails`.
@export var demo := ""
## What the demo is called.
@export var title := ""
## What it shows.
@export var sentence := ""


func _ready() -> void:
	accessibility_name = title
	mouse_default_cursor_shape = Control.CURSOR_POINTING_HAND
	mouse_entered.connect(grab_focus)
	add_theme_stylebox_override("pressed", DemoLook.box(DemoLook.BORDER, DemoLook.GOLD))
	add_theme_stylebox_override("focus", DemoLook.box(Color.TRANSPARENT, DemoLook.GOLD))

	var column := VBoxContainer.new()
	column.mouse_filter = Control.MOUSE_FILTER_IGNORE
	column.add_theme_constant_override("separation", 2)
	add_child(column)
	column.set_anchors_and_offsets_preset(PRESET_FULL_RECT, PRESET_MODE_MINSIZE, int(MARGIN))
	column.add_child(_make_picture())

	var heading := Label.new()
	heading.text = title
	heading.add_theme_font_override("font", DemoLook.bold_font())
	heading.add_theme_font_size_override("font_size", 19)
	heading.add_theme_color_override("font_color", DemoLook.GOLD)
	column.add_child(heading)

	var words := Label.new()
	words.text = sentence
	words.autowrap_mode = TextServer.AUTOWRAP_WORD
	words.add_theme_constant_override("line_spacing", -1)
	column.add_child(words)


## Makes the demo's scene. One that stands alone is given a HUD, which holds the way back.
func instantiate() -> Node:
	var scene: PackedScene = load("res://demos/%s/%s.tscn" % [demo, demo])
	var root := scene.instantiate()
	if root.find_children("", "DemoHud").is_empty():
		var hud := DemoHud.new()
		hud.title = title
		hud.help = sentence
		root.add_child(hud)
	return root


func _make_picture() -> TextureRect:
	var picture := TextureRect.new()
	picture.texture = load("res://demos/menu/thumbnails/%s.webp" % demo)
	picture.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	picture.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_COVERED
	picture.custom_minimum_size.y = PICTURE_HEIGHT
	picture.mouse_filter = Control.MOUSE_FILTER_IGNORE
	return picture
