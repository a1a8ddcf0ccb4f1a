@tool
extends GoapSensor
## The sensor of a [GoapWalkingGoal], which is its parent.


func _init() -> void:
	interval = 0.1


func _sense(agent: GoapAgent, _delta: float) -> void:
	var listener := _on_plan_failed.bind(agent)
	if not agent.plan_failed.is_connected(listener):
		agent.plan_failed.connect(listener)
	get_parent()._review(agent)


func _on_plan_failed(goal: GoapGoal, _reason: String, agent: GoapAgent) -> void:
	if goal == get_parent():
		get_parent()._review(agent, true)
