@tool
extends EditorPlugin
## Uses the editor as someone who has just installed the addon: waits for the import, opens the
## main scene, saves the project's settings and quits.

## Long enough for the docks to be drawn, and for the help to be generated.
const SETTLE_FRAMES := 40


func _enter_tree() -> void:
	await _settle()
	var scene: String = ProjectSettings.get_setting("application/run/main_scene")
	EditorInterface.open_scene_from_path(scene)
	await _settle()
	var is_open := scene in EditorInterface.get_open_scenes()
	var is_loaded := GDExtensionManager.is_extension_loaded("res://addons/goap/goap.gdextension")
	if is_open and is_loaded and ProjectSettings.save() == OK:
		print("the editor is working")
	get_tree().quit()


func _settle() -> void:
	var calm_frames := 0
	while calm_frames < SETTLE_FRAMES:
		await get_tree().process_frame
		var is_busy := EditorInterface.get_resource_filesystem().is_scanning()
		calm_frames = 0 if is_busy else calm_frames + 1
