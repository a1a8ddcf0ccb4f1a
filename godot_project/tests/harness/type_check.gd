extends SceneTree
## Compiles every script outside the tests, the addon's too, with an untyped declaration as an
## error. After `--`, `--folder=PATH` checks that folder alone.

const ScriptFinder := preload("script_finder.gd")

const WARNINGS := "debug/gdscript/warnings/"


func _initialize() -> void:
	# Set here and not in project.godot, since tests need no types.
	ProjectSettings.set_setting(WARNINGS + "untyped_declaration", 2)
	# Godot 4.5 exempts addons by the first of these, and later versions by the second.
	ProjectSettings.set_setting(WARNINGS + "exclude_addons", false)
	ProjectSettings.set_setting(WARNINGS + "directory_rules", {})
	await ProjectSettings.settings_changed
	await process_frame

	var folder := ScriptFinder.option("folder", "res://")
	var checked := 0
	var failed := 0
	for path in ScriptFinder.find(folder, ".gd"):
		if path.begins_with(folder.path_join("tests/")):
			continue
		checked += 1
		var script: GDScript = load(path)
		if script == null or not (script.can_instantiate() or script.is_abstract()):
			failed += 1
			print("FAIL ", path)
	print("%d scripts checked, %d failed" % [checked, failed])
	quit(1 if failed else 0)
