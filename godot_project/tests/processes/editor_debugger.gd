extends "../support/editor_run.gd"
## Opens the real editor on a copy of the demos, where tests/debugger/editor/driver.gd plays the
## Mailroom and works the GOAP tab. It needs GOAP_COMMAND, and on Linux xvfb-run.

const GAME := """[application]
config/name="GOAP debugger test"
run/main_scene="res://addons/driver/stage.tscn"
[debug]
gdscript/warnings/enable=false
[editor]
run/main_run_args="--headless"
"""


func _initialize():
	copy("res://demos/common", "demos/common")
	copy("res://demos/mailroom", "demos/mailroom")
	copy("res://tests/debugger/editor", "addons/driver")
	copy("res://tests/debugger/cast.gd", "addons/driver/cast.gd")
	run_editor(GAME, "the debugger is working", true)
