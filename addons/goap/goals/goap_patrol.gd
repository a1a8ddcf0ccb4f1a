@tool
@icon("icons/patrol.svg")
class_name GoapPatrol
extends GoapWalkingGoal
## A goal: visit the children of a node in order, for ever.
##
## Put it beneath a [GoapAgent]. It needs no action. After an interruption the agent goes on to the
## post that it was heading for. A post that it cannot reach is left out of that round.
## [br][br]
## Its [member GoapGoal.utility] is 0.1, which beats [GoapWander] and yields to an ordinary goal.
## [br][br]
## In the manual: [url=goap-manual:ready-made]Ready-made behaviours[/url].

## The node whose children are the posts, such as [Marker2D]s or [Marker3D]s.
@export var route: NodePath
## The seconds for which the agent stands at each post.
@export_range(0.0, 10.0, 0.01, "or_greater", "suffix:s") var pause := 0.0


func _init() -> void:
	_default_to("0.1")


func _repeats() -> bool:
	return true


func _get_pause() -> float:
	return pause


func _find_problem() -> String:
	if route.is_empty():
		return "its route is empty. Choose the node whose children are the posts."
	if not has_node(route):
		return 'its route "%s" leads to no node. The path starts at this goal.' % route
	if _find_posts().is_empty():
		return 'its route "%s" has no child with a position. Add a marker for each post.' % route
	return ""


func _choose_place(agent: GoapAgent, _place: Variant, _refused: Variant) -> Variant:
	var posts := _find_posts()
	var post := posts[posmod(_count_visits(agent), posts.size())]
	if not agent.actor.is_ancestor_of(post):
		return post
	# These posts move with the actor, so they are taken where they stood when it began.
	var pinned := _fact("post_%d" % post.get_index())
	if not agent.facts.has(pinned):
		for other in posts:
			agent.facts.set(_fact("post_%d" % other.get_index()), _Ground.position_of(other))
	return agent.facts.get(pinned)


func _find_posts() -> Array[Node]:
	var is_post := func(child: Node) -> bool: return _Ground.position_of(child) != null
	return get_node(route).get_children().filter(is_post)
