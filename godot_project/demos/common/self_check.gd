extends Node
## Lets a demo check itself when it is run with no display.
##
## Add it to the demo's scene. When [method is_running], the demo plays a fixed batch, states what
## must hold with [method expect], and ends with [method finish]. The exit code is the verdict.

## The time is up. The check has failed; a listener may still [method finish] it with its figures.
signal timed_out

## The seconds of game time after which the check fails. Leave room: with `--fixed-fps`, hundreds of
## frames can pass while a thread plans or builds the navigation map.
@export var time_limit := 600.0

## The seconds of game time so far.
var elapsed := 0.0

var _has_failed := false
var _is_finished := false


func _ready() -> void:
	set_physics_process(is_running())


func _physics_process(delta: float) -> void:
	elapsed += delta
	if elapsed > time_limit:
		expect(false, "it ends within %d s of game time" % time_limit)
		timed_out.emit()
		finish("out of time")


## Whether the demo is the main scene, not a part of a test, and either there is no display or it
## was exported with the feature `self_check`.
func is_running() -> bool:
	var is_wanted := DisplayServer.get_name() == "headless" or OS.has_feature("self_check")
	return is_wanted and owner == get_tree().current_scene


## Fails the check unless [param holds], which it returns. [param claim] says what should be true.
func expect(holds: bool, claim: String) -> bool:
	if not holds:
		_has_failed = true
		print("FAILED: ", claim)
	return holds


## Prints [param verdict] and quits: with 0 if all that was expected held, else with 1.
func finish(verdict: String) -> void:
	if _is_finished:
		return
	_is_finished = true
	set_physics_process(false)
	print(verdict)
	get_tree().quit(1 if _has_failed else 0)
