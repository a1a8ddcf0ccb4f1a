extends SceneTree
## Opens the real editor on a copy of the demos, where tests/debugger/editor/driver.gd plays the
## Mailroom and works the GOAP tab. It needs GOAP_COMMAND, and on Linux xvfb-run.

const SETTINGS := """config_version=5
[application]
config/name="GOAP debugger test"
run/main_scene="res://addons/driver/stage.tscn"
[debug]
gdscript/warnings/enable=false
[editor]
run/main_run_args="--headless"
[editor_plugins]
enabled=PackedStringArray("%s")
[rendering]
renderer/rendering_method="gl_compatibility"
"""


func _initialize():
	var folder = DirAccess.create_temp("goap_editor")
	var project = folder.get_current_dir().path_join("project")
	# The editor's settings, which the driver changes, stay apart from everyone else's.
	for variable in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "APPDATA", "HOME"]:
		if variable != "HOME" or OS.get_name() == "macOS":
			OS.set_environment(variable, folder.get_current_dir())
	_copy("res://addons/goap", project.path_join("addons/goap"))
	_copy("res://demos/common", project.path_join("demos/common"))
	_copy("res://demos/mailroom", project.path_join("demos/mailroom"))
	_copy("res://tests/debugger/editor", project.path_join("addons/driver"))
	DirAccess.copy_absolute("res://tests/debugger/cast.gd", project + "/addons/driver/cast.gd")
	_write(project + "/.godot/extension_list.cfg", "res://addons/goap/goap.gdextension\n")
	_write(project + "/project.godot", SETTINGS.replace('"%s"', ""))
	OS.execute(OS.get_executable_path(), ["--path", project, "--headless", "--import"])
	_write(project + "/project.godot", SETTINGS % "res://addons/driver/plugin.cfg")

	var command = [OS.get_executable_path(), "--path", project, "--editor", "--single-window"]
	if OS.get_name() == "Linux":
		var display = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24"]
		command = display + ["timeout", "480"] + command + ["--resolution", "1920x1080"]
		command += ["--display-driver", "x11", "--audio-driver", "Dummy"]
	else:
		command.append("--headless")
	var output = []
	var code = OS.execute(command[0], command.slice(1), output, true)
	print(output[0])
	quit(0 if code == 0 and "the debugger is working" in output[0] else 1)


func _copy(from, to):
	DirAccess.make_dir_recursive_absolute(to)
	var source = DirAccess.open(from)
	source.include_hidden = true
	for file in source.get_files():
		if file == ".gdignore" and to.ends_with("driver"):
			continue
		DirAccess.copy_absolute(from.path_join(file), to.path_join(file))
	for inner in DirAccess.get_directories_at(from):
		_copy(from.path_join(inner), to.path_join(inner))


func _write(path, text):
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
