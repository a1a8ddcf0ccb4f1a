# meta-name: Goal
# meta-description: Scores the goal in script
# meta-default: true
extends _BASE_


# Returns how much the agent wants this goal, in place of the utility expression. At 0 or less it
# is not pursued.
func _get_utility(_agent: GoapAgent) -> float:
	return 1.0
