@tool
extends Control
## Draws the goals' utilities over time, with a tick for each decision. Dragging scrubs.

## The pointer has picked the decision nearest to it.
signal decision_picked(number: int)

const Feed := preload("feed.gd")
const Palette := preload("palette.gd")

## The least and the most seconds across.
const _LEAST_SPAN := 5.0
const _MOST_SPAN := 60.0

var _feed: Feed
var _goals: Array = []
var _cursor_time := NAN
var _from := 0.0
var _to := _LEAST_SPAN


func _init(feed: Feed) -> void:
	_feed = feed
	clip_contents = true
	mouse_default_cursor_shape = CURSOR_HSIZE
	tooltip_text = "Utilities over time. Each tick is a decision: drag to scrub through them."
	theme_changed.connect(update_minimum_size)


## [param goals] give the lines their colours. [param cursor_time] is NAN for the present.
func show_time(goals: Array, cursor_time: float) -> void:
	_goals = goals
	_cursor_time = cursor_time
	var now: float = _feed.present.get("time", 0.0)
	var start: float = now if _feed.headings.is_empty() else _feed.headings[0].time
	# While the cursor is in sight the chart holds still, or it would slide under the pointer.
	if is_nan(cursor_time) or cursor_time < _from or cursor_time > _to:
		var end := now if is_nan(cursor_time) else minf(now, cursor_time + _MOST_SPAN / 2.0)
		_from = maxf(start, end - _MOST_SPAN)
		_to = maxf(end, _from + _LEAST_SPAN)
	queue_redraw()


func _get_minimum_size() -> Vector2:
	return Vector2(0.0, 64.0 * Palette.scale_of(self))


func _gui_input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	if mouse == null or not mouse.button_mask & MOUSE_BUTTON_MASK_LEFT:
		return
	var nearest := -1
	var least := INF
	for heading: Dictionary in _feed.headings:
		var distance := absf(_x_of(heading.time) - mouse.position.x)
		if heading.is_decision and distance <= least:
			nearest = heading.number
			least = distance
	if nearest >= 0:
		decision_picked.emit(nearest)
	accept_event()


func _plot() -> Rect2:
	var unit := Palette.scale_of(self)
	return Rect2(Vector2.ZERO, size).grow_individual(-38 * unit, -7 * unit, -8 * unit, -20 * unit)


func _x_of(time: float) -> float:
	return remap(time, _from, _to, _plot().position.x, _plot().end.x)


func _draw() -> void:
	draw_style_box(get_theme_stylebox(&"panel", &"Tree"), Rect2(Vector2.ZERO, size))
	if _feed.present.is_empty():
		return
	var plot := _plot()
	var series := _feed.trace.get_scores(_from, _to + 0.001)
	var low := 0.0
	var high := 0.0
	for points: PackedVector2Array in series.values():
		for point: Vector2 in points:
			low = minf(low, point.y)
			high = maxf(high, point.y)
	high = high if high > low else low + 1.0
	var stretch := Vector2(plot.size.x / (_to - _from), -plot.size.y / (high - low))
	var origin := Vector2(plot.position.x, plot.end.y - low * stretch.y)
	var onto_plot := Transform2D(0.0, stretch, 0.0, origin)
	_draw_axes(plot, low, high)
	for index: int in _goals.size():
		var points: PackedVector2Array = series.get(_goals[index].name, PackedVector2Array())
		if points.size() > 1:
			draw_polyline(onto_plot * points, Palette.series(self, index), 1.5, true)
	for heading: Dictionary in _feed.headings:
		if heading.is_decision and heading.time >= _from and heading.time <= _to:
			var foot := Vector2(_x_of(heading.time), plot.end.y + 2.0)
			var tone := Palette.Tone.BAD if heading.is_trouble else Palette.Tone.PLAIN
			draw_line(foot, foot + Vector2(0.0, 5.0), Palette.color(self, tone), 2.0)
	if not is_nan(_cursor_time):
		var x := _x_of(_cursor_time)
		draw_line(
			Vector2(x, 0.0), Vector2(x, size.y), Palette.color(self, Palette.Tone.ACCENT), 2.0
		)


func _draw_axes(plot: Rect2, low: float, high: float) -> void:
	var faint := Palette.color(self, Palette.Tone.FAINT)
	var unit := Palette.scale_of(self)
	for level: Vector2 in [Vector2(high, plot.position.y), Vector2(low, plot.end.y)]:
		draw_line(
			Vector2(plot.position.x, level.y), Vector2(plot.end.x, level.y), Color(faint, 0.2)
		)
		_draw_label(Palette.figure(level.x), Vector2(plot.position.x - 4, level.y + 4 * unit), 1.0)
	_draw_label("%.1f s" % _from, Vector2(plot.position.x, size.y - 3 * unit), 0.0)
	_draw_label("%.1f s" % _to, Vector2(plot.end.x, size.y - 3 * unit), 1.0)


## [param anchor] is 0 for text that starts at the point, and 1 for text that ends there.
func _draw_label(text: String, at: Vector2, anchor: float) -> void:
	var font := get_theme_font(&"font", &"Label")
	var font_size := roundi(10 * Palette.scale_of(self))
	at.x -= font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x * anchor
	var faint := Palette.color(self, Palette.Tone.FAINT)
	draw_string(font, at.max(Vector2.ZERO), text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, faint)
