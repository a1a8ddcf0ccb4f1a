extends SceneTree
## Checks the project's scenes with no editor, and exits with 1 if any has a fault:
## [codeblock lang=text]
## godot --headless --script res://addons/goap/check.gd
## [/codeblock]
## To report on some folders or scenes only, add [code]--[/code] and their paths.


func _initialize() -> void:
	if not ClassDB.class_exists(&"GoapAgent"):
		printerr(
			"The GOAP library is not loaded. Import the project first: godot --headless --import"
		)
		quit(2)
		return
	var folders: Array[String] = []
	for argument in OS.get_cmdline_user_args():
		var path := ProjectSettings.localize_path(argument)
		if DirAccess.dir_exists_absolute(path):
			folders.append(path.path_join(""))
		elif FileAccess.file_exists(path):
			folders.append(path)
		else:
			printerr('There is no folder or scene "%s" in this project.' % argument)
			quit(2)
			return
	# Loaded late, since it does not compile without the library.
	var here: String = get_script().resource_path.get_base_dir()
	var checker: GDScript = load(here.path_join("editor/check/project_check.gd"))
	var result: RefCounted = checker.new(folders if folders else ["res://"])
	for finding: Dictionary in result.findings:
		print("%s: %s: %s" % [finding.scene, finding.node, finding.message])
	print(result.summarize())
	quit(1 if result.findings else 0)
