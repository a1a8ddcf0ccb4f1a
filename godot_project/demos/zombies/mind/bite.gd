extends SpatialAction
## Bites the survivor, and then needs a moment to recover.

const Survivor := preload("../survivor.gd")
const Zombie := preload("../zombie.gd")


func _perform(step: GoapStep, _delta: float) -> int:
	(step.actor as Zombie).strike(step.target)
	(step.target as Survivor).take_bite()
	await get_tree().create_timer(1.5, false).timeout
	return SUCCESS
