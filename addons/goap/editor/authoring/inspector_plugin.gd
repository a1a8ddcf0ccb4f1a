@tool
extends EditorInspectorPlugin
## Gives expressions, groups and initial facts their fields in the inspector.

const ExpressionProperty := preload("expression_property.gd")
const FactsProperty := preload("facts_property.gd")
const Reviewer := preload("reviewer.gd")
## By path: when a project first opens, this loads before Godot has found the class names.
const Spatial := preload("../../spatial_action.gd")

## For each class, its expressions, with what a field shows while it is empty.
const _PLACEHOLDERS: Dictionary[String, Dictionary] = {
	"GoapGoal":
	{
		"conditions": "One a line, such as hunger <= 2",
		"valid_when": "Always",
		"utility": "1",
	},
	"GoapAction":
	{
		"local_values": "One a line, such as n = min(target.n, 5)",
		"requires": "One a line, such as wood >= 2",
		"requires_throughout": "One a line, such as sees(actor, target)",
		"effects": "One a line, such as wood -= 2",
		"cost": "1",
		"target_group": "",
		"target_fact": "",
		"target_points": "",
		"duration_from": "Such as 6 / skill",
		"cooldown_from": "",
		"reach_from": "Such as weapon.range",
		"speed_from": "Such as speed * 2",
	},
	"GoapObject": {"passable_when": "Always. For a door, such as not target.locked"},
	"GoapSensor": {"effects": "One a line, such as hunger += delta"},
}

var _reviewer: Reviewer


func _init(reviewer: Reviewer) -> void:
	_reviewer = reviewer


func _can_handle(object: Object) -> bool:
	return object is Node and object.get_class().begins_with("Goap")


func _parse_property(
	object: Object,
	type: Variant.Type,
	property: String,
	_hint: PropertyHint,
	_hint_text: String,
	_usage: int,
	_is_wide: bool
) -> bool:
	var placeholders: Dictionary = _PLACEHOLDERS.get(object.get_class(), {})
	if property in placeholders:
		var walks := property == "cost" and object is Spatial
		var placeholder: String = "1 + distance / speed" if walks else placeholders[property]
		var is_list := type == TYPE_PACKED_STRING_ARRAY
		add_property_editor(property, ExpressionProperty.new(_reviewer, is_list, placeholder))
		return true
	if property == "initial_facts" and type == TYPE_DICTIONARY:
		add_property_editor(property, FactsProperty.new(_reviewer))
		return true
	return false
