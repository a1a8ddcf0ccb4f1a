@tool
extends HBoxContainer
## Steps and slides through a feed's decisions, and back to the present.

## A decision has been picked, or with -1 the present.
signal decision_picked(number: int)

const Feed := preload("feed.gd")
const Palette := preload("palette.gd")

var _feed: Feed
var _numbers := PackedInt64Array()
var _cursor := -1
var _back := Button.new()
var _slider := HSlider.new()
var _forth := Button.new()
var _live := Button.new()


func _init(feed: Feed) -> void:
	_feed = feed
	size_flags_horizontal = SIZE_EXPAND_FILL
	_back.tooltip_text = "The decision before"
	_forth.tooltip_text = "The decision after"
	_live.tooltip_text = "Show the agent as it is now, or was last seen."
	_live.toggle_mode = true
	_slider.size_flags_horizontal = SIZE_EXPAND_FILL
	_slider.size_flags_vertical = SIZE_SHRINK_CENTER
	for part: Control in [_back, _slider, _forth, _live]:
		part.focus_mode = FOCUS_ACCESSIBILITY
		add_child(part)
	_back.pressed.connect(func() -> void: _pick(_place() - 1))
	_forth.pressed.connect(func() -> void: _pick(_place() + 1))
	_live.pressed.connect(func() -> void: _pick(_numbers.size() - int(_cursor < 0)))
	_slider.value_changed.connect(func(value: float) -> void: _pick(int(value)))
	theme_changed.connect(_follow_theme)


## [param cursor] is the number of the shown decision, or -1 for the present.
func show_cursor(cursor: int) -> void:
	_cursor = cursor
	_numbers.clear()
	for heading: Dictionary in _feed.headings:
		if heading.is_decision:
			_numbers.append(heading.number)
	_slider.set_block_signals(true)
	_slider.max_value = maxi(_numbers.size(), 1)
	_slider.value = _slider.max_value if cursor < 0 else float(_place())
	_slider.set_block_signals(false)
	_slider.editable = not _numbers.is_empty()
	_back.disabled = _place() == 0
	_forth.disabled = cursor < 0
	_live.disabled = _feed.present.is_empty()
	_live.text = "Live" if _feed.agent != "" or _live.disabled else "End"
	_live.set_pressed_no_signal(cursor < 0)


## The number of the decision before this one, or with -1 of the last. It is -1 if there is none.
func number_before(number: int) -> int:
	var place := _numbers.size() if number < 0 else _numbers.bsearch(number)
	return _numbers[place - 1] if place > 0 else -1


## The cursor's place among the decisions. The present comes after the last.
func _place() -> int:
	return _numbers.size() if _cursor < 0 else _numbers.bsearch(_cursor)


func _pick(place: int) -> void:
	decision_picked.emit(_numbers[place] if place >= 0 and place < _numbers.size() else -1)


func _follow_theme() -> void:
	_slider.custom_minimum_size.x = 48 * Palette.scale_of(self)
	_back.icon = Palette.icon(self, Palette.Icon.BACK)
	_forth.icon = Palette.icon(self, Palette.Icon.PLAY)
	var plain := Palette.color(self, Palette.Tone.PLAIN)
	for button: Button in [_back, _forth]:
		for state: String in ["normal", "hover", "pressed", "disabled"]:
			var color := Color(plain, 0.3) if state == "disabled" else plain
			button.add_theme_color_override("icon_%s_color" % state, color)
