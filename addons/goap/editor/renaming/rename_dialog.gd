@tool
extends ConfirmationDialog
## Lists the uses of a name that has been changed, and renames the ticked ones as one undoable step.

## The uses have been renamed, or that has been undone or redone.
signal applied

const Rename := preload("rename.gd")

const _MOST_FILES := 8

var _rename: Rename
var _root: Node
var _question := Label.new()
var _list := Tree.new()
var _others := Label.new()


func _init() -> void:
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	title = "Rename Uses"
	cancel_button_text = "Leave Them"
	_list.hide_root = true
	_list.hide_folding = true
	_list.columns = 2
	_list.size_flags_vertical = Control.SIZE_EXPAND_FILL
	_list.custom_minimum_size.y = 170 * EditorInterface.get_editor_scale()
	var box := VBoxContainer.new()
	for label: Label in [_question, _others]:
		label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
		label.custom_minimum_size.x = 620 * EditorInterface.get_editor_scale()
		label.size.x = label.custom_minimum_size.x
	for part: Control in [_question, _list, _others]:
		box.add_child(part)
	add_child(box)
	confirmed.connect(_apply)


## Opens, unless nothing uses the old name.
func offer(rename: Rename, root: Node) -> void:
	var edits := rename.find_edits(root)
	var files := rename.find_other_files(root.scene_file_path)
	if visible or edits.is_empty() and files.is_empty():
		return
	_rename = rename
	_root = root
	var kind := "group" if rename.is_group() else "fact"
	_question.text = 'The %s "%s" is now called "%s".' % [kind, rename.old, rename.new]
	if not rename.is_group() and not rename.new.is_valid_unicode_identifier():
		_question.text += " No expression can use that name. Use letters, digits and underscores."
		edits.clear()
	elif edits:
		_question.text += " Rename it in these places too?"
	_show_edits(edits)
	_show_files(files)
	ok_button_text = "Rename" if edits else "OK"
	get_cancel_button().visible = not edits.is_empty()
	reset_size()
	popup_centered()


func _show_edits(edits: Array[Dictionary]) -> void:
	_list.clear()
	_list.visible = not edits.is_empty()
	var top := _list.create_item()
	for edit in edits:
		var row := _list.create_item(top)
		row.set_cell_mode(0, TreeItem.CELL_MODE_CHECK)
		row.set_editable(0, true)
		row.set_checked(0, true)
		row.set_text(0, "%s: %s" % [_root.get_path_to(edit.node), edit.property])
		row.set_text(1, edit.text)
		row.set_metadata(0, [edit.node.get_instance_id(), edit.property])


func _show_files(files: PackedStringArray) -> void:
	_others.visible = not files.is_empty()
	_others.text = (
		'These files also mention "%s". They are not changed, so check them:' % _rename.old
	)
	for file in files.slice(0, _MOST_FILES):
		_others.text += "\n    " + file.trim_prefix("res://")
	if files.size() > _MOST_FILES:
		_others.text += "\n    and %d more" % (files.size() - _MOST_FILES)
	var color := EditorInterface.get_editor_theme().get_color(&"warning_color", &"Editor")
	_others.add_theme_color_override(&"font_color", color)


func _apply() -> void:
	if not is_instance_valid(_root):
		return
	var ticked := []
	for row in _list.get_root().get_children():
		if row.is_checked(0):
			ticked.append(row.get_metadata(0))
	var is_ticked := func(edit: Dictionary) -> bool:
		return [edit.node.get_instance_id(), edit.property] in ticked
	var edits := _rename.find_edits(_root).filter(is_ticked)
	if edits.is_empty():
		return
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action('Rename Uses of "%s"' % _rename.old, UndoRedo.MERGE_DISABLE, _root)
	for edit: Dictionary in edits:
		history.add_do_property(edit.node, edit.property, edit.value)
		history.add_undo_property(edit.node, edit.property, edit.node.get(edit.property))
	history.add_do_method(self, &"emit_signal", &"applied")
	history.add_undo_method(self, &"emit_signal", &"applied")
	history.commit_action()
