extends RefCounted
## Holds a game to the rules that nothing may break, and notes each breach.

var breaches := []
var starts := 0
var successes := 0

## The steps that have started and not stopped, each with its action's instance id.
var _open := {}
var _work_seen := 0


func started(step: GoapStep):
	starts += 1
	require(not _open.has(step), "a step started twice")
	_open[step] = step.action.get_instance_id()


## Every action adds 1 to the world's `work`, so each stop must find it one up or unchanged.
func stopped(step: GoapStep, outcome, facts: GoapFacts):
	require(_open.erase(step), "a step stopped that was not running")
	successes += int(outcome == GoapAction.SUCCESS)
	if not facts.has("work"):
		return
	var done: int = facts.work - _work_seen - int(outcome == GoapAction.SUCCESS)
	# A step whose action is freed has no stop, and may have succeeded unseen.
	require(done >= 0 and done <= _write_off(), "effects were applied %+d times too often" % done)
	_work_seen = facts.work


## The facts have been replaced, by a new scene or a save.
func restart(facts: GoapFacts):
	_work_seen = facts.work


func check_claims(objects):
	for object: GoapObject in objects:
		var holders := object.get_claimants()
		require(object.capacity == 0 or holders.size() <= object.capacity, "a claim above capacity")
		for agent in holders:
			require(agent.active and agent.is_inside_tree(), "a claim was left behind")
			require(
				object.get_parent() in agent.get_claims(), "a claim that its agent does not know"
			)


## Call it when no agent is active.
func check_all_stopped():
	_write_off(true)
	require(_open.is_empty(), "%d steps never stopped" % _open.size())


func require(holds, breach):
	if not holds and breach not in breaches:
		breaches.append(breach)


func _write_off(for_good := false) -> int:
	var orphans := _open.keys().filter(func(step): return not is_instance_id_valid(_open[step]))
	if for_good:
		for step in orphans:
			_open.erase(step)
	return orphans.size()
