@tool
@abstract class_name GoapWalkingGoal
extends GoapGoal
## The base of [GoapWander], [GoapPatrol], [GoapFlee] and [GoapFollow].
##
## Each brings a hidden sensor, which keeps the place to go to in a fact, and a hidden action, which
## walks there. The facts are named after the node: a goal called Patrol keeps
## [code]patrol_place[/code] and [code]patrol_visits[/code]. So saves hold them, and one node may
## serve any number of agents. The goal writes its own [member GoapGoal.conditions].

const _Ground := preload("ground.gd")
const _Lookout := preload("lookout.gd")
const _Walk := preload("walk.gd")

var _walk: _Walk = _adopt(_Walk.new(), "Walk")
var _lookout: _Lookout = _adopt(_Lookout.new(), "Lookout")
var _prefix := ""
var _complaint := ""

# Where the agent should go now: a node, a position, or null for nowhere. `place` is the last
# answer, or null once the agent has been there. `refused` is one that it could not reach.
@abstract func _choose_place(agent: GoapAgent, place: Variant, refused: Variant) -> Variant


# Whether each arrival achieves the goal. Otherwise it is met once there is nowhere to go.
func _repeats() -> bool:
	return false


# The seconds to stand at each place.
func _get_pause() -> float:
	return 0.0


# Why the goal cannot work as it is set up, or nothing if it can.
func _find_problem() -> String:
	return ""


func _notification(what: int) -> void:
	if what in [NOTIFICATION_PARENTED, NOTIFICATION_ENTER_TREE, NOTIFICATION_PATH_RENAMED]:
		_name_facts()


func _validate_property(property: Dictionary) -> void:
	if property.name in ["conditions", "allow_partial", "max_steps", "allowed_actions"]:
		property.usage = PROPERTY_USAGE_NONE


# A scene sets the utility before it sets the script.
func _default_to(own_utility: String) -> void:
	if utility == "1":
		utility = own_utility


# A scene stores no utility of "1", so one that is meant is spelt another way.
func _set(property: StringName, value: Variant) -> bool:
	if property == &"utility" and str(value) == "1":
		utility = "1.0"
		return true
	return false


func _adopt(part: Node, part_name: String) -> Node:
	# The editor initialises a node again when its script is reloaded.
	if has_node(part_name):
		get_node(part_name).free()
	part.name = part_name
	add_child(part, false, INTERNAL_MODE_BACK)
	return part


func _name_facts() -> void:
	var words := String(name)
	if words.begins_with("@"):
		words = "%s%d" % [get_script().get_global_name(), get_index()]
	var folder := get_parent()
	if folder and folder is not GoapAgent and not folder.name.begins_with("@"):
		words = "%s_%s" % [folder.name, words]
	var prefix := words.to_snake_case()
	for letter in prefix:
		if not ("_" + letter).is_valid_unicode_identifier():
			prefix = prefix.replace(letter, "_")
	prefix = prefix if prefix.is_valid_unicode_identifier() else "_" + prefix
	if prefix == _prefix:
		return
	_prefix = prefix
	var facts := [_fact("place"), _fact("visits")]
	var condition := "{0} == null or {1} > initial({1})" if _repeats() else "{0} == null"
	conditions = [condition.format(facts)]
	_walk.target_fact = _fact("place")
	_walk.effects = ["{0} = null".format(facts), "{1} += 1".format(facts)]


func _fact(word: String) -> String:
	return "%s_%s" % [_prefix, word]


# How many places the agent has been to or given up.
func _count_visits(agent: GoapAgent) -> int:
	var visits: Variant = agent.facts.get(_fact("visits"))
	return int(visits) if visits is int or visits is float else 0


func _skip_place(agent: GoapAgent) -> void:
	agent.facts.set(_fact("visits"), _count_visits(agent) + 1)


# Brings the place up to date. With `gives_up`, the agent could not get to the present one.
func _review(agent: GoapAgent, gives_up := false) -> void:
	var problem := _find_problem()
	if _Ground.position_of(agent.actor) == null:
		problem = "its agent's actor has no position. Use a Node2D or a Node3D."
	if enabled and problem and problem != _complaint:
		push_error("%s: %s" % [get_path() if is_inside_tree() else name, problem])
		_complaint = problem
	var old: Variant = agent.facts.get(_fact("place"))
	var place: Variant = null
	if enabled and not problem and agent.is_inside_tree():
		if gives_up:
			_skip_place(agent)
		place = _choose_place(agent, null if gives_up else old, old if gives_up else null)
	if not is_same(place, old):
		agent.facts.set(_fact("place"), place)


func _set_reach(reach: float) -> void:
	if _walk.reach != reach:
		_walk.reach = reach
