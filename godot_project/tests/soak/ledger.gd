extends RefCounted
## Holds a game to the rules that nothing may break, and notes each breach.

var breaches := []
var starts := 0
var successes := 0
## A load aborts even the steps that have had their effects. [method restart] clears it.
var is_loading := false

## The steps that have started and not stopped, each with its action's instance id.
var _open := {}
## Those whose `await` has returned SUCCESS, and so may have had their effects before their stop.
var _early := {}
## The work that was there, or was owed by a save, before the stops since.
var _work_seen := 0
var _owed := 0
## The loaded steps that end with no hook, since their own script had freed their target.
var _unheard := 0


func started(step: GoapStep):
	starts += 1
	require(not _open.has(step), "a step started twice")
	_open[step] = step.action.get_instance_id()


func succeeded_early(step: GoapStep):
	_early[step] = true


## Every action adds 1 to the world's `work`, so the work must keep pace with the successes.
func stopped(step: GoapStep, outcome, facts: GoapFacts):
	require(_open.erase(step), "a step stopped that was not running")
	_early.erase(step)
	successes += int(outcome == GoapAction.SUCCESS)
	_work_seen += int(outcome == GoapAction.SUCCESS)
	if is_loading or not facts.has("work"):
		return
	var extra: int = facts.work - _work_seen
	# A step whose action is freed has no stop, and may have succeeded unseen.
	var most := _write_off() + _count_early() + _unheard
	require(extra >= -_owed and extra <= most, "effects were applied %+d times too often" % extra)


## The facts have been replaced, by a new scene or by a save in which [param owed] steps were early.
func restart(facts: GoapFacts, owed := 0, agents := []):
	_unheard = (
		agents.filter(func(it): return it.current_step and it.current_step not in _open).size()
	)
	_work_seen = facts.work
	_owed = owed
	is_loading = false


func check_claims(objects):
	for object: GoapObject in objects:
		require(object.facts.n >= 0, "something was spent twice")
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
	_early.clear()
	require(_open.is_empty(), "%d steps never stopped" % _open.size())


func require(holds, breach):
	if not holds and breach not in breaches:
		breaches.append(breach)


func _count_early() -> int:
	return _early.keys().filter(func(step): return step in _open).size()


func _write_off(for_good := false) -> int:
	var orphans := _open.keys().filter(func(step): return not is_instance_id_valid(_open[step]))
	if for_good:
		for step in orphans:
			_open.erase(step)
			_early.erase(step)
	return orphans.size()
