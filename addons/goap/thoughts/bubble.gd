extends Node2D
## Draws the bubble of a [GoapThoughts]. Its origin is the tip of the tail.

const TAIL := 12.0
const _PADDING := Vector2(9.0, 4.0)
const _INDENT := 12.0
const _PAPER := Color("fff6e0")
const _INK := Color("241b2f")

## Its owner puts this on a lower layer, so that tails pass behind every bubble.
var tail := Node2D.new()
var size := Vector2.ZERO
## How far it is from its usual place above the tail.
var shift := Vector2.ZERO:
	set(value):
		if not value.is_equal_approx(shift):
			shift = value
			_lay_out()

var _accent := Color.BLACK
var _shown := []
var _labels: Array[Label] = []
var _bold := FontVariation.new()


func _init() -> void:
	_bold.variation_embolden = 0.6
	tail.draw.connect(_draw_tail)


## The first line is the heading, and the second the running step.
func say(lines: PackedStringArray, accent: Color, font_size: int) -> void:
	if [lines, accent, font_size] == _shown:
		return
	_shown = [lines, accent, font_size]
	_accent = accent
	while _labels.size() > lines.size():
		_labels.pop_back().free()
	while _labels.size() < lines.size():
		_labels.append(Label.new())
		_labels[-1].auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
		add_child(_labels[-1])
	size = Vector2.ZERO
	for index in lines.size():
		var label := _labels[index]
		var inks := [accent.darkened(0.45), _INK, _INK.lerp(_PAPER, 0.35)]
		label.text = lines[index]
		label.label_settings = LabelSettings.new()
		label.label_settings.font = null if index > 0 else _bold
		label.label_settings.font_size = maxi(font_size, 1) + int(index == 0)
		label.label_settings.font_color = inks[mini(index, 2)]
		label.reset_size()
		size.x = maxf(size.x, label.size.x + (_INDENT if index > 0 else 0.0))
		size.y += label.size.y - 1.0
	size += _PADDING * 2.0
	_lay_out()


func _get_body() -> Rect2:
	return Rect2((shift - Vector2(size.x / 2.0, size.y + TAIL)).round(), size)


func _lay_out() -> void:
	var pen := _get_body().position + _PADDING
	for label in _labels:
		label.position = pen + Vector2(0.0 if label == _labels[0] else _INDENT, 0.0)
		pen.y += label.size.y - 1.0
	queue_redraw()
	tail.queue_redraw()


func _draw() -> void:
	var style := StyleBoxFlat.new()
	style.bg_color = _PAPER
	style.border_color = _accent
	style.set_border_width_all(2)
	style.set_corner_radius_all(10)
	style.shadow_size = 4
	style.shadow_color = Color(0.0, 0.0, 0.0, 0.25)
	style.shadow_offset = Vector2(0.0, 2.0)
	draw_style_box(style, _get_body())
	for index in range(1, _labels.size()):
		var label := _labels[index]
		var dot := label.position + Vector2(4.0 - _INDENT, label.size.y / 2.0)
		if index == 1:
			draw_circle(dot, 3.5, _accent.darkened(0.2), true, -1.0, true)
		else:
			draw_circle(dot, 2.5, label.label_settings.font_color, false, 1.0, true)


func _draw_tail() -> void:
	var body := _get_body().grow_individual(-12.0, 0.0, -12.0, 0.0)
	var root := Vector2.ZERO.clamp(body.position, body.end)
	var puffs := maxi(roundi(root.length() / 12.0), 2)
	for index in puffs:
		var share := float(index) / puffs
		tail.draw_circle(root * share, 3.0 + share * 2.5, _accent, true, -1.0, true)
		tail.draw_circle(root * share, 1.5 + share * 2.5, _PAPER, true, -1.0, true)
