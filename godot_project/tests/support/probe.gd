extends GoapAction
## An action whose hooks are callables, and which counts their calls.

var start := func(_step): pass
var perform := func(_step): return SUCCESS
var stop := func(_step, _outcome): pass
var starts := 0
var outcomes := []


func _start(step):
	starts += 1
	start.call(step)


func _perform(step, _delta):
	return await perform.call(step)


func _stop(step, outcome):
	outcomes.append(outcome)
	stop.call(step, outcome)
