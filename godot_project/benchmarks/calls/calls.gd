extends Node
## Times the public calls in a town of the usual size, and with ten times its agents, objects, facts
## or goals. A call may take 15 times as long where its job is ten times as large, and else 3 times.

const Town := preload("town.gd")
const ALL := ["agents", "objects", "facts", "goals"]
## What the job of each call grows with, if anything.
const JOBS: Dictionary[String, Array] = {
	"plan_now": ["objects"],
	"explain": ["objects", "goals"],
	"get_cause": ["objects", "goals"],
	"get_utility": ["goals"],
	"get_goals": ["goals"],
	"advance": ["goals"],
	"replan, advance": ["objects", "goals"],
	"reset": ["facts"],
	"facts.to_dictionary": ["facts"],
	"add and free an agent": ["facts"],
	"save_state of one agent": ["facts"],
	"load_state of one agent": ["facts"],
	"save_state": ALL,
	"load_state": ALL,
	"a frame": ["agents", "objects", "goals"],
	"a frame with the overlay": ["agents", "facts", "goals"],
}
## Times below this many microseconds count as this, since the clock cannot tell them apart.
const LEAST := 1.0


func _ready() -> void:
	var usual := await _measure(Town.USUAL)
	var larger: Array[Dictionary] = []
	for what: String in ALL:
		var sizes := Town.USUAL.duplicate()
		sizes[what] *= 10
		larger.append(await _measure(sizes))
	print("usual: ", Town.USUAL)
	print("%-28s %10s %8s %8s %8s %8s" % (["", "µs"] + ALL))
	var missed := 0
	for title in usual:
		var row := "%-28s %10.1f" % [title, usual[title]]
		for index in ALL.size():
			var ratio: float = maxf(larger[index][title], LEAST) / maxf(usual[title], LEAST)
			var is_missed := ratio > (15.0 if ALL[index] in JOBS.get(title, []) else 3.0)
			missed += int(is_missed)
			row += " %7.1f%s" % [ratio, "!" if is_missed else "×"]
		print(row)
	get_tree().quit(mini(missed, 1))


func _measure(sizes: Dictionary[String, int]) -> Dictionary[String, float]:
	var town := Town.new(sizes)
	add_child(town)
	await _frame_usec(600)
	var times: Dictionary[String, float] = {}
	times["a frame"] = await _frame_usec(120)
	var overlay := GoapOverlay.new()
	overlay.agent = town.agents[1]
	add_child(overlay)
	overlay.show()
	await _frame_usec(30)
	times["a frame with the overlay"] = await _frame_usec(120)
	overlay.free()
	var calls := _calls(town)
	for title in calls:
		times[title] = _call_usec(calls[title])
		await get_tree().physics_frame
	town.free()
	return times


func _calls(town: Town) -> Dictionary[String, Callable]:
	var agent := town.agents[0]
	var stack := town.stacks[0]
	var whole := GoapServer.save_state(town)
	var one := GoapServer.save_state(agent.actor, false)
	return {
		"plan_now": agent.plan_now.bind(town.haul),
		"explain": agent.explain.bind(town.wish),
		"get_cause": agent.get_cause.bind(town.wish),
		"get_utility": agent.get_utility.bind(town.wish),
		"get_goals": agent.get_goals,
		"advance": agent.advance.bind(0.001),
		"replan, advance": _both.bind(agent.replan, agent.advance.bind(0.001)),
		"current_plan": agent.get.bind("current_plan"),
		"get_claims": agent.get_claims,
		"notice, forget": _both.bind(agent.notice.bind(stack), agent.forget.bind(stack)),
		"get_noticed": agent.get_noticed,
		"read a fact": func() -> Variant: return agent.facts.wood,
		"write a fact": func() -> void: agent.facts.wood += 1,
		"write an object's fact": func() -> void: agent.facts_of(stack).n += 1,
		"write a world fact": func() -> void: agent.world.hour = randi(),
		"facts.to_dictionary": func() -> Dictionary: return agent.facts.to_dictionary(),
		"get_stats": GoapServer.get_stats,
		"reset": agent.reset,
		"add and free an agent": _add_and_free.bind(town, agent.actor),
		"add and free an object": _add_and_free.bind(town, stack),
		"save_state of one agent": GoapServer.save_state.bind(agent.actor, false),
		"load_state of one agent": GoapServer.load_state.bind(agent.actor, one),
		"save_state": GoapServer.save_state.bind(town),
		"load_state": GoapServer.load_state.bind(town, whole),
	}


func _both(first: Callable, second: Callable) -> void:
	first.call()
	second.call()


func _add_and_free(town: Town, model: Node) -> void:
	var copy := model.duplicate()
	town.add_child(copy)
	copy.free()


## The median of as many calls as fit in 50 ms, and at least five.
func _call_usec(work: Callable) -> float:
	var times: PackedInt64Array = []
	var end := Time.get_ticks_usec() + 50_000
	while times.size() < 5 or Time.get_ticks_usec() < end:
		var began := Time.get_ticks_usec()
		work.call()
		times.append(Time.get_ticks_usec() - began)
	times.sort()
	return times[times.size() >> 1]


## The mean, since the overlay works in only some frames.
func _frame_usec(frames: int) -> float:
	var began := Time.get_ticks_usec()
	for frame in frames:
		await get_tree().physics_frame
	return float(Time.get_ticks_usec() - began) / frames
