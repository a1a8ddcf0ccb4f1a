# meta-name: Sensor
# meta-description: Writes what the agent perceives to its facts
# meta-default: true
extends _BASE_


# Called every interval. Write to agent.facts, or call agent.notice() and agent.forget().
func _sense(_agent: GoapAgent, _delta: float) -> void:
	pass
