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
	var leads_on := await _help_leads_to_the_manual()
	if is_open and is_loaded and leads_on and ProjectSettings.save() == OK:
		print("the editor is working")
	get_tree().quit()


## Whether the help of a class in Rust and of one in GDScript links to a page that is there.
func _help_leads_to_the_manual() -> bool:
	var found := 0
	var scripts := EditorInterface.get_script_editor()
	for topic: String in ["GoapGoal", "GoapWander"]:
		scripts.goto_help("class_name:" + topic)
		await _settle()
		for help: Node in scripts.find_children(topic, "EditorHelp", true, false):
			var text: RichTextLabel = help.find_children("*", "RichTextLabel", true, false)[0]
			var is_heard := text.meta_clicked.get_connections().size() > 1
			found += int(is_heard and "In the manual" in text.get_parsed_text())
	return found == 2 and FileAccess.file_exists("res://addons/goap/manual/goals.html")


func _settle() -> void:
	var calm_frames := 0
	while calm_frames < SETTLE_FRAMES:
		await get_tree().process_frame
		var is_busy := EditorInterface.get_resource_filesystem().is_scanning()
		calm_frames = 0 if is_busy else calm_frames + 1
