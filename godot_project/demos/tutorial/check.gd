extends Node
## No part of the tutorial: with no display, it makes the exit code say whether the camper got warm.

## Seconds of game time. With `--fixed-fps`, many frames can pass while a thread plans.
const TIME_LIMIT := 600.0
const NEAR_THE_FIRE := 20.0

var _elapsed := 0.0

@onready var _camper: Node2D = $"../Camper"
@onready var _agent: GoapAgent = $"../Camper/GoapAgent"
@onready var _fire: Node2D = $"../Fire"


func _ready() -> void:
	var is_checking := DisplayServer.get_name() == "headless" and owner == get_tree().current_scene
	set_physics_process(is_checking)
	if is_checking:
		_agent.goal_achieved.connect(_finish.unbind(1))


func _physics_process(delta: float) -> void:
	_elapsed += delta
	if _elapsed > TIME_LIMIT:
		_finish()


func _finish() -> void:
	set_physics_process(false)
	var is_warm: bool = _agent.facts.to_dictionary().get("is_warm", false)
	var gap := _camper.position.distance_to(_fire.position)
	var logs := get_tree().get_node_count_in_group("logs")
	print("warm: %s, %d px from the fire, %d of 3 logs left" % [is_warm, gap, logs])
	get_tree().quit(0 if is_warm and gap < NEAR_THE_FIRE and logs == 1 else 1)
