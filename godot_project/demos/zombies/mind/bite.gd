extends SpatialAction
## Bites the survivor, and then needs a moment to recover.

const Survivor := preload("../survivor.gd")
const Zombie := preload("../zombie.gd")


func _perform(step: GoapStep, _delta: float) -> int:
	if step.data.is_empty():
		step.data.recovered_at = step.elapsed + 1.5
		(step.actor as Zombie).strike(step.target)
		(step.target as Survivor).take_bite()
	return SUCCESS if step.elapsed >= step.data.recovered_at else RUNNING
