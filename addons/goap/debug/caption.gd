@tool
extends Label
## A few lines of text. What does not fit ends in an ellipsis, and the tooltip has it all.

const Palette := preload("palette.gd")


func _init() -> void:
	autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	vertical_alignment = VERTICAL_ALIGNMENT_CENTER
	mouse_filter = MOUSE_FILTER_PASS
	max_lines_visible = 3
	# The signal comes before the label has broken its lines anew.
	resized.connect(_fit, CONNECT_DEFERRED)
	theme_changed.connect(_fit, CONNECT_DEFERRED)


## Shows a text, or with an empty one hides.
func say(words: String) -> void:
	text = words
	tooltip_text = Palette.tip(words)
	visible = words != ""
	_fit()


## Keeps to as many lines as fit a height, from one to three.
func limit_height(height: float) -> void:
	max_lines_visible = clampi(int(height / _get_pitch()), 1, 3)
	_fit()


## A label that both wraps and trims asks for no height.
func _fit() -> void:
	var lines := clampi(get_line_count(), 1, max_lines_visible)
	var margins := get_theme_stylebox(&"normal").get_minimum_size().y
	custom_minimum_size.y = lines * _get_pitch() + margins


func _get_pitch() -> float:
	return get_line_height() + get_theme_constant(&"line_spacing")
