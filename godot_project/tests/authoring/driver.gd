@tool
extends EditorPlugin
## Runs each part in the editor, and prints a line for each check.
##
## GOAP_PARTS may name some parts. If GOAP_SCREENSHOTS names a folder, it saves a picture of each
## view there. GOAP_THEME may name one of the editor's colour presets, such as Light.

const PARTS := ["warnings", "fields", "preview", "renaming", "project", "extras", "reload", "demos"]


func _enter_tree():
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	await get_tree().create_timer(0.5).timeout
	var settings = EditorInterface.get_editor_settings()
	for setting in ["interface/theme/preset", "interface/theme/color_preset"]:
		if settings.has_setting(setting) and OS.has_environment("GOAP_THEME"):
			settings.set_setting(setting, OS.get_environment("GOAP_THEME"))
	var is_working = true
	for title in PARTS:
		if not OS.has_environment("GOAP_PARTS") or title in OS.get_environment("GOAP_PARTS"):
			var part = load("res://addons/driver/%s.gd" % title).new()
			add_child(part)
			await part.run()
			is_working = is_working and part.failures == 0
			part.queue_free()
	if is_working:
		print("authoring is working")
	get_tree().quit()
