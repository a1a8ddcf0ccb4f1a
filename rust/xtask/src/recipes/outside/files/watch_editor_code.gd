extends Node
## An autoload that, as an exported game ends, reports each file of the addon's editor code that
## has been loaded.


func _exit_tree() -> void:
	_check("res://addons/goap/editor/")
	# Shows that this is a release build, and that the way of looking does find a loaded script.
	if OS.has_feature("template_release") and ResourceLoader.has_cached(get_script().resource_path):
		print("looked for editor code")


func _check(folder: String) -> void:
	if not DirAccess.dir_exists_absolute(folder):
		return
	for entry in ResourceLoader.list_directory(folder):
		if entry.ends_with("/"):
			_check(folder + entry)
		elif ResourceLoader.has_cached(folder + entry):
			push_error("the game loaded " + folder + entry)
