extends Node2D
## A flickering flame and the light that it casts.

@onready var _tongue: Sprite2D = $Tongue
@onready var _light: PointLight2D = $Light
@onready var _energy := _light.energy
## Starts from its place, so that no two flames flicker in step.
@onready var _time := global_position.x


func _process(delta: float) -> void:
	_time += delta
	var flicker := sin(_time * 11.0) * 0.6 + sin(_time * 17.3) * 0.4
	_tongue.scale = Vector2(0.5 - flicker * 0.03, 0.5 + flicker * 0.06)
	_tongue.skew = sin(_time * 6.1) * 0.14
	_light.energy = _energy * (1.0 + flicker * 0.06)
