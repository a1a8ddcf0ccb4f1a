extends RefCounted
## The colours, fonts and theme that all demos share.

const INK := Color("241b2f")
const PANEL := Color("1c1626e6")
const BORDER := Color("4a3d5e")
const PAPER := Color("fff6e0")
const MUTED := Color("b3a7c4")
const GOLD := Color("ffc857")
const RED := Color("f2665c")
const GREEN := Color("7fd17a")
const BLUE := Color("5cb8f2")
const VIOLET := Color("b98cf5")


## Scales a demo to its window, whatever the settings of the project that it has been put in.
static func fit(demo: Node) -> void:
	var window := demo.get_window()
	if demo.get_parent() == window:
		window.content_scale_size = Vector2i(1280, 720)
		window.content_scale_mode = Window.CONTENT_SCALE_MODE_CANVAS_ITEMS


## The font of body text.
static func font() -> Font:
	return ThemeDB.fallback_font


## The font of headings. Keep the result: each call makes a new one.
static func bold_font() -> Font:
	var bold := FontVariation.new()
	bold.base_font = font()
	bold.variation_embolden = 0.6
	return bold


## A rounded box, with a border unless [param border] is clear.
static func box(fill: Color, border := Color.TRANSPARENT, radius := 8) -> StyleBoxFlat:
	var style := StyleBoxFlat.new()
	style.bg_color = fill
	style.border_color = border
	style.set_border_width_all(2 if border.a > 0.0 else 0)
	style.set_corner_radius_all(radius)
	style.content_margin_left = 12.0
	style.content_margin_right = 12.0
	style.content_margin_top = 5.0
	style.content_margin_bottom = 5.0
	return style


## A theme for labels, buttons and panels.
static func theme() -> Theme:
	var result := Theme.new()
	result.default_font_size = 15
	result.set_color("font_color", "Label", PAPER)
	result.set_stylebox("panel", "PanelContainer", box(PANEL, BORDER))
	result.set_stylebox("normal", "Button", box(BORDER.darkened(0.25), BORDER))
	result.set_stylebox("hover", "Button", box(BORDER, GOLD))
	result.set_stylebox("pressed", "Button", box(GOLD, GOLD))
	result.set_stylebox("disabled", "Button", box(INK, BORDER.darkened(0.3)))
	result.set_color("font_color", "Button", PAPER)
	result.set_color("font_hover_color", "Button", Color.WHITE)
	result.set_color("font_pressed_color", "Button", INK)
	result.set_color("font_hover_pressed_color", "Button", INK)
	return result


## Draws outlined text, centred on [param at], which is on its baseline.
static func draw_caption(
	canvas: CanvasItem, at: Vector2, text: String, size := 14, color := PAPER
) -> void:
	var start := (
		at - Vector2(font().get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, size).x / 2.0, 0.0)
	)
	canvas.draw_string_outline(
		font(), start, text, HORIZONTAL_ALIGNMENT_LEFT, -1, size, 6, Color(INK, color.a)
	)
	canvas.draw_string(font(), start, text, HORIZONTAL_ALIGNMENT_LEFT, -1, size, color)
