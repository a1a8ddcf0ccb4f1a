extends Logger
## Keeps the errors and warnings that the engine logs, from any thread.

## A release template that was built with GCC says the first as it takes any container apart, and
## the second as a part comes back, with or without the addon: godotengine/godot#89657.
const ENGINE_FAULTS: Array[String] = ["callable: ''.", "given callable '' in"]


class Entry:
	var is_warning: bool
	var text: String
	var is_expected := false


var _entries: Array[Entry] = []
var _mutex := Mutex.new()


func entries() -> Array[Entry]:
	_mutex.lock()
	var copy := _entries.duplicate()
	_mutex.unlock()
	return copy


func clear() -> void:
	_mutex.lock()
	_entries.clear()
	_mutex.unlock()


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	if ENGINE_FAULTS.any(func(fault: String) -> bool: return fault in code or fault in rationale):
		return
	var entry := Entry.new()
	entry.is_warning = error_type == ERROR_TYPE_WARNING
	entry.text = rationale if rationale else code
	_mutex.lock()
	_entries.append(entry)
	_mutex.unlock()
