@tool
extends RefCounted
## What the views know of a game, or of a trace file. It alone sends requests and reads reports.
##
## The game speaks only when it is asked, so a game that nobody watches does no work for this.

## A request, as JSON, is to be taken to the game. Give each report to [method receive].
signal requested(json: String)
signal roster_changed
## Another agent, a trace file, or nothing is to be shown.
signal subject_changed
## There is news of the agent.
signal updated
## Something is to be said to the user.
signal noticed(text: String, is_error: bool)

## Seconds between two looks at the agent, and between two rosters.
const _LOOK_INTERVAL := 0.1
const _ROSTER_INTERVAL := 0.5

## A request with no answer is made again after this many seconds, so none pile up in a busy game.
const _PATIENCE := 3.0

## How many agents' histories are kept, so that a glance at another agent loses nothing.
const _MOST_TRACES := 4

## Whether the roster is kept up to date.
var wants_roster := false
## The last roster: [code]total[/code], [code]stuck[/code] and [code]agents[/code].
var roster := {}
## The id of the watched agent; empty if the game, or the agent, is gone.
var agent := ""
## The history that is shown, its lines, and the last that was seen of its agent.
var trace := _GoapTrace.new()
var headings: Array[Dictionary] = []
var present := {}
## The search that [method ask] last led to: an entry, with the name of its [code]goal[/code].
var answer := {}
## What [method request_sketch] last led to.
var sketch := {}

var _traces: Dictionary[String, _GoapTrace] = {}
var _filter := {"type": "list", "filter": "", "only_stuck": false}
var _look_in := 0.0
var _roster_in := 0.0


## Asks the game for what is due.
func poll(delta: float) -> void:
	_look_in -= delta
	_roster_in -= delta
	if _look_in <= 0.0 and agent != "":
		_look_in = _PATIENCE
		_send({"type": "look"})
	if _roster_in <= 0.0 and wants_roster:
		_roster_in = _PATIENCE
		_send(_filter)


## Narrows the roster.
func filter_roster(text: String, only_stuck: bool) -> void:
	_filter.merge({"filter": text, "only_stuck": only_stuck}, true)
	_send(_filter)


## Shows and records the agent whose node has this instance id.
func watch(id: String) -> void:
	if id == agent:
		return
	var history: _GoapTrace = _traces.get(id, _GoapTrace.new())
	_traces.erase(id)
	_traces[id] = history
	if _traces.size() > _MOST_TRACES:
		_traces.erase(_traces.keys()[0])
	_show(id, history)
	_send({"type": "watch", "agent": id})


## Stops recording. What has been recorded stays in view.
func unwatch() -> void:
	if agent != "":
		agent = ""
		sketch = {}
		_send({"type": "unwatch"})
		roster_changed.emit()
		updated.emit()


## The game has ended. What has been recorded stays in view.
func forget_game() -> void:
	agent = ""
	roster = {}
	_traces.clear()
	_roster_in = 0.0
	roster_changed.emit()
	updated.emit()


## Has the game search for one of the agent's goals, for [member answer].
func ask(goal: String) -> void:
	_send({"type": "ask", "goal": goal})


## Writes a fact in the game.
func set_fact(owner_id: String, fact: String, text: String) -> void:
	_send({"type": "set_fact", "owner": owner_id, "name": fact, "value": text})


## Asks where the agent's path, targets and claims are, for [member sketch].
func request_sketch() -> void:
	_send({"type": "sketch"})


## The entry with this number: [code]heading[/code], [code]moment[/code] and [code]problem[/code].
## It is empty once the history has forgotten it.
func get_entry(number: int) -> Dictionary:
	return _parse(trace.get_entry(number))


## Shows a trace file, or says why not and leaves all as it was.
func open(path: String) -> bool:
	var history := _GoapTrace.new()
	var error := history.open(path)
	if error != "":
		noticed.emit("%s %s." % [path.get_file(), error], true)
		return false
	unwatch()
	_show("", history)
	return true


## Writes a file, and says whether it could. A file that was there survives a failure.
func save(path: String, text: String) -> void:
	var draft := path + ".tmp"
	var file := FileAccess.open(draft, FileAccess.WRITE)
	var error := FileAccess.get_open_error()
	if file != null:
		var is_stored := file.store_string(text)
		file.close()
		is_stored = is_stored and FileAccess.get_size(draft) == text.to_utf8_buffer().size()
		error = DirAccess.rename_absolute(draft, path) if is_stored else ERR_FILE_CANT_WRITE
		if error != OK:
			DirAccess.remove_absolute(draft)
	var shown := ProjectSettings.globalize_path(path)
	if error == OK:
		noticed.emit("Saved %s" % shown, false)
	else:
		noticed.emit("%s could not be written: %s." % [shown, error_string(error)], true)


## Takes in a report from the game.
func receive(json: String) -> void:
	var report := _parse(json)
	if report.get("agent", agent) != agent:
		# It was on its way when another agent was picked.
		if report.agent in _traces:
			_traces[report.agent].absorb(json)
		return
	match report.get("type"):
		"roster":
			roster = report
			_roster_in = _ROSTER_INTERVAL
			roster_changed.emit()
		"sketch":
			sketch = report
		"entry":
			trace.absorb(json)
		"present":
			trace.absorb(json)
			present = report.moment
			_look_in = _LOOK_INTERVAL
			_read_headings()
			updated.emit()
		"answer":
			answer = report.entry.merged({"goal": report.goal})
			updated.emit()
		"gone":
			_read_headings()
			unwatch()
			noticed.emit("The agent has been freed.", false)
		"refusal":
			noticed.emit(report.text, true)


func _show(id: String, history: _GoapTrace) -> void:
	agent = id
	trace = history
	present = _parse(history.get_present())
	headings = []
	answer = {}
	sketch = {}
	_read_headings()
	subject_changed.emit()


func _read_headings() -> void:
	var from: int = 0 if headings.is_empty() else headings.back().number + 1
	if not headings.is_empty() and headings[0].number < trace.get_first():
		headings = headings.slice(mini(trace.get_first() - headings[0].number, headings.size()))
	headings.append_array(trace.get_headings(from))


func _send(request: Dictionary) -> void:
	requested.emit(JSON.stringify(request))


static func _parse(json: String) -> Dictionary:
	var data: Variant = null if json.is_empty() else JSON.parse_string(json)
	return data if data is Dictionary else {}
