@tool
@icon("icons/wander.svg")
class_name GoapWander
extends GoapWalkingGoal
## A goal: stroll about near the place where the agent began.
##
## Put it beneath a [GoapAgent]. It needs no action. Its [member GoapGoal.utility] is 0.01, so the
## agent wanders only while it has nothing better to do.
## [br][br]
## The centre is a fact that is named after this node, such as [code]wander_home[/code]. Set it to
## another position to move the agent's haunt.
## [br][br]
## In the manual: [url=goap-manual:ready-made]Ready-made behaviours[/url].

const _TRIES := 4

## How far from where it began the agent may stroll. -1 means 200 pixels in 2D, and 5 metres in 3D.
@export_range(-1.0, 500.0, 0.01, "or_greater") var radius := -1.0
## The seconds for which it stands after each stroll.
@export_range(0.0, 10.0, 0.01, "or_greater", "suffix:s") var pause := 1.0


func _init() -> void:
	_default_to("0.01")


func _repeats() -> bool:
	return true


func _get_pause() -> float:
	return pause


func _choose_place(agent: GoapAgent, place: Variant, _refused: Variant) -> Variant:
	var here: Variant = _Ground.position_of(agent.actor)
	var home: Variant = _Ground.position_of(agent.facts.get(_fact("home")))
	if typeof(home) != typeof(here):
		home = here
		agent.facts.set(_fact("home"), home)
	var limit := _Ground.length_for(agent, radius, 200.0, 5.0)
	var is_inside := func(point: Variant) -> bool: return _Ground.gap(point, home) <= limit
	_set_reach(minf(_Ground.length_for(agent, -1.0, 16.0, 1.0), limit / 4.0))
	if place != null and is_inside.call(place):
		return place
	# Seeded by facts, so that a replay or a loaded game takes the same strolls.
	var dice := RandomNumberGenerator.new()
	for attempt in _TRIES:
		dice.seed = hash([home, agent.actor.get_index(), _count_visits(agent)])
		var offset := Vector2.from_angle(dice.randf() * TAU) * sqrt(dice.randf()) * limit
		var path := _Ground.route(agent, _Ground.shift(home, offset))
		# A way round a wall may lead outside. Only an agent that is outside already may take one.
		var checked := path.slice(1 if is_inside.call(here) else -1)
		if path and checked.all(is_inside) and _Ground.gap(here, path[-1]) > _walk.reach:
			return path[-1]
		_skip_place(agent)
	return null
