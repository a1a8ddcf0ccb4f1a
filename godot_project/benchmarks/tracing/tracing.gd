extends Node2D
## Measures what the debugger adds to a frame of a busy crowd, with and without a viewer.
##
## The modes take turns in short blocks, and each block is set against the bare one of its round, so
## that load on the machine cancels out. The exit code says whether nobody watching costs under 2%.

enum Mode { BARE, HIDDEN, WATCHING }

const _AGENTS := 1000
const _ROUNDS := 301
const _BLOCK_FRAMES := 12
const _MOST_SHARE := 0.02
const _TITLES: Dictionary[Mode, String] = {
	Mode.HIDDEN: "a hidden overlay that has been used",
	Mode.WATCHING: "an open overlay that watches one agent",
}

var _overlay := GoapOverlay.new()


func _ready() -> void:
	GoapServer.deterministic = true
	_overlay.agent = _add_crowd()
	add_child(_overlay)
	await _time_block(Mode.WATCHING)
	var times: Dictionary[Mode, Array] = {Mode.BARE: [], Mode.HIDDEN: [], Mode.WATCHING: []}
	for round_index: int in _ROUNDS:
		var order: Array[Mode] = [Mode.BARE, Mode.HIDDEN]
		if round_index % 2 == 1:
			order.reverse()
		order.append(Mode.WATCHING)
		for mode: Mode in order:
			times[mode].append(await _time_block(mode))
	var bare: Array = times[Mode.BARE]
	print("%d agents, %.2f ms a frame with no overlay" % [_AGENTS, _median(bare) / 1000.0])
	var shares: Dictionary[Mode, float] = {}
	for mode: Mode in _TITLES:
		var ratios := range(_ROUNDS).map(func(at: int) -> float: return times[mode][at] / bare[at])
		shares[mode] = _median(ratios) - 1.0
		var added := shares[mode] * _median(bare) / 1000.0
		print("%+6.1f%% (%+.3f ms) with %s" % [shares[mode] * 100.0, added, _TITLES[mode]])
	get_tree().quit(0 if shares[Mode.HIDDEN] < _MOST_SHARE else 1)


## The mean microseconds of a frame.
func _time_block(mode: Mode) -> float:
	if mode == Mode.BARE and _overlay.is_inside_tree():
		remove_child(_overlay)
	elif mode != Mode.BARE and not _overlay.is_inside_tree():
		add_child(_overlay)
	_overlay.visible = mode == Mode.WATCHING
	for frame: int in 3:
		await get_tree().process_frame
	var began := Time.get_ticks_usec()
	for frame: int in _BLOCK_FRAMES:
		await get_tree().process_frame
	return float(Time.get_ticks_usec() - began) / _BLOCK_FRAMES


## Porters that each plan about once a second. Returns one of them.
func _add_crowd() -> GoapAgent:
	var work := Node.new()
	var goal := GoapGoal.new()
	goal.name = "Deliver"
	goal.conditions = ["delivered > initial(delivered)"]
	work.add_child(goal)
	work.add_child(_errand("Load", 0.0, "not loaded", ["loaded = true"]))
	work.add_child(_errand("Unload", 80.0, "loaded", ["loaded = false", "delivered += 1"]))
	add_child(work)
	var agent: GoapAgent = null
	for number: int in _AGENTS:
		var actor := Node2D.new()
		actor.position = Vector2(number % 97, number % 89)
		agent = GoapAgent.new()
		agent.behaviors = [work]
		agent.initial_facts = {"loaded": false, "delivered": 0}
		agent.speed = 80.0 + number % 61
		actor.add_child(agent)
		add_child(actor)
	return agent


func _errand(title: String, x: float, condition: String, effects: PackedStringArray) -> GoapAction:
	var place := Node2D.new()
	place.position.x = x
	place.add_to_group(title)
	place.add_child(GoapObject.new())
	add_child(place)
	var action := SpatialAction.new()
	action.name = title
	action.target_group = title
	action.requires = [condition]
	action.effects = effects
	return action


static func _median(values: Array) -> float:
	var sorted := values.duplicate()
	sorted.sort()
	return sorted[sorted.size() >> 1]
