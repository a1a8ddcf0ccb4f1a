extends GoapAction
## Leaves a chair, back to where the person sat down from.

const Person := preload("../people/person.gd")
const Station := preload("station.gd")


func _perform(step: GoapStep, _delta: float) -> int:
	await (step.actor as Person).step_back()
	return SUCCESS


func _stop(step: GoapStep, _outcome: int) -> void:
	(owner as Station).leave_spot(step.actor)
