@tool
extends RefCounted
## What the user looks at in a feed: the present or one decision, and one goal in it.

## Something else is to be shown.
signal changed

const Feed := preload("feed.gd")
const Palette := preload("palette.gd")

## For how many seconds of game time a changed fact stays highlighted in the present.
const _HIGHLIGHT_SECONDS := 1.0

## How many earlier plans' costs a sentence names.
const _MOST_COSTS := 5

## The standings that say nothing of whether the goal has a plan.
const _UNSEARCHED: Array[String] = ["outscored", "waiting", "cooling_down", "unwanted", "searching"]

## The number of the shown decision, or -1 for the present.
var cursor := -1

var _feed: Feed
var _decision := {}
var _decision_before := {}
var _picked_goal := ""
## The goal and standing that the game was last asked about.
var _asked := []
var _recent: Array[Dictionary] = []


func _init(feed: Feed) -> void:
	_feed = feed
	feed.subject_changed.connect(_start_over)
	feed.updated.connect(_take_news)


## Shows a decision, or with -1 the present. [param before] is the one to compare its facts with.
func pick_decision(number: int, before: int) -> void:
	_decision = {} if number < 0 else _feed.get_entry(number)
	_decision_before = {} if _decision.is_empty() or before < 0 else _feed.get_entry(before)
	cursor = -1 if _decision.is_empty() else number
	_picked_goal = ""
	changed.emit()


## Shows a goal. Picking the pursued one makes the view follow the agent from goal to goal again.
func pick_goal(goal_name: String) -> void:
	_picked_goal = goal_name
	if get_goal().get("standing") == "pursued" and cursor < 0:
		_picked_goal = ""
	_asked = []
	_take_news()


## Writes a fact in the game, and asks again about the shown goal.
func edit_fact(owner_id: String, fact: String, text: String) -> void:
	_asked = []
	_feed.set_fact(owner_id, fact, text)


## Whether the game's present is shown.
func is_live() -> bool:
	return cursor < 0 and _feed.agent != ""


## The shown moment. It is empty if no agent has been seen.
func get_moment() -> Dictionary:
	return _feed.present if cursor < 0 else _decision.moment


## The facts that those of the moment are compared with.
func get_earlier_facts() -> Array:
	if cursor >= 0:
		return _decision_before.get("moment", {}).get("facts", [])
	return [] if _recent.is_empty() else _recent[0].facts


## A line on the moment as a whole.
func get_headline() -> String:
	var moment := get_moment()
	var start := "%s at %s" % [_feed.trace.get_agent(), Palette.clock(moment.time)]
	if cursor < 0:
		return "%s. %s" % [start, moment.summary]
	return "%s. Trigger: %s" % [start, _decision.heading.trigger]


## The picked goal, else that of the plan, else the best that has none, else the first.
func get_goal() -> Dictionary:
	var goals: Array = get_moment().get("goals", [])
	for wanted: String in [_picked_goal, _plan_of(get_moment()).get("goal", "")]:
		for goal: Dictionary in goals:
			if goal.name == wanted:
				return goal
	var best := {}
	for goal: Dictionary in goals:
		if best.is_empty() or _urgency(goal) > _urgency(best):
			best = goal
	return best


## What to show of the goal: a [code]caption[/code], a [code]plan[/code] and [code]causes[/code].
func get_account() -> Dictionary:
	var goal := get_goal()
	if goal.is_empty():
		return {"caption": "The agent has no goals.", "plan": {}, "causes": []}
	var account := {"caption": goal.reason, "plan": {}, "causes": goal.why_not}
	var plan := _plan_of(get_moment())
	if plan.get("goal") == goal.name:
		account.plan = plan
		if cursor >= 0 or not plan.steps.is_empty():
			account.caption = _describe(plan)
	elif _has_answer():
		var moment: Dictionary = _feed.answer.moment
		account.plan = moment.plan
		account.caption += (
			" Searched at %s: %s" % [Palette.clock(moment.time), _describe(moment.plan)]
		)
		for other: Dictionary in moment.goals:
			if other.name == goal.name:
				account.causes = other.why_not
	return account


## The entry to export: the shown search, else the latest for the shown goal, else the latest.
func get_exported() -> Dictionary:
	if cursor >= 0 or _has_answer():
		return _decision if cursor >= 0 else _feed.answer
	var goal: String = get_goal().get("name", "")
	var own := _feed.trace.get_last_search(goal)
	if own >= 0:
		return _feed.get_entry(own)
	var decisions := _feed.headings.filter(func(it: Dictionary) -> bool: return it.is_decision)
	return {} if decisions.is_empty() else _feed.get_entry(decisions.back().number)


func _start_over() -> void:
	_recent.clear()
	_asked = []
	pick_decision(-1, -1)


func _take_news() -> void:
	var present := _feed.present
	if not present.is_empty() and (_recent.is_empty() or present.time > _recent.back().time):
		_recent.append(present)
		while _recent.size() > 2 and _recent[1].time < present.time - _HIGHLIGHT_SECONDS:
			_recent.pop_front()
		# A game that runs slowly is looked at many times in a second of its own.
		_recent = _recent.slice(-30)
	var goal := get_goal()
	if is_live() and _needs_search(goal) and _asked != [goal.name, goal.standing]:
		_asked = [goal.name, goal.standing]
		_feed.ask(goal.name)
	changed.emit()


## Only a click starts a search, which may take long.
func _needs_search(goal: Dictionary) -> bool:
	if goal.is_empty() or goal.name != _picked_goal:
		return false
	return goal.standing in _UNSEARCHED or goal.standing == "no_plan" and goal.why_not.is_empty()


func _has_answer() -> bool:
	return cursor < 0 and _needs_search(get_goal()) and _feed.answer.get("goal") == _picked_goal


static func _plan_of(moment: Dictionary) -> Dictionary:
	return {} if moment.get("plan") == null else moment.plan


static func _urgency(goal: Dictionary) -> float:
	return goal.utility if goal.standing == "no_plan" and goal.utility != null else -1.0


static func _describe(plan: Dictionary) -> String:
	var count: int = plan.steps.size()
	var reason: String = plan.reason if plan.reason.right(1) in [".", "?"] else plan.reason + "."
	if plan.status in ["no_plan", "limit"]:
		return "%s has no plan: %s" % [plan.goal, reason]
	var figures := [plan.goal, count, "step" if count == 1 else "steps", Palette.figure(plan.cost)]
	var text := "%s has a plan of %d %s that costs %s." % figures
	if plan.status != "found":
		return "%s It is partial: %s" % [text, reason]
	text += " It is the cheapest." if plan.cheapest else " There may be a cheaper one."
	var earlier: Array = plan.earlier_costs.map(Palette.figure)
	if earlier.size() > _MOST_COSTS:
		earlier = [earlier[0], "..."] + earlier.slice(2 - _MOST_COSTS)
	return text if earlier.is_empty() else "%s Earlier plans cost %s." % [text, ", ".join(earlier)]
