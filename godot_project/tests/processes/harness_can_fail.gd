extends SceneTree
## Runs the test runner and the type check on faulty scripts, and holds them to naming each fault.

const FAILING := "--folder=res://tests/harness/failing"
const RUNNER_SAYS := [
	"faults_test.gd:6: on purpose: check failed",
	'expected [1, "b"], got [1, "a"]',
	"expected anything but 1.0",
	"expected (1.0, 0.0) within 0.5, got (0.0, 0.0)",
	'expected "potion" in "gem"',
	"made no check",
	"faults_test.gd:30: still false after 3 frames",
	"timed out after 0.05 s",
	"unexpected error: Invalid call. Nonexistent function 'fly'",
	"unexpected warning: stray",
	"unexpected error: parting",
	'expected some of "never said" in the log, got 0',
	'expected 1 of "echo" in the log, got 2',
	"leaked a node outside the tree",
	"does not compile",
	"\n0 passed, 15 failed",
]

var _has_failed := false


func _initialize():
	_expect_failure("runner.gd", [FAILING], RUNNER_SAYS)
	_expect_failure("runner.gd", [FAILING, "--share=1/2"], ["\n0 passed, 14 failed"])
	_expect_failure("runner.gd", [FAILING, "--share=2/2"], ["\n0 passed, 1 failed"])
	_expect_failure("runner.gd", ["--filter=no such test"], ["no test matches"])
	_expect_failure("type_check.gd", [FAILING], ["FAIL res://tests/harness/failing/untyped.gd"])
	quit(1 if _has_failed else 0)


func _expect_failure(script, options, phrases):
	var arguments = ["--headless", "--path", ProjectSettings.globalize_path("res://")]
	arguments += ["--fixed-fps", "60", "--script", "res://tests/harness/" + script, "--"] + options
	var output = []
	var code = OS.execute(OS.get_executable_path(), arguments, output, true)
	var missing = phrases.filter(func(phrase): return phrase not in output[0])
	if code == 1 and missing.is_empty():
		print("ok   %s %s fails as it should" % [script, " ".join(options)])
	else:
		_has_failed = true
		print("%s\nFAIL %s exited with %d, and did not say %s" % [output[0], script, code, missing])
