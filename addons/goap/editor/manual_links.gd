@tool
extends Node
## Opens the manual: from the Tools menu, and from the links in F1 help.
##
## The editor follows only links to the web, so this listens to its help pages too.

const _SCHEME := "goap-manual:"
const _MENU_ITEM := "Open GOAP Manual"

var _plugin: EditorPlugin


func _init(plugin: EditorPlugin) -> void:
	_plugin = plugin


func _enter_tree() -> void:
	_plugin.add_tool_menu_item(_MENU_ITEM, _open.bind("index"))
	get_tree().node_added.connect(_listen)
	for text in get_tree().root.find_children("*", "RichTextLabel", true, false):
		_listen(text)


func _exit_tree() -> void:
	_plugin.remove_tool_menu_item(_MENU_ITEM)
	get_tree().node_added.disconnect(_listen)


func _listen(node: Node) -> void:
	if node is RichTextLabel and node.get_parent().get_class().begins_with("EditorHelp"):
		if not node.meta_clicked.is_connected(_on_link_clicked):
			node.meta_clicked.connect(_on_link_clicked)


func _on_link_clicked(link: Variant) -> void:
	if str(link).begins_with(_SCHEME):
		_open(str(link).trim_prefix(_SCHEME).validate_filename())


func _open(page: String) -> void:
	var addon: String = get_script().resource_path.get_base_dir().get_base_dir()
	var path := addon.path_join("manual/%s.html" % page)
	if FileAccess.file_exists(path):
		OS.shell_open(ProjectSettings.globalize_path(path))
	else:
		var message := "There is no %s. The manual comes with the addon's zip." % path
		EditorInterface.get_editor_toaster().push_toast(message, EditorToaster.SEVERITY_WARNING)
