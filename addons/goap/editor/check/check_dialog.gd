@tool
extends AcceptDialog
## Checks the whole project, and lists its faults. Each leads to its node.

const ProjectCheck := preload("project_check.gd")

var _summary := Label.new()
var _list := Tree.new()


func _init() -> void:
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	title = "Check GOAP Scenes"
	ok_button_text = "Close"
	_list.hide_root = true
	_list.size_flags_vertical = Control.SIZE_EXPAND_FILL
	_list.scroll_horizontal_enabled = false
	_list.custom_minimum_size = Vector2(720, 360) * EditorInterface.get_editor_scale()
	_list.item_activated.connect(_go_to_node)
	var box := VBoxContainer.new()
	box.add_child(_summary)
	box.add_child(_list)
	add_child(box)


func check() -> void:
	var result := ProjectCheck.new()
	_summary.text = result.summarize() + " It reads scenes as they were last saved."
	if result.findings:
		_summary.text += " Double-click a fault to go there."
	_list.clear()
	_list.visible = not result.findings.is_empty()
	var top := _list.create_item()
	var scene: TreeItem = null
	for finding in result.findings:
		if scene == null or scene.get_text(0) != finding.scene:
			scene = _add_row(top, finding.scene, &"PackedScene", finding)
		_add_row(scene, "%s: %s" % [finding.node, finding.message], &"NodeWarning", finding)
	reset_size()
	popup_centered()


func _add_row(parent: TreeItem, text: String, icon: StringName, finding: Dictionary) -> TreeItem:
	var row := _list.create_item(parent)
	row.set_text(0, text)
	row.set_autowrap_mode(0, TextServer.AUTOWRAP_WORD_SMART)
	row.set_icon(0, EditorInterface.get_editor_theme().get_icon(icon, &"EditorIcons"))
	row.set_metadata(0, finding)
	return row


func _go_to_node() -> void:
	var finding: Dictionary = _list.get_selected().get_metadata(0)
	hide()
	EditorInterface.open_scene_from_path(finding.scene)
	await get_tree().process_frame
	var root := EditorInterface.get_edited_scene_root()
	if root and root.scene_file_path == finding.scene and root.has_node(finding.node):
		EditorInterface.get_selection().clear()
		EditorInterface.get_selection().add_node(root.get_node(finding.node))
