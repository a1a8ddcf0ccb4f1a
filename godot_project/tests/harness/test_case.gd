class_name TestCase
extends Node
## The base of every `*_test.gd`.
##
## Each `test_*` method runs on a fresh instance in the tree, and may `await`. It fails if a check
## fails, if it makes no check, if it logs an error or a warning that it does not expect, if it
## leaves a node outside the tree unfreed, or if it runs out of time.

const LogRecorder := preload("log_recorder.gd")

## Real seconds that the test may take. A slow test raises it.
var timeout_seconds := 60.0

var _recorder: LogRecorder
var _checks := 0
var _failures: PackedStringArray = []
var _expectations: Array[Dictionary] = []


## Runs before each test, and may `await`.
func before_each() -> void:
	pass


## Runs after each test that ends in time, and may `await`.
func after_each() -> void:
	pass


## Like every check, returns whether it held, so that a test can stop early.
func check(condition: bool, message := "") -> bool:
	return _record(condition, "check failed", message)


func check_eq(actual: Variant, expected: Variant, message := "") -> bool:
	var problem := "expected %s, got %s" % [_show(expected), _show(actual)]
	return _record(_are_equal(actual, expected), problem, message)


func check_ne(actual: Variant, other: Variant, message := "") -> bool:
	return _record(not _are_equal(actual, other), "expected anything but " + _show(other), message)


## For numbers and vectors.
func check_near(actual: Variant, expected: Variant, tolerance := 0.0001, message := "") -> bool:
	var difference: Variant = actual - expected
	var gap: float = absf(difference) if _is_number(difference) else difference.length()
	var problem := "expected %s within %s, got %s" % [expected, tolerance, actual]
	return _record(gap <= tolerance, problem, message)


## For a part of a text, an item of an array or a key of a dictionary.
func check_contains(whole: Variant, part: Variant, message := "") -> bool:
	return _record(part in whole, "expected %s in %s" % [_show(part), _show(whole)], message)


func fail(message: String) -> void:
	_record(false, message, "")


## Expects errors that contain [param text], logged before or after this call: exactly
## [param times] of them, or with -1 at least one.
func expect_error(text: String, times := -1) -> void:
	_expectations.append({"is_warning": false, "text": text, "times": times})


## As [method expect_error], for warnings.
func expect_warning(text: String, times := -1) -> void:
	_expectations.append({"is_warning": true, "text": text, "times": times})


## The errors, script errors included, that this test has logged so far.
func logged_errors() -> PackedStringArray:
	return _logged(false)


func logged_warnings() -> PackedStringArray:
	return _logged(true)


## Waits until [param count] more physics frames have run to their end.
func frames(count := 1) -> void:
	for i in count:
		await get_tree().physics_frame
		await get_tree().process_frame


## Waits until [param condition] holds, and checks that it does within [param max_frames].
func until(condition: Callable, max_frames := 600, message := "") -> bool:
	var place := _place()
	var holds: bool = condition.call()
	var waited := 0
	while not holds and waited < max_frames:
		await frames(1)
		waited += 1
		holds = condition.call()
	return _record(holds, "still false after %d frames" % max_frames, message, place)


func _record(holds: bool, problem: String, message: String, place := "") -> bool:
	_checks += 1
	if not holds:
		var prefix := place if place else _place()
		_failures.append(prefix + (message + ": " if message else "") + problem)
	return holds


## The nearest line of the call stack that is outside this file.
func _place() -> String:
	for frame: Dictionary in get_stack():
		if not frame.source.ends_with("/test_case.gd"):
			return "%s:%d: " % [frame.source.get_file(), frame.line]
	return ""


func _logged(is_warning: bool) -> PackedStringArray:
	var texts: PackedStringArray = []
	for entry in _recorder.entries():
		if entry.is_warning == is_warning:
			texts.append(entry.text)
	return texts


## `==`, except that a packed array equals a plain one, and unrelated types differ without an error.
static func _are_equal(a: Variant, b: Variant) -> bool:
	if typeof(a) >= TYPE_ARRAY and typeof(b) >= TYPE_ARRAY:
		if a.size() != b.size():
			return false
		return range(a.size()).all(func(i: int) -> bool: return _are_equal(a[i], b[i]))
	for family: Array in [
		[TYPE_INT, TYPE_FLOAT], [TYPE_STRING, TYPE_STRING_NAME], [TYPE_NIL, TYPE_OBJECT]
	]:
		if typeof(a) in family and typeof(b) in family:
			return a == b
	return typeof(a) == typeof(b) and a == b


static func _is_number(value: Variant) -> bool:
	return typeof(value) in [TYPE_INT, TYPE_FLOAT]


static func _show(value: Variant) -> String:
	return '"%s"' % value if typeof(value) in [TYPE_STRING, TYPE_STRING_NAME] else str(value)
