@tool
extends Node
## Offers the addon's script templates in the dialogs that create scripts.
##
## Godot looks in one folder of the project, which a setting names. While such a dialog is open, an
## override that is never saved names a folder with the project's own templates and the addon's.

const _SETTING := "editor/script/templates_search_path"
const _OVERRIDE := _SETTING + ".editor"

var _is_overriding := false


func _ready() -> void:
	var base := EditorInterface.get_base_control()
	for dialog: Window in base.find_children("*", "ScriptCreateDialog", true, false):
		dialog.about_to_popup.connect(_offer)
		dialog.visibility_changed.connect(_on_dialog_toggled.bind(dialog))


func _exit_tree() -> void:
	_withdraw()


func _offer() -> void:
	if ProjectSettings.has_setting(_OVERRIDE):
		return
	var folder := _get_folder()
	_copy(get_script().resource_path.get_base_dir().path_join("../script_templates"), folder)
	_copy(ProjectSettings.get_setting(_SETTING), folder)
	ProjectSettings.set_setting(_OVERRIDE, folder)
	ProjectSettings.set_initial_value(_OVERRIDE, folder)
	_is_overriding = true


func _on_dialog_toggled(dialog: Window) -> void:
	if not dialog.visible:
		_withdraw()


func _withdraw() -> void:
	if not _is_overriding:
		return
	_is_overriding = false
	ProjectSettings.set_setting(_OVERRIDE, null)
	var folder := _get_folder()
	for type: String in DirAccess.get_directories_at(folder):
		for file: String in DirAccess.get_files_at(folder.path_join(type)):
			DirAccess.remove_absolute(folder.path_join(type).path_join(file))
		DirAccess.remove_absolute(folder.path_join(type))
	DirAccess.remove_absolute(folder)


func _get_folder() -> String:
	return EditorInterface.get_editor_paths().get_project_settings_dir().path_join("goap_templates")


## Templates lie one level down, in a folder for each class.
func _copy(from: String, to: String) -> void:
	DirAccess.make_dir_recursive_absolute(to)
	if from.is_empty() or not DirAccess.dir_exists_absolute(from):
		return
	for type: String in DirAccess.get_directories_at(from):
		DirAccess.make_dir_absolute(to.path_join(type))
		for file: String in DirAccess.get_files_at(from.path_join(type)):
			if file.get_extension() in ["gd", "cs"]:
				var path := type.path_join(file)
				DirAccess.copy_absolute(from.path_join(path), to.path_join(path))
