extends RefCounted
## One run of one test method, from a fresh instance to the verdict.

const EngineState := preload("engine_state.gd")
const LogRecorder := preload("log_recorder.gd")

var _tree: SceneTree
var _recorder: LogRecorder
var _has_returned := false


func _init(tree: SceneTree, recorder: LogRecorder) -> void:
	_tree = tree
	_recorder = recorder


## Returns what went wrong: nothing if the test passed.
func run(script: GDScript, method: String) -> PackedStringArray:
	var state := EngineState.new(_tree)
	var residents := _tree.root.get_children()
	var orphans := Node.get_orphan_node_ids()
	_recorder.clear()

	var test: TestCase = script.new()
	test.name = "Test"
	test._recorder = _recorder
	# Both outlive the test, whose children may still log or check as they are freed.
	var expectations := test._expectations
	var failures := test._failures
	_tree.root.add_child(test)
	await _call_in_time(test, method, failures)

	for node in _tree.root.get_children():
		if node not in residents:
			node.queue_free()
	state.restore()
	await _tree.physics_frame
	await _tree.process_frame
	state.restore()

	for id in Node.get_orphan_node_ids():
		if id not in orphans and is_instance_id_valid(id):
			failures.append("leaked a node outside the tree: %s" % instance_from_id(id))
			instance_from_id(id).free()
	return failures + _judge_log(expectations)


func _call_in_time(test: TestCase, method: String, failures: PackedStringArray) -> void:
	var started := Time.get_ticks_msec()
	var slowdown := maxf(OS.get_environment("GOAP_SLOWDOWN").to_float(), 1.0)
	_call(test, method)
	while not _has_returned and is_instance_valid(test):
		if Time.get_ticks_msec() - started > test.timeout_seconds * slowdown * 1000.0:
			failures.append("timed out after %s s" % (test.timeout_seconds * slowdown))
			return
		await _tree.process_frame
	if not is_instance_valid(test):
		failures.append("the test was freed before it ended")
	elif test._checks == 0 and test._expectations.is_empty():
		failures.append("made no check")


func _call(test: TestCase, method: String) -> void:
	await test.call("before_each")
	await test.call(method)
	await test.call("after_each")
	_has_returned = true


func _judge_log(expectations: Array[Dictionary]) -> PackedStringArray:
	var failures: PackedStringArray = []
	var entries := _recorder.entries()
	for expectation in expectations:
		var matches := entries.filter(_matches.bind(expectation))
		for entry: LogRecorder.Entry in matches:
			entry.is_expected = true
		var times: int = expectation.times
		if matches.size() != times and (times >= 0 or matches.is_empty()):
			var wanted := "some" if times < 0 else str(times)
			var counts := [wanted, expectation.text, matches.size()]
			failures.append('expected %s of "%s" in the log, got %d' % counts)
	for entry in entries:
		if entry.is_expected:
			# Tells whoever reads the whole log, as `just test` does, that this one is meant.
			print("EXPECTED: ", entry.text.get_slice("\n", 0).strip_edges())
		else:
			var kind := "warning" if entry.is_warning else "error"
			failures.append("unexpected %s: %s" % [kind, entry.text])
	return failures


static func _matches(entry: LogRecorder.Entry, expectation: Dictionary) -> bool:
	# A panic that quotes the expected words is still a panic.
	if "[panic" in entry.text and "panic" not in expectation.text:
		return false
	return entry.is_warning == expectation.is_warning and expectation.text in entry.text
