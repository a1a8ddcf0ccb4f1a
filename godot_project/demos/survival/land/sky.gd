extends Node2D
## Paints the sky for the hour, and tints the land to match.

const Clock := preload("clock.gd")

const CLOUD := preload("../art/cloud.svg")
const SIZE := Vector2(1280.0, 330.0)
## At each of these hours: the colour overhead, at the horizon, and of the light on the land.
const HOURS: Array[float] = [6.0, 7.5, 17.0, 19.0, 20.3, 28.5, 30.0]
const OVERHEAD: Array[Color] = [
	Color("6f8fd0"),
	Color("58aef0"),
	Color("58aef0"),
	Color("5a4f9e"),
	Color("0d1030"),
	Color("0d1030"),
	Color("6f8fd0")
]
const HORIZON: Array[Color] = [
	Color("ffcf9e"),
	Color("d5f0ff"),
	Color("d5f0ff"),
	Color("ff9a62"),
	Color("2b2f66"),
	Color("2b2f66"),
	Color("ffcf9e")
]
const LIGHT: Array[Color] = [
	Color("f0d8cf"),
	Color("ffffff"),
	Color("ffffff"),
	Color("e0a896"),
	Color("545c9c"),
	Color("545c9c"),
	Color("f0d8cf")
]

@onready var _clock: Clock = %Clock
@onready var _daylight: CanvasModulate = %Daylight


func _process(_delta: float) -> void:
	_daylight.color = _now(LIGHT)
	queue_redraw()


func _draw() -> void:
	var hour := _clock.hour
	var corners := [Vector2.ZERO, Vector2(SIZE.x, 0.0), SIZE, Vector2(0.0, SIZE.y)]
	draw_polygon(corners, [_now(OVERHEAD), _now(OVERHEAD), _now(HORIZON), _now(HORIZON)])
	var darkness := smoothstep(19.0, 20.5, hour) - smoothstep(28.5, 30.0, hour)
	if darkness > 0.0:
		_draw_stars(darkness)
	_draw_orb(inverse_lerp(5.0, 20.0, hour), 26.0, Color("ffe9a0"))
	_draw_orb(inverse_lerp(19.0, 30.0, hour), 18.0, Color("e8ecff"))
	for index in 5:
		var size := CLOUD.get_size() * (0.35 + index % 3 * 0.12)
		var x := fposmod(index * 330.0 + (hour - Clock.DAWN) * 1480.0 / 24.0, 1480.0) - 200.0
		var place := Rect2(Vector2(x, 62.0 + index * 37 % 90), size)
		draw_texture_rect(CLOUD, place, false, Color(_now(LIGHT), 0.85 - darkness * 0.5))


func _now(colors: Array[Color]) -> Color:
	var next := clampi(HOURS.bsearch(_clock.hour), 1, HOURS.size() - 1)
	var share := inverse_lerp(HOURS[next - 1], HOURS[next], _clock.hour)
	return colors[next - 1].lerp(colors[next], share)


func _draw_stars(alpha: float) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for index in 90:
		var place := Vector2(random.randf(), random.randf()) * SIZE
		var twinkle := 0.7 + 0.3 * sin(_clock.hour * 9.0 + index)
		var size := Vector2.ONE * random.randf_range(1.2, 2.6)
		draw_rect(Rect2(place, size), Color(Color.WHITE, alpha * twinkle))


## The sun or the moon, [param share] of the way from rising to setting.
func _draw_orb(share: float, radius: float, color: Color) -> void:
	if share < 0.0 or share > 1.0:
		return
	var centre := Vector2(lerpf(90.0, SIZE.x - 90.0, share), 310.0 - sqrt(sin(share * PI)) * 215.0)
	for halo: float in [2.0, 1.45]:
		draw_circle(centre, radius * halo, Color(color, 0.14), true, -1.0, true)
	draw_circle(centre, radius, color, true, -1.0, true)
