extends SpatialAction
## The cauldron offers this to every goblin: a dunk that lifts the curse from what it holds.


func _perform(step: GoapStep, _delta: float) -> int:
	await step.actor.dunk(step.target)
	return SUCCESS
