@tool
extends RefCounted
## Finds the actions that no goal of the project needs, even by way of other actions.
##
## It goes by the names of facts alone, and lets any action serve any agent. So it may miss an
## action, but one that it names can be in no plan.

const Text := preload("../authoring/expression_text.gd")

## A script that has one of these may make goals or conditions, or give orders, of any of its words.
const _SCRIPT_MARKS: Array[String] = ["conditions", "requires", "add_precondition", "order_action"]
const _HOLDERS: Array[String] = ["world", "actor", "target"]

var _word := RegEx.create_from_string(r"(*UCP)\w+")
var _written := RegEx.create_from_string(r"^[^=+*-]*")

var _needed: Dictionary[String, bool] = {}
var _actions: Array[Dictionary] = []


func read_script(source: String) -> void:
	if _SCRIPT_MARKS.any(func(mark: String) -> bool: return mark in source):
		for word in _word.search_all(source):
			_needed[word.get_string()] = true


func read_scene(path: String, root: Node) -> void:
	for node in Text.list_nodes(root):
		var script: Script = node.get_script()
		if script and script.is_built_in():
			read_script(script.source_code)
		if node is GoapAction:
			_actions.append(_describe(node, path, root))
		elif node is not GoapSensor:
			for property in Text.list_properties(node):
				if property not in ["utility", "valid_when"]:
					_need(_find_facts(node.get(property)))


## Each is a finding, as the project check lists them.
func find_unneeded() -> Array[Dictionary]:
	var open := _actions.duplicate()
	var count := -1
	while count != open.size():
		count = open.size()
		for action: Dictionary in open.filter(_is_needed):
			_need(action.reads)
			open.erase(action)
	return open.filter(func(action: Dictionary) -> bool: return action.is_checked)


func _describe(action: GoapAction, path: String, root: Node) -> Dictionary:
	var reads := []
	for property in Text.list_properties(action):
		for line in Text.lines_of(action.get(property)):
			# What an effect only adds to is not needed for its sake.
			var written := _written.search(line).get_string() if property == "effects" else ""
			reads.append_array(_find_facts(line.substr(written.length())))
			reads.append_array(_find_facts(written).slice(0, -1))
	var writes := []
	for effect in action.effects:
		writes.append_array(_find_facts(_written.search(effect).get_string()))
	var message := "Nothing needs this action: it has no effects."
	if writes:
		message = (
			"Nothing needs this action: no goal depends on %s, nor does any action that is needed."
			% " or ".join(writes)
		)
	return {
		"scene": path,
		"node": String(root.get_path_to(action)),
		"message": message,
		"reads": reads,
		# Script may order it by its name, and a walk serves a goal of being somewhere.
		"gives": writes + [String(action.name), "@here" if action.has_method("_move") else ""],
		"is_checked": action.enabled and Text.is_editable(action, root),
	}


func _find_facts(value: Variant) -> Array:
	var facts := []
	for line in Text.lines_of(value):
		for found in Text.find_names(line):
			if found.kind != Text.Kind.GROUP and found.name not in _HOLDERS:
				facts.append("@here" if found.name == "here" else found.name)
	return facts


func _need(facts: Array) -> void:
	for fact: String in facts:
		_needed[fact] = true


func _is_needed(action: Dictionary) -> bool:
	return action.gives.any(func(fact: String) -> bool: return fact in _needed)
