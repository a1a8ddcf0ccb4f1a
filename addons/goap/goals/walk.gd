extends "../spatial_action.gd"
## The action of a [GoapWalkingGoal], which is its parent.

## The least seconds that a step takes if it needs no walk, so that nobody plans in every frame.
const _LEAST_REST := 0.5


func _perform(step: GoapStep, delta: float) -> int:
	var rest: float = maxf(get_parent()._get_pause(), _LEAST_REST if step.distance == 0.0 else 0.0)
	step.data.rested = step.data.get("rested", 0.0) + delta
	return SUCCESS if step.data.rested >= rest - 0.0001 else RUNNING


func _stop(step: GoapStep, outcome: int) -> void:
	if outcome != ABORTED and step.agent and step.actor:
		get_parent()._review(step.agent, outcome == FAILURE)
