extends Node
## Counts what colonists really do: their trips, their idle time, and the items made and used.

const Catalog := preload("catalog.gd")
const Settlement := preload("settlement.gd")

## The frames between two looks at who is idle.
const INTERVAL := 15

## How many steps of each action have succeeded.
var done: Dictionary[String, int] = {}
var trips := 0
var wasted_trips := 0
## In looks at one colonist: how often there was work for it, and how often it then stood idle.
var looks := 0
var idle_looks := 0

var _settlement: Settlement
## The items that there should be, going by the steps that have succeeded.
var _expected: Dictionary[String, int] = {}
var _frames := 0


func _physics_process(_delta: float) -> void:
	_frames += 1
	if _settlement and _frames % INTERVAL == 0:
		_look()


## Counts on in this settlement, which is the first or was loaded from a save of the last.
func watch(settlement: Settlement) -> void:
	_settlement = settlement
	for agent in settlement.agents:
		agent.step_stopped.connect(_on_step_stopped)


## Call it before the settlement is freed, which aborts its steps.
func stop() -> void:
	for agent in _settlement.agents:
		agent.step_stopped.disconnect(_on_step_stopped)
	_settlement = null


func idle_share() -> float:
	return idle_looks / maxf(looks, 1.0)


func wasted_share() -> float:
	return wasted_trips / maxf(trips, 1.0)


## For each item that does not add up, how many more there are than there should be.
func find_surplus() -> Dictionary[String, int]:
	var surplus: Dictionary[String, int] = {}
	for stack in _settlement.members("stacks"):
		var facts := _settlement.facts_of(stack)
		_add(surplus, {facts.kind: facts.n})
	for agent in _settlement.agents:
		_add(surplus, agent.facts.bag.to_dictionary())
	for thing in _settlement.get_children():
		if thing.get_meta(&"type", "") in Catalog.BUILDINGS:
			_add(surplus, Catalog.BUILDINGS[thing.get_meta(&"type")].needs)
			_add(surplus, _settlement.facts_of(thing).needs.to_dictionary(), -1)
	_add(surplus, _expected, -1)
	for kind: String in surplus.keys():
		if surplus[kind] == 0:
			surplus.erase(kind)
	return surplus


func _add(to: Dictionary[String, int], items: Dictionary, times := 1) -> void:
	for kind: String in items:
		to[kind] = to.get(kind, 0) + items[kind] * times


func _on_step_stopped(step: GoapStep, outcome: int) -> void:
	if step.distance > 0.0:
		trips += 1
		wasted_trips += int(outcome != GoapAction.SUCCESS)
	if outcome != GoapAction.SUCCESS:
		return
	var action := String(step.action.name)
	done[action] = done.get(action, 0) + 1
	match action:
		"Gather":
			var source := Catalog.SOURCES[step.target.get_meta(&"type")]
			_add(_expected, {source.kind: source.yields})
		"Craft", "Cook":
			var recipe := Catalog.BENCHES[step.target.get_meta(&"type")]
			_add(_expected, recipe.needs, -1)
			_add(_expected, {recipe.makes: recipe.count})
		"Eat":
			_add(_expected, {"meal": 1}, -1)


## One who waits for a partner is idle too. There is work for as many as there are open jobs.
func _look() -> void:
	var planned: Dictionary[Node, int] = {}
	var at_work: Dictionary[Node, int] = {}
	var idle := 0
	for agent in _settlement.agents:
		var step := agent.current_step
		idle += int(step == null)
		if step and step.action.name == &"Raise":
			var is_there: bool = agent.actor.position.distance_to(step.target.position) < 32.0
			at_work[step.target] = at_work.get(step.target, 0) + int(is_there)
	idle += at_work.values().count(1)
	looks += _settlement.agents.size() - idle
	if idle == 0:
		return
	for agent in _settlement.agents:
		for step: GoapStep in agent.current_plan.steps if agent.current_plan else []:
			if step.target is Node:
				planned[step.target] = 1
	var with_work := mini(idle, _count_open_jobs(planned))
	looks += with_work
	idle_looks += with_work


## The jobs that are plainly there, and in nobody's plan. It does not ask the planner.
func _count_open_jobs(planned: Dictionary[Node, int]) -> int:
	var jobs := 0
	var room: Dictionary[String, bool] = {}
	var spare: Dictionary[String, bool] = {}
	for slot in _settlement.members("slots"):
		var facts := _settlement.facts_of(slot)
		if slot not in planned and facts.kind in _settlement.facts_of(facts.pile).accepts:
			room[facts.kind] = room.get(facts.kind, false) or facts.room > 0
			spare[facts.kind] = spare.get(facts.kind, false) or facts.n >= facts.armful
	for source in _settlement.members("sources"):
		var facts := _settlement.facts_of(source)
		if source not in planned:
			var can_haul: bool = facts.n > 0 and room.get(facts.kind, false)
			jobs += int(facts.marked and facts.yields > 0 or can_haul)
	for recipe: Dictionary in Catalog.BENCHES.values():
		var is_spare := func(kind: String) -> bool: return spare.get(kind, false)
		spare[recipe.makes] = is_spare.call(recipe.makes) or recipe.needs.keys().all(is_spare)
	for site in _settlement.members("sites"):
		var needs: GoapTable = _settlement.facts_of(site).needs
		var missing := Array(needs.keys()).filter(
			func(kind: String) -> bool: return needs[kind] > 0
		)
		if site not in planned:
			var can_supply := missing.any(func(it: String) -> bool: return spare.get(it, false))
			jobs += int(missing.is_empty() or can_supply)
	return jobs
