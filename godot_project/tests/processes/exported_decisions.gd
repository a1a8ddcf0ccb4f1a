extends SceneTree
## Watches agents in each demo, and holds GOAP_COMMAND to the plan and cost of every decision,
## and of a search for each of their goals.

const Feed := preload("res://addons/goap/debug/feed.gd")

const DEMOS := ["mailroom", "survival", "zombies", "squad", "restaurant"]
const PATH := "user://exported_decision.json"

## Each demo is watched for this many turns, of one agent each, and this many frames a turn.
const TURNS := 6
const FRAMES := 900

## The fewest decisions with a plan, taken while they were watched, that make the check worth much.
const LEAST_PLANS := 2

var _feed = Feed.new()
var _has_failed := false


func _initialize():
	_feed.requested.connect(_serve)
	for demo in DEMOS:
		await _check(demo)
	DirAccess.remove_absolute(PATH)
	quit(1 if _has_failed else 0)


func _serve(request):
	for report in _GoapTrace.serve(get_instance_id(), request):
		_feed.receive(report)


func _check(demo):
	var scene = load("res://demos/%s/%s.tscn" % [demo, demo]).instantiate()
	root.add_child(scene)
	if scene.has_node("ScriptedFight"):
		scene.get_node("ScriptedFight").play.call_deferred()
	var entries = []
	var plans = 0
	for turn in TURNS:
		await physics_frame
		var agents = _GoapTrace.get_agents()
		_feed.forget_game()
		_feed.watch(str(agents[turn * agents.size() / TURNS].get_instance_id()))
		for frame in FRAMES:
			await process_frame
			_feed.poll(1.0 / 60.0)
		for heading in _feed.headings.filter(func(it): return it.is_decision):
			entries.append(_feed.get_entry(heading.number))
			plans += int(heading.number > 0 and not heading.is_trouble)
		for goal in _feed.present.goals if _feed.agent != "" else []:
			_feed.ask(goal.name)
			entries.append(_feed.answer)
	_feed.unwatch()
	scene.free()
	entries = entries.filter(func(entry): return entry.moment.plan != null)
	entries.map(_compare)
	var counts = {"searches": entries.size(), "followed": plans}
	for key in ["distance", "function", "allows", "sights"]:
		counts[key] = entries.filter(func(entry): return '"%s":' % key in entry.problem).size()
	_has_failed = _has_failed or plans < LEAST_PLANS
	print("%s %s: %s" % ["FAIL" if _has_failed else "ok  ", demo, counts])


func _compare(entry):
	FileAccess.open(PATH, FileAccess.WRITE).store_string(entry.problem)
	var output = []
	var arguments = ["plan", "--json", ProjectSettings.globalize_path(PATH)]
	OS.execute(OS.get_environment("GOAP_COMMAND"), arguments, output)
	var planned = JSON.parse_string(output[0]) if output[0] else {}
	var shown = entry.moment.plan
	var expected = [shown.status, shown.steps.map(func(step): return step.action)]
	var cost = planned.get("cost") if planned.get("cost") != null else 0.0
	if [planned.get("status"), planned.get("plan")] != expected or abs(cost - shown.cost) > 1e-6:
		_has_failed = true
		print(
			(
				"%s\nFAIL the game had %s at %s, not %s"
				% [entry.problem, expected, shown.cost, planned]
			)
		)
