@tool
extends RefCounted
## A fact or a group that has a new name, and what else would have to change with it.

const Text := preload("../authoring/expression_text.gd")
const ProjectNames := preload("../authoring/project_names.gd")

const _DECLARERS: Dictionary[String, Text.Kind] = {
	"GoapAgent": Text.Kind.OWN, "GoapObject": Text.Kind.MEMBER, "GoapWorld": Text.Kind.WORLD
}

var old: String
var new: String
var kinds: Array[Text.Kind] = []


## [param declarer] is the node whose initial fact it is, or null for a group.
func _init(old_name: String, new_name: String, declarer: Node) -> void:
	old = old_name
	new = new_name
	kinds.append(_DECLARERS[declarer.get_class()] if declarer else Text.Kind.GROUP)
	# An agent and an object that are siblings have the same facts.
	if declarer and declarer is not GoapWorld and declarer.get_parent():
		for sibling in declarer.get_parent().get_children():
			if sibling is GoapAgent or sibling is GoapObject:
				kinds.append(_DECLARERS[sibling.get_class()])


func is_group() -> bool:
	return Text.Kind.GROUP in kinds


## Each has a [code]node[/code], a [code]property[/code], its new [code]value[/code], and the
## [code]text[/code] that shows the change.
func find_edits(root: Node) -> Array[Dictionary]:
	var edits: Array[Dictionary] = []
	for node: Node in Text.list_nodes(root).filter(Text.is_editable.bind(root)):
		var expressions := Text.list_properties(node)
		for property: Dictionary in node.get_property_list():
			if not property.usage & PROPERTY_USAGE_STORAGE:
				continue
			var value: Variant = node.get(property.name)
			var edit := {}
			if property.name in expressions:
				edit = _edit_expressions(value)
			elif property.name in ["group", "target_group"] and is_group():
				edit = {"value": new, "text": new} if str(value).strip_edges() == old else {}
			elif property.name == "initial_facts" and _DECLARERS.get(node.get_class()) in kinds:
				edit = _edit_declared(value)
			if edit:
				edits.append(edit.merged({"node": node, "property": property.name}))
	return edits


## The project's other scenes and its scripts that may still use the old name.
func find_other_files(edited: String) -> PackedStringArray:
	var word := RegEx.create_from_string(r"(*UCP)(?<!\w)\Q%s\E(?!\w)" % old.replace(r"\E", ""))
	var found := PackedStringArray()
	for path in ProjectNames.list_files():
		if path == edited or not ProjectNames.are_related(path, edited):
			continue
		if path.get_extension() == "scn":
			continue
		var text := FileAccess.get_file_as_string(path)
		var marks := ["Goap", "SpatialAction", "group" if is_group() else "facts", ".world"]
		if marks.any(func(mark: String) -> bool: return mark in text) and word.search(text):
			found.append(path)
	return found


func _edit_expressions(value: Variant) -> Dictionary:
	var lines := Text.lines_of(value).duplicate()
	var changed := PackedStringArray()
	for index in lines.size():
		var line := Text.rename(lines[index], kinds, old, new)
		if line != lines[index]:
			changed.append(line)
			lines[index] = line
	if changed.is_empty():
		return {}
	return {"value": lines if value is PackedStringArray else lines[0], "text": "; ".join(changed)}


func _edit_declared(declared: Dictionary) -> Dictionary:
	if old not in declared or new in declared:
		return {}
	var facts := {}
	for key: Variant in declared:
		facts[new if str(key) == old else key] = declared[key]
	return {"value": facts, "text": new}
