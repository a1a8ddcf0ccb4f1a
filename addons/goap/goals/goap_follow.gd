@tool
@icon("icons/follow.svg")
class_name GoapFollow
extends GoapWalkingGoal
## A goal: stay near the node that a fact holds.
##
## Put it beneath a [GoapAgent]. It needs no action. The agent sets off when it is farther away than
## [member radius], and stops at three quarters of that. While the fact is null, or the agent is
## near enough, the goal is met and others may run.
## [br][br]
## In the manual: [url=goap-manual:ready-made]Ready-made behaviours[/url].

## The fact that holds whom to follow, such as [code]leader[/code] or [code]world.player[/code].
## That node needs no [GoapObject]. The fact may also hold a position.
@export var target_fact := ""
## How far away the agent may be. -1 means 64 pixels in 2D, and 2 metres in 3D.
@export_range(-1.0, 500.0, 0.01, "or_greater") var radius := -1.0


func _find_problem() -> String:
	if target_fact.trim_prefix("world.").is_valid_unicode_identifier():
		return ""
	return (
		'its target_fact "%s" is no name of a fact. Name the one that holds whom to follow.'
		% (target_fact)
	)


func _choose_place(agent: GoapAgent, place: Variant, _refused: Variant) -> Variant:
	var facts := agent.world if target_fact.begins_with("world.") else agent.facts
	var leader: Variant = facts.get(target_fact.trim_prefix("world."))
	var there: Variant = _Ground.position_of(leader)
	if there == null:
		return null
	var limit := _Ground.length_for(agent, radius, 64.0, 2.0)
	_set_reach(limit * 0.75)
	var is_under_way := place != null and agent.current_goal == self
	var gap := _Ground.gap(_Ground.position_of(agent.actor), there)
	return leader if is_under_way or gap > limit else null
