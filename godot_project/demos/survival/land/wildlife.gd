extends Node2D
## What moves without a mind: the river's ripples and the wolf's snores.

const DemoLook := preload("../../common/demo_look.gd")

const RIPPLES := 9

var _time := 0.0

@onready var _wolf: Sprite2D = %Wolf


func _process(delta: float) -> void:
	_time += delta
	_wolf.scale.y = 0.5 + sin(_time * 2.0) * 0.015
	queue_redraw()


func _draw() -> void:
	for index in RIPPLES:
		var share := fmod(_time * 0.08 + float(index) / RIPPLES, 1.0)
		var place := Vector2(
			1212.0 + sin(index * 2.4) * (8.0 + share * 44.0), 326.0 + share * 180.0
		)
		var half := Vector2(4.0 + share * 8.0, 0.0)
		draw_line(place - half, place + half, Color(Color.WHITE, sin(share * PI) * 0.7), 2.0)
	for index in 3:
		var share := fmod(_time * 0.3 + index / 3.0, 1.0)
		var place := _wolf.global_position + Vector2(-14.0 + share * 22.0, -36.0 - share * 34.0)
		DemoLook.draw_caption(self, place, "z", 11 + index * 2, Color(Color.WHITE, sin(share * PI)))
