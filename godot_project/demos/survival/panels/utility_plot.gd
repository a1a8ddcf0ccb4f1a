extends Control
## Plots each goal's utility from dawn to midnight, over a band that shows which goal she pursued.

const Clock := preload("../land/clock.gd")
const DemoLook := preload("../../common/demo_look.gd")

const COLORS: Dictionary[StringName, Color] = {
	&"Eat": DemoLook.RED,
	&"Drink": DemoLook.BLUE,
	&"Warmth": DemoLook.GOLD,
	&"Reserves": DemoLook.GREEN,
}
const HOURS_PER_SAMPLE := 0.04

## For each goal's name, its samples as (hour, utility).
var _curves: Dictionary[StringName, PackedVector2Array] = {}
## Each change of goal: the hour, and the new goal's colour.
var _turns: Dictionary[float, Color] = {}
var _next_sample := 0.0

@onready var _agent: GoapAgent = %Ari.get_node("Agent")
@onready var _clock: Clock = %Clock


func _ready() -> void:
	_clock.dawned.connect(_clear)
	_agent.goal_changed.connect(_on_goal_changed)
	_clear()


func _physics_process(_delta: float) -> void:
	if _clock.hour < _next_sample or _clock.hour > Clock.MIDNIGHT:
		return
	_next_sample = _clock.hour + HOURS_PER_SAMPLE
	for goal: GoapGoal in _agent.get_goals():
		_curves[goal.name].append(Vector2(_clock.hour, _agent.get_utility(goal)))
	queue_redraw()


func _draw() -> void:
	draw_style_box(DemoLook.box(DemoLook.INK, DemoLook.BORDER), Rect2(Vector2.ZERO, size))
	_draw_axes()
	var hours := _turns.keys() + [_clock.hour]
	for index in _turns.size():
		var start := _point(hours[index], 0.0) + Vector2(0.0, 5.0)
		var length := _point(hours[index + 1], 0.0).x - start.x
		draw_rect(Rect2(start, Vector2(length, 7.0)), _turns[hours[index]])
	var pen := Vector2(size.x - 142.0, 26.0)
	_write(pen, "Utility", DemoLook.MUTED, 14)
	for goal in _curves:
		var points: PackedVector2Array = []
		for sample in _curves[goal]:
			points.append(_point(sample.x, sample.y))
		pen.y += 25.0
		_write(pen, goal, COLORS[goal], 15)
		if points.size() > 1:
			draw_polyline(points, COLORS[goal], 1.2, true)
			draw_circle(points[-1], 3.5, COLORS[goal], true, -1.0, true)
			_write(pen + Vector2(90.0, 0.0), "%.2f" % _curves[goal][-1].y, DemoLook.PAPER, 15)
	_write(Vector2(pen.x, size.y - 13.0), "Band: the goal pursued", DemoLook.MUTED, 11)


func _draw_axes() -> void:
	var night := Rect2(_point(Clock.NIGHT, 1.0), Vector2.ZERO).expand(_point(Clock.MIDNIGHT, 0.0))
	draw_rect(night, Color("141030"))
	DemoLook.draw_caption(
		self, night.get_center() - Vector2(0.0, 22.0), "night", 12, DemoLook.MUTED
	)
	for level: float in [0.0, 0.5, 1.0]:
		draw_line(_point(Clock.DAWN, level), _point(Clock.MIDNIGHT, level), DemoLook.BORDER)
		_write(_point(Clock.DAWN, level) + Vector2(-27.0, 4.0), "%.1f" % level, DemoLook.MUTED, 12)
	for hour in range(int(Clock.DAWN), int(Clock.MIDNIGHT) + 1, 2):
		var place := _point(hour, 0.0) + Vector2(0.0, 27.0)
		DemoLook.draw_caption(self, place, "%02d:00" % hour, 12, DemoLook.MUTED)


func _point(hour: float, utility: float) -> Vector2:
	var across := minf(inverse_lerp(Clock.DAWN, Clock.MIDNIGHT, hour), 1.0)
	return Vector2(
		lerpf(40.0, size.x - 170.0, across), lerpf(size.y - 38.0, 14.0, minf(utility, 1.0))
	)


func _write(at: Vector2, text: String, color: Color, font_size: int) -> void:
	draw_string(DemoLook.font(), at, text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, color)


func _clear() -> void:
	_next_sample = 0.0
	_turns.clear()
	for goal in COLORS:
		_curves[goal] = PackedVector2Array()


func _on_goal_changed(goal: GoapGoal) -> void:
	_turns[_clock.hour] = COLORS[goal.name] if goal else Color.TRANSPARENT
