extends SceneTree
## Runs every `test_*` method of every `*_test.gd`, and exits with 1 if any fails.
##
## After `--`: `--filter=TEXT` keeps the tests whose `path::method` contains the text,
## `--folder=PATH` looks elsewhere than in `res://tests`, and `--share=2/3` runs the second of every
## three files.

const LogRecorder := preload("log_recorder.gd")
const ScriptFinder := preload("script_finder.gd")
const TestRun := preload("test_run.gd")

const EXTENSION := "res://addons/goap/goap.gdextension"
## Ends the name of a test that needs script errors or help, which a release template lacks.
const DEBUG_ONLY := "_in_a_debug_build"
## With a fixed frame rate nothing sleeps, and on a busy machine hundreds of frames could pass
## before a worker thread gets its turn.
const PAUSE_PER_FRAME_USEC := 100

var _recorder := LogRecorder.new()
var _filter := ScriptFinder.option("filter", "")
var _passed := 0
var _failed: PackedStringArray = []


func _initialize() -> void:
	OS.add_logger(_recorder)
	await process_frame
	if not GDExtensionManager.is_extension_loaded(EXTENSION):
		_report(EXTENSION, ["the library is not loaded"])
	var folder := ScriptFinder.option("folder", "res://tests")
	var paths := ScriptFinder.find(folder, "_test.gd")
	var share := ScriptFinder.option("share", "1/1").split("/")
	var first := int(share[0]) - 1
	for index in range(first, paths.size(), int(share[1])):
		await _run_file(paths[index], paths[index].trim_prefix(folder + "/"))
	if first == 0 and _passed == 0 and _failed.is_empty():
		_report(folder, ['no test matches "%s"' % _filter])
	OS.remove_logger(_recorder)

	if not _failed.is_empty():
		print("\nFailed:\n  ", "\n  ".join(_failed))
	print("\n%d passed, %d failed" % [_passed, _failed.size()])
	quit(0 if _failed.is_empty() else 1)


func _process(_delta: float) -> bool:
	OS.delay_usec(PAUSE_PER_FRAME_USEC)
	return false


## The file's tests, after those of the file that it extends. They are read from the text, so that a
## file that the filter leaves out is never compiled.
func _tests_in(path: String) -> Array:
	var text := FileAccess.get_file_as_string(path)
	var base := RegEx.create_from_string('(?m)^extends "([^":]+)"').search(text)
	var methods := _tests_in(path.get_base_dir().path_join(base.get_string(1))) if base else []
	for found in RegEx.create_from_string("(?m)^func (test_\\w*)").search_all(text):
		if found.get_string(1) not in methods:
			methods.append(found.get_string(1))
	return methods


func _run_file(path: String, title: String) -> void:
	var methods := _tests_in(path)
	var chosen := methods.filter(func(method: String) -> bool: return _wants(title, method))
	if chosen.is_empty():
		if methods.is_empty() and _wants(title, ""):
			_report(title, ["has no test_ method"])
		return
	var script: GDScript = load(path)
	if script == null or not script.can_instantiate():
		_report(title, ["does not compile"])
	elif not _extends_test_case(script):
		_report(title, ["does not extend TestCase"])
	else:
		for method: String in chosen:
			if method.ends_with(DEBUG_ONLY) and not OS.is_debug_build():
				print("skip %s::%s" % [title, method])
				continue
			var run := TestRun.new(self, _recorder)
			_report("%s::%s" % [title, method], await run.run(script, method))


func _wants(title: String, method: String) -> bool:
	return _filter.is_empty() or _filter in "%s::%s" % [title, method]


func _extends_test_case(script: Script) -> bool:
	return script != null and (script == TestCase or _extends_test_case(script.get_base_script()))


func _report(title: String, failures: PackedStringArray) -> void:
	if failures.is_empty():
		_passed += 1
		print("ok   ", title)
	else:
		_failed.append(title)
		print("FAIL %s\n       %s" % [title, "\n       ".join(failures)])
