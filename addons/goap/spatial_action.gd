@icon("icons/spatial_action.svg")
class_name SpatialAction
extends GoapAction
## An action that walks to its target, and then performs.
##
## The planner counts the walk: an empty [member GoapAction.cost] means
## [code]1 + distance / speed[/code], and a target is planned for only if a path comes within
## [member reach] of it. Paths come from the agent's [member GoapAgent.waypoints], else from the
## navigation map, else, where that has no region, they are straight lines.
## [br][br]
## It moves a [Node2D], a [Node3D], a character body or a rigid body itself, with the avoidance of
## the actor's navigation agent if there is one. It follows a target that moves, and fails when it
## is stuck.
## [br][br]
## In the manual: [url=goap-manual:walking]Walking[/url].

## How near the actor must come to the target. -1 means 16 pixels in 2D and 1 metre in 3D, counted
## between the edges of solid bodies, and never across a wall that could be gone round.
@export_range(-1.0, 200.0, 0.01, "or_greater") var reach := -1.0:
	set(value):
		reach = value
		_reach_changed()


## Override it to move the actor with the game's own locomotion. It is called each physics frame
## of the walk. [param next_position] is the next turn of the path, as a global [Vector2] or
## [Vector3]. Call [code]super[/code] to keep the built-in walk and only add to it.
func _move(step: GoapStep, next_position: Variant, delta: float) -> void:
	_walk_towards(step, next_position, delta)
