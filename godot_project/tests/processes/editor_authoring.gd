extends "../support/editor_run.gd"
## Opens the real editor on a copy of the demos, where tests/authoring/driver.gd edits scenes as a
## user would.


func _initialize():
	copy("res://demos", "demos")
	# The names in these must not answer for the slips that the driver makes.
	write("demos/.gdignore", "")
	write("addons/driver/.gdignore", "")
	copy("res://tests/authoring", "addons/driver")
	copy("res://tests/debugger/cast.gd", "addons/driver/cast.gd")
	run_editor("", "authoring is working", OS.has_environment("GOAP_SCREENSHOTS"))
