extends SceneTree
## The base of checks that open the real editor on a project of their own, where a plugin in
## addons/driver works it.

const SETTINGS := """config_version=5
%s
[editor_plugins]
enabled=PackedStringArray(%s)
[rendering]
renderer/rendering_method="gl_compatibility"
"""

var _folder := DirAccess.create_temp("goap_editor")
var _project := _folder.get_current_dir().path_join("project")


## Copies a folder or a file into the project.
func copy(from, to):
	if FileAccess.file_exists(from):
		DirAccess.make_dir_recursive_absolute(_project.path_join(to).get_base_dir())
		DirAccess.copy_absolute(from, _project.path_join(to))
		return
	for entry in DirAccess.get_files_at(from) + DirAccess.get_directories_at(from):
		copy(from.path_join(entry), to.path_join(entry))


## Runs the editor, and quits with 0 if it ends well and has printed the verdict. A window is much
## slower, and on Linux needs xvfb-run.
func run_editor(settings, verdict, has_window):
	# The editor's settings, which a driver changes, stay apart from everyone else's.
	for variable in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "APPDATA", "HOME"]:
		if variable != "HOME" or OS.get_name() == "macOS":
			OS.set_environment(variable, _folder.get_current_dir())
	copy("res://addons/goap", "addons/goap")
	write("addons/goap/editor/script_templates/.gdignore", "")
	write(".godot/extension_list.cfg", "res://addons/goap/goap.gdextension\n")
	write("project.godot", SETTINGS % [settings, ""])
	OS.execute(OS.get_executable_path(), ["--path", _project, "--headless", "--import"])
	write("project.godot", SETTINGS % [settings, '"res://addons/driver/plugin.cfg"'])

	var command = [OS.get_executable_path(), "--path", _project, "--editor", "--single-window"]
	if has_window and OS.get_name() == "Linux":
		var display = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24"]
		command = display + ["timeout", "480"] + command + ["--resolution", "1920x1080"]
		command += ["--display-driver", "x11", "--audio-driver", "Dummy"]
	else:
		command.append("--headless")
	var output = []
	var code = OS.execute(command[0], command.slice(1), output, true)
	print(output[0])
	quit(0 if code == 0 and verdict in output[0] else 1)


func write(file, text):
	var path = _project.path_join(file)
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
