@tool
extends Node
## Notices that a fact or a group has been renamed, and offers to rename its uses.
##
## The editor has no signal for a renamed group, so this compares the scene from review to review.

const Rename := preload("rename.gd")
const RenameDialog := preload("rename_dialog.gd")
const Reviewer := preload("../authoring/reviewer.gd")

var _root_id := 0
## The names of the initial facts of each node, by its id.
var _facts: Dictionary[int, Array] = {}
## The ids of each group's members in the scene.
var _groups: Dictionary[String, Array] = {}
var _dialog := RenameDialog.new()


func _init(reviewer: Reviewer) -> void:
	reviewer.reviewed.connect(_compare)
	add_child(_dialog)
	# Other nodes' initial facts may have been renamed with the uses, which needs no second offer.
	_dialog.applied.connect(func() -> void: _take_note(EditorInterface.get_edited_scene_root()))


func _compare() -> void:
	var root := EditorInterface.get_edited_scene_root()
	var facts := _facts
	var groups := _groups
	var is_same_scene := root != null and root.get_instance_id() == _root_id
	_take_note(root)
	if not is_same_scene:
		_dialog.hide()
		return
	for id in _facts:
		var change := _find_change(facts.get(id, []), _facts[id])
		if change and facts[id].find(change[0]) == _facts[id].find(change[1]):
			_dialog.offer(Rename.new(change[0], change[1], instance_from_id(id)), root)
	var change := _find_change(groups.keys(), _groups.keys())
	if change and groups[change[0]] == _groups[change[1]]:
		_dialog.offer(Rename.new(change[0], change[1], null), root)


func _take_note(root: Node) -> void:
	_root_id = root.get_instance_id() if root else 0
	_facts = {}
	_groups = {}
	if root == null:
		return
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with("global_group/"):
			_groups[setting.name.trim_prefix("global_group/")] = []
	for node: Node in root.find_children("*") + [root]:
		for group: String in node.get_groups():
			if not group.begins_with("_"):
				_groups.get_or_add(group, []).append(node.get_instance_id())
		if node is GoapAgent or node is GoapObject or node is GoapWorld:
			_facts[node.get_instance_id()] = node.initial_facts.keys().map(_as_text)


## The name that has gone and the one that has come, if there is just one of each.
static func _find_change(before: Array, after: Array) -> Array:
	var gone := before.filter(func(word: String) -> bool: return word not in after)
	var come := after.filter(func(word: String) -> bool: return word not in before)
	return gone + come if gone.size() == 1 and come.size() == 1 else []


static func _as_text(key: Variant) -> String:
	return str(key)
