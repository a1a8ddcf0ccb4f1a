extends SpatialAction
## A walk that notes how far from its target it performed, and how it stopped.

var gaps := []
var outcomes := []


func _perform(step, _delta):
	var to = step.target.global_position if step.target is Node else step.target
	gaps.append(step.actor.global_position.distance_to(to))
	return SUCCESS


func _stop(_step, outcome):
	outcomes.append(outcome)
