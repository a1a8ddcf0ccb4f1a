@tool
extends EditorDebuggerPlugin
## Gives each of the editor's debugger sessions a GOAP tab, and takes the game's reports to it.

const DebuggerTab := preload("debugger_tab.gd")

var _tabs: Dictionary[int, DebuggerTab] = {}


func _setup_session(session_id: int) -> void:
	var session := get_session(session_id)
	_tabs[session_id] = DebuggerTab.new(session)
	session.add_session_tab(_tabs[session_id])


func _has_capture(capture: String) -> bool:
	return capture == _GoapTrace.get_channel().get_slice(":", 0)


func _capture(message: String, data: Array, session_id: int) -> bool:
	if is_instance_valid(_tabs.get(session_id)):
		_tabs[session_id].receive(message, data)
	return true
