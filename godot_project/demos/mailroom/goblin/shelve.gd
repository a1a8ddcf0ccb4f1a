extends SpatialAction
## The agent has carried its loot to the right shelf, and throws it in.


func _perform(step: GoapStep, _delta: float) -> int:
	await step.actor.toss(step.target)
	return SUCCESS
