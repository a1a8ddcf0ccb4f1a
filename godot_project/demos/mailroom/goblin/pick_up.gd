extends SpatialAction
## The agent has walked to the loot. Once this succeeds, the effects make it `holding`.


func _perform(step: GoapStep, _delta: float) -> int:
	await step.actor.hoist(step.target)
	return SUCCESS
