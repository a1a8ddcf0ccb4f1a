# meta-name: Walk and Perform
# meta-description: Walks to the target, and then does something there
# meta-default: true
extends _BASE_


# Called each physics frame once step.actor has reached step.target, until it returns SUCCESS or
# FAILURE in place of RUNNING. It may await.
func _perform(_step: GoapStep, _delta: float) -> int:
	return SUCCESS


# Called each physics frame of the walk. Replace super to use the game's own locomotion.
func _move(step: GoapStep, next_position: Variant, delta: float) -> void:
	super(step, next_position, delta)
