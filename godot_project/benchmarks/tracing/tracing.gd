extends Node2D
## Measures what the debugger adds to a frame of a busy crowd, with and without a viewer.
##
## Short blocks with no overlay and with a hidden one take turns. Each round compares their fastest
## frames, which other work on the machine has not interrupted, and the median round counts. The
## exit code says whether the hidden overlay costs under 2%.

const _AGENTS := 1000
const _ROUNDS := 401
const _BLOCK_FRAMES := 10
const _LONG_BLOCK_FRAMES := 120
const _MOST_SHARE := 0.02

var _overlay := GoapOverlay.new()


func _ready() -> void:
	GoapServer.deterministic = true
	_overlay.agent = _add_crowd()
	await _time_frames(_LONG_BLOCK_FRAMES)
	var unwatched := _mean(await _time_frames(_LONG_BLOCK_FRAMES))
	add_child(_overlay)
	_overlay.show()
	await _time_frames(_BLOCK_FRAMES)
	# The mean, since the views are refreshed in only some of the frames.
	var watched := _mean(await _time_frames(_LONG_BLOCK_FRAMES))
	_overlay.hide()
	var ratios: Array[float] = []
	var bare: Array[float] = []
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for round_index: int in _ROUNDS:
		# The porters' work has a rhythm, with which a fixed order would fall into step.
		var is_hidden_first := random.randf() < 0.5
		var first := await _time_block(is_hidden_first)
		var second := await _time_block(not is_hidden_first)
		bare.append(second if is_hidden_first else first)
		ratios.append(first / second if is_hidden_first else second / first)
	if not _overlay.is_inside_tree():
		add_child(_overlay)
	var share := _median(ratios) - 1.0
	print("%d agents: %.2f ms a frame with no overlay" % [_AGENTS, _median(bare)])
	print("%+.1f%% with a hidden overlay that has been used" % (share * 100.0))
	print("%+.2f ms with an open overlay that watches one agent" % (watched - unwatched))
	get_tree().quit(0 if share < _MOST_SHARE else 1)


## Putting the overlay's views into the tree slows the next frames, so both kinds of block do it.
func _time_block(has_overlay: bool) -> float:
	if _overlay.is_inside_tree():
		remove_child(_overlay)
	add_child(_overlay)
	await get_tree().process_frame
	if not has_overlay:
		remove_child(_overlay)
	return (await _time_frames(_BLOCK_FRAMES)).min()


## The milliseconds of each frame, after two that absorb the change before them.
func _time_frames(count: int) -> Array[float]:
	var times: Array[float] = []
	for frame: int in count + 2:
		var began := Time.get_ticks_usec()
		await get_tree().process_frame
		times.append((Time.get_ticks_usec() - began) / 1000.0)
	return times.slice(2)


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


static func _median(values: Array[float]) -> float:
	var sorted := values.duplicate()
	sorted.sort()
	return sorted[sorted.size() >> 1]


static func _mean(values: Array[float]) -> float:
	return (
		values.reduce(func(sum: float, value: float) -> float: return sum + value) / values.size()
	)
