extends SpatialAction
## Shrinks the log away, once the camper has walked to it.


func _perform(step: GoapStep, _delta: float) -> int:
	var tween := create_tween()
	tween.tween_property(step.target, "scale", Vector2.ZERO, 0.5)
	await tween.finished
	step.target.queue_free()
	return SUCCESS
