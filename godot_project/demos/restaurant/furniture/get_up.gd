extends GoapAction
## Leaves a chair, back to where the person sat down from.

const Person := preload("../people/person.gd")
const Station := preload("station.gd")


func _start(step: GoapStep) -> void:
	(step.actor as Person).step_back()


func _stop(step: GoapStep, _outcome: int) -> void:
	(owner as Station).leave_spot(step.actor)
