extends "walker.gd"
## The player, who keeps to the roads.

signal bitten

const RoadMap := preload("road_map.gd")
const SPEED := 135.0

@export var roads: RoadMap

## Where she is going.
@onready var destination := position


func _physics_process(delta: float) -> void:
	var direction := Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down")
	if direction:
		_step_towards(roads.neighbor_towards(position, direction), delta)
		destination = position
	elif not has_arrived():
		_step_towards(destination, delta)
	super(delta)


func walk_to(spot: Vector2) -> void:
	destination = roads.snap(spot)


func has_arrived() -> bool:
	return position.distance_to(destination) < 0.5


func take_bite() -> void:
	create_tween().tween_property(body, "modulate", Color.WHITE, 0.5).from(Color(3.0, 0.4, 0.4))
	bitten.emit()


## The route is found afresh for each step, since any barrier may have closed.
func _step_towards(spot: Vector2, delta: float) -> void:
	for turn in roads.route(position, spot):
		if not turn.is_equal_approx(position):
			position = position.move_toward(turn, SPEED * delta)
			return
	destination = position
