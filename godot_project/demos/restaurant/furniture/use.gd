extends SpatialAction
## Walks to a station, and stays at one of its spots for the action's duration.

const Person := preload("../people/person.gd")
const Station := preload("station.gd")

## Whether the person keeps the spot afterwards, as with a chair.
@export var stays := false

@onready var _station: Station = owner


func _perform(step: GoapStep, delta: float) -> int:
	if step.data.is_empty():
		var person: Person = step.actor
		person.step_to(_station.take_spot(person).global_transform, _station.global_position)
	step.data.time = step.data.get("time", 0.0) + delta
	return SUCCESS if step.data.time >= duration else RUNNING


func _stop(step: GoapStep, outcome: int) -> void:
	if not stays or outcome != SUCCESS:
		_station.leave_spot(step.actor)
