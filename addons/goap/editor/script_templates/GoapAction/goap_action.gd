# meta-name: Action
# meta-description: Does something in the game when its step runs
# meta-default: true
extends _BASE_


# Called when a step starts. One node may serve many agents, so keep a run's state in step.data.
func _start(_step: GoapStep) -> void:
	pass


# Called each physics frame until it returns SUCCESS or FAILURE in place of RUNNING. It may await.
func _perform(_step: GoapStep, _delta: float) -> int:
	return SUCCESS


# Called once for each _start, with SUCCESS, FAILURE or ABORTED.
func _stop(_step: GoapStep, _outcome: int) -> void:
	pass
