extends SpatialAction
## Goes to where something was seen or heard, and looks all round.

const Zombie := preload("../zombie.gd")


func _perform(step: GoapStep, delta: float) -> int:
	var zombie: Zombie = step.actor
	var turn := delta * TAU / 2.0
	zombie.facing = zombie.facing.rotated(turn)
	step.data.turned = step.data.get("turned", 0.0) + turn
	return SUCCESS if step.data.turned >= TAU else RUNNING
