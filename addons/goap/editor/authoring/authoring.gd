@tool
extends Node
## Adds the tools for editing goals and actions: warnings, fields, the preview, templates,
## renaming and the check of the whole project.

const CheckDialog := preload("../check/check_dialog.gd")
const InspectorPlugin := preload("inspector_plugin.gd")
const PreviewPanel := preload("preview_panel.gd")
const RenameWatcher := preload("../renaming/rename_watcher.gd")
const Reviewer := preload("reviewer.gd")
const Templates := preload("templates.gd")

const _CHECK := "Check GOAP Scenes..."

var _plugin: EditorPlugin
var _reviewer: Reviewer
var _inspector: InspectorPlugin
var _panel: PreviewPanel
var _check := CheckDialog.new()

## Whether selecting an agent opens the panel. It stops once the user has closed the panel on one.
var _opens_panel := true


func _init(plugin: EditorPlugin) -> void:
	_plugin = plugin
	_reviewer = Reviewer.new(plugin)
	add_child(_reviewer)
	add_child(Templates.new())
	add_child(RenameWatcher.new(_reviewer))
	add_child(_check)


func _enter_tree() -> void:
	_plugin.add_tool_menu_item(_CHECK, _check.check)
	_inspector = InspectorPlugin.new(_reviewer)
	_plugin.add_inspector_plugin(_inspector)
	# After a reload of the library, the fields on show belong to the plugin that has gone.
	var inspected := EditorInterface.get_inspector().get_edited_object()
	if inspected is Node:
		inspected.notify_property_list_changed()
	_panel = PreviewPanel.new(_reviewer)
	_plugin.add_control_to_bottom_panel(_panel, "GOAP")
	_panel.agent_selected.connect(_on_agent_selected)
	_panel.visibility_changed.connect(_on_panel_toggled)


func _exit_tree() -> void:
	_plugin.remove_tool_menu_item(_CHECK)
	_plugin.remove_inspector_plugin(_inspector)
	_inspector = null
	_plugin.remove_control_from_bottom_panel(_panel)
	_panel.free()


func _on_agent_selected() -> void:
	if _opens_panel and not EditorInterface.is_playing_scene():
		_plugin.make_bottom_panel_item_visible(_panel)


func _on_panel_toggled() -> void:
	if _panel.is_visible_in_tree():
		_opens_panel = true
	elif _panel.is_agent_selected and not EditorInterface.is_playing_scene():
		_opens_panel = false
