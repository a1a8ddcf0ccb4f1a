extends Node2D
## A ring that spreads and fades. In the group "noises", it is also what zombies hear.

const DemoLook := preload("../common/demo_look.gd")

## How far it spreads, in pixels.
var radius := 20.0
var color := DemoLook.PAPER

var _progress := 0.0


func _physics_process(delta: float) -> void:
	_progress += delta / 0.7
	queue_redraw()
	if _progress >= 1.0:
		queue_free()


func _draw() -> void:
	for share: float in [1.0, 0.6, 0.25]:
		var size := radius * share * ease(_progress, 0.4)
		draw_circle(Vector2.ZERO, size, Color(color, 1.0 - _progress), false, 2.0, true)
