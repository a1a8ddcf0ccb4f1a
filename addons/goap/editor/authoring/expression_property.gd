@tool
extends EditorProperty
## The inspector's field for an expression, a list of them, or a group's name.

const ExpressionEdit := preload("expression_edit.gd")
const FaultList := preload("fault_list.gd")
const Reviewer := preload("reviewer.gd")

var _reviewer: Reviewer
var _is_list: bool
var _edit: ExpressionEdit
var _faults := FaultList.new()


func _init(reviewer: Reviewer, is_list: bool, placeholder: String) -> void:
	_reviewer = reviewer
	_is_list = is_list
	_edit = ExpressionEdit.new(is_list, _complete)
	_edit.placeholder_text = placeholder
	_edit.text_changed.connect(_commit)
	_edit.focus_exited.connect(_show_value)
	reviewer.reviewed.connect(_show_faults)
	var box := VBoxContainer.new()
	box.add_theme_constant_override(&"separation", 0)
	box.add_child(_edit)
	box.add_child(_faults)
	add_child(box)
	add_focusable(_edit)
	set_bottom_editor(box)


func _update_property() -> void:
	_edit.is_name = get_edited_property() == &"target_group"
	if _get_typed() != get_edited_object().get(get_edited_property()):
		_show_value()
	_show_faults()


func _set_read_only(is_read_only: bool) -> void:
	_edit.editable = not is_read_only


## Blank lines are not stored.
func _get_typed() -> Variant:
	var lines := PackedStringArray()
	for line: String in _edit.text.split("\n"):
		if not line.strip_edges().is_empty():
			lines.append(line)
	if _is_list:
		return lines
	return " ".join(lines)


func _get_stored_lines() -> Array:
	var value: Variant = get_edited_object().get(get_edited_property())
	var lines: Array = Array(value) if _is_list else [value]
	return lines.map(func(line: String) -> String: return line.replace("\n", " "))


func _show_value() -> void:
	if not is_instance_valid(get_edited_object()):
		return
	var text := "\n".join(_get_stored_lines())
	if text != _edit.text:
		_edit.text = text
		_edit.clear_undo_history()
		_show_faults()


## Showing a value also ends up here, and must change nothing.
func _commit() -> void:
	if not is_instance_valid(get_edited_object()) or _edit.text == "\n".join(_get_stored_lines()):
		return
	if _get_typed() != get_edited_object().get(get_edited_property()):
		emit_changed(get_edited_property(), _get_typed(), &"", true)


func _show_faults() -> void:
	# The field outlives the reviewer for a moment when the library is reloaded.
	if not (is_instance_valid(get_edited_object()) and is_instance_valid(_reviewer)):
		return
	if not _reviewer.is_fresh():
		return
	var faults := _reviewer.library.get_faults(get_edited_object(), get_edited_property())
	# The field may hold blank lines that the property does not.
	var rows := range(_edit.get_line_count())
	if rows.size() != _get_stored_lines().size():
		rows = rows.filter(func(row: int) -> bool: return _edit.get_line(row).strip_edges() != "")
	faults = faults.filter(func(fault: Dictionary) -> bool: return fault.index < rows.size())
	for fault: Dictionary in faults:
		fault.index = rows[fault.index]
	_edit.mark_faults(faults)
	_faults.show_faults(faults, _edit.get_line_count() > 1)


func _complete(before: String) -> Dictionary:
	var node: Node = get_edited_object()
	return JSON.parse_string(_reviewer.library.complete(node, get_edited_property(), before))
