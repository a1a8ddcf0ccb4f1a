extends SpatialAction
## Picks up a tool.

const Zombie := preload("../zombie.gd")


func _perform(step: GoapStep, _delta: float) -> int:
	var tool: Node2D = step.target
	tool.reparent((step.actor as Zombie).hand)
	tool.transform = Transform2D.IDENTITY
	return SUCCESS
