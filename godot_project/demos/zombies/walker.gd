extends Node2D
## Animates a figure from the way that something else moves it.

## The colour of its legs.
@export var trousers := Color("39405e")
## How far it rocks with each pace, in radians.
@export var sway := 0.05
## How far below its position it is drawn, so that two in one place can both be seen.
@export var lane := 0.0

## The direction in which it last moved or was turned.
var facing := Vector2.RIGHT

var _pace := 0.0
var _stride := 0.0

@onready var body: Node2D = $Body
@onready var _last_position := position


func _physics_process(delta: float) -> void:
	var moved := position - _last_position
	_last_position = position
	var is_moving := moved.length() > 0.05
	if is_moving:
		facing = moved.normalized()
	_pace += moved.length() * 0.16
	_stride = move_toward(_stride, float(is_moving), delta * 8.0)
	if absf(facing.x) > 0.15:
		body.scale.x = signf(facing.x)
	body.rotation = sin(_pace) * sway * _stride
	body.position.y = lane - absf(cos(_pace)) * 2.5 * _stride
	queue_redraw()


func _draw() -> void:
	draw_set_transform(Vector2.DOWN * lane, 0.0, Vector2(1.0, 0.4))
	draw_circle(Vector2.ZERO, 14.0, Color("0b102066"))
	draw_set_transform(Vector2.DOWN * lane)
	for side: float in [-1.0, 1.0]:
		var hip := Vector2(side * 3.5, -13.0)
		var foot := Vector2(side * (3.5 + sin(_pace) * 5.0 * _stride), 0.0)
		draw_line(hip, foot, Color("161a2b"), 7.0, true)
		draw_line(hip, foot + Vector2.UP * 2.0, trousers, 4.0)
