@tool
extends MarginContainer
## The GOAP tab of one debugger session: the shared views, the connection and the file dialogs.

const AgentPanel := preload("../../debug/agent_panel.gd")
const Feed := preload("../../debug/feed.gd")

const _NO_GAME := "Run the game to see its agents, or open a trace."
const _NO_AGENT := "Pick an agent from the list."

var _session: EditorDebuggerSession
var _feed := Feed.new()
var _panel := AgentPanel.new(_feed, false)
var _dialog: EditorFileDialog = null
## What the open dialog is to save. It is fixed at the click, while the game goes on.
var _unsaved := ""
## The name of the agent that was watched when the last run ended.
var _awaited := ""


func _init(session: EditorDebuggerSession) -> void:
	name = "GOAP"
	_session = session
	custom_minimum_size.y = 330 * EditorInterface.get_editor_scale()
	add_child(_panel)
	_panel.hint = _NO_AGENT if session.is_active() else _NO_GAME
	_panel.add_button("Open", "Open a trace file.", _ask_to_open)
	_panel.save_requested.connect(_ask_to_save)
	_feed.requested.connect(_send)
	_feed.roster_changed.connect(_watch_again)
	session.started.connect(_on_started)
	session.stopped.connect(_on_stopped)


## At a breakpoint nothing changes, and a look might run into the same breakpoint again.
func _process(delta: float) -> void:
	# When the library is reloaded, the tab outlives its session by a frame.
	if is_queued_for_deletion():
		return
	if _session.is_active() and not _session.is_breaked():
		_feed.poll(delta)


## Takes in a message from the game.
func receive(message: String, data: Array) -> void:
	if message != _GoapTrace.get_channel():
		var text := "The game runs another version of the GOAP addon. Restart the editor."
		_feed.noticed.emit(text, true)
	elif data.size() == 1 and data[0] is String:
		_feed.receive(data[0])


func _send(request: String) -> void:
	if _session.is_active():
		_session.send_message(_GoapTrace.get_channel(), [request, _session.is_breaked()])


func _on_started() -> void:
	_panel.hint = _NO_AGENT


func _on_stopped() -> void:
	_awaited = _feed.trace.get_agent() if _feed.agent != "" else ""
	_panel.hint = _NO_GAME
	_feed.forget_game()


## A change is usually tried on the agent that showed the fault.
func _watch_again() -> void:
	for listing: Dictionary in _feed.roster.get("agents", []):
		if _feed.agent == "" and _awaited != "" and listing.name == _awaited:
			_awaited = ""
			_feed.watch(listing.id)


func _ask_to_open() -> void:
	_show_dialog(EditorFileDialog.FILE_MODE_OPEN_FILE, AgentPanel.TRACE_EXTENSION, "")


func _ask_to_save(file_name: String, text: String) -> void:
	_unsaved = text
	_show_dialog(EditorFileDialog.FILE_MODE_SAVE_FILE, file_name.get_extension(), file_name)


func _show_dialog(mode: int, extension: String, file_name: String) -> void:
	if _dialog == null:
		_dialog = EditorFileDialog.new()
		_dialog.access = EditorFileDialog.ACCESS_FILESYSTEM
		_dialog.file_selected.connect(_on_file_selected)
		add_child(_dialog)
	var kind := "GOAP trace" if extension == AgentPanel.TRACE_EXTENSION else "Problem file"
	_dialog.set(&"file_mode", mode)
	_dialog.filters = PackedStringArray(["*.%s ; %s" % [extension, kind]])
	_dialog.current_file = file_name
	_dialog.popup_file_dialog()


func _on_file_selected(path: String) -> void:
	if _dialog.file_mode == EditorFileDialog.FILE_MODE_OPEN_FILE:
		_feed.open(path)
	else:
		_feed.save(path, _unsaved)
		_unsaved = ""
