extends Node2D
## A teleport: a shaft of light, a ring and rising stars. It frees itself.

const SECONDS := 0.9
const HEIGHT := 170.0
const STARS := 12

var _color: Color
## From 0 to 1.
var _age := 0.0


## Plays one at [param place] in [param parent].
static func strike(parent: Node, place: Vector2, color: Color) -> void:
	var beam := new()
	beam.position = place
	beam._color = color
	parent.add_child(beam)


func _init() -> void:
	var glow := CanvasItemMaterial.new()
	glow.blend_mode = CanvasItemMaterial.BLEND_MODE_ADD
	glow.light_mode = CanvasItemMaterial.LIGHT_MODE_UNSHADED
	material = glow
	z_index = 1


func _process(delta: float) -> void:
	_age += delta / SECONDS
	queue_redraw()
	if _age >= 1.0:
		queue_free()


func _draw() -> void:
	var fade := maxf(1.0 - _age, 0.0)
	var width := 1.0 + 24.0 * minf(_age * 8.0, 1.0) * fade
	_draw_shaft(width, Color(_color, fade * 0.7))
	_draw_shaft(width * 0.4, Color(Color.WHITE, fade * 0.6))
	for index in STARS:
		var across := sin(index * 2.4 + _age * 3.0) * (14.0 + 26.0 * _age)
		var up := 8.0 + (30.0 + index * 10.0) * ease(_age, 0.5)
		_draw_star(Vector2(across, -up), 2.0 + (3.0 + index % 3 * 2.0) * fade, fade)
	draw_set_transform(Vector2.ZERO, 0.0, Vector2(1.0, 0.45))
	draw_circle(Vector2.ZERO, width, Color(_color, fade * 0.5))
	draw_circle(Vector2.ZERO, 12.0 + 44.0 * ease(_age, 0.4), Color(_color, fade), false, 4.0, true)


func _draw_shaft(half_width: float, color: Color) -> void:
	var top := Vector2(half_width * 0.6, -HEIGHT)
	var corners := [
		Vector2(-half_width, 0.0), Vector2(half_width, 0.0), top, Vector2(-top.x, top.y)
	]
	draw_polygon(corners, [color, color, Color(color, 0.0), Color(color, 0.0)])


func _draw_star(at: Vector2, radius: float, alpha: float) -> void:
	var points: PackedVector2Array = []
	for index in 8:
		points.append(at + Vector2.from_angle(index * PI / 4.0) * radius / (1 + index % 2 * 2))
	draw_colored_polygon(points, Color(_color.lightened(0.5), alpha))
