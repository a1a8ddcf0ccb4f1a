extends Node
## Counts the frames that the demo's soldiers take to answer a stimulus, with default settings.
##
## All hear it in one frame: a stone while they patrol, and a grenade in the middle of a fight.
## Arguments give the numbers of soldiers, in twenties. Only twenty are held to targets.

const Yard := preload("yard.gd")

const ROUNDS := 12
## A soldier who has not answered after so many frames is counted with this figure.
const PATIENCE := 120
const REST := 90
const PLACES: Array[Vector3] = [
	Vector3(-2.0, 0.0, 3.0), Vector3(-2.0, 0.0, -3.5), Vector3(3.0, 0.0, 2.0)
]

var _missed := 0
var _yards: Array[Yard] = []
var _awaited: StringName
var _sounded_in := 0
var _delays: Dictionary[GoapAgent, float] = {}
var _thinking: Array[float] = []
var _working: Array[float] = []


func _ready() -> void:
	print("%s, %d cores" % [OS.get_processor_name(), OS.get_processor_count()])
	var wanted := OS.get_cmdline_user_args()
	for soldiers in wanted if wanted else PackedStringArray(["20", "200"]):
		await _trial(int(soldiers))
	get_tree().quit(mini(_missed, 1))


func _physics_process(_delta: float) -> void:
	var stats := GoapServer.get_stats()
	_thinking.append(stats.think_usec)
	_working.append(stats.frame_usec)


func _trial(soldiers: int) -> void:
	print("\n== %d soldiers" % soldiers)
	while _yards.size() * Yard.SOLDIERS < soldiers:
		_yards.append(Yard.new(Vector3.RIGHT * 100.0 * _yards.size()))
		add_child(_yards[-1])
		for soldier in _yards[-1].soldiers:
			soldier.agent.step_started.connect(_on_started)
	await _wait(4 * REST)
	_thinking.clear()
	_working.clear()
	var has_targets := soldiers <= Yard.SOLDIERS
	_report("a stone", await _provoke(&"noise", &"noise", &"LookAround"), has_targets)
	for yard in _yards:
		yard.start_fight()
	await _wait(REST)
	_report("a grenade", await _provoke(&"grenade", &"danger", &"RunAway"), has_targets)
	var budget: int = GoapServer.frame_budget_usec
	print(
		"µs a frame, at the median and the 90th and 99th percentiles, with a budget of %d" % budget
	)
	print("  thinking: %d, %d, %d" % _spread(_thinking))
	print("  with sensors and steps: %d, %d, %d" % _spread(_working))
	if has_targets:
		_judge("90th percentile of thinking / budget", _share(_thinking, 0.9) / budget, 1.0)
	for yard in _yards:
		yard.free()
	_yards.clear()


## Returns the delay of each soldier in each round. Between rounds they forget the [param fact].
func _provoke(kind: StringName, fact: StringName, answer: StringName) -> Array[float]:
	var delays: Array[float] = []
	_awaited = answer
	for turn in ROUNDS:
		_delays.clear()
		_sounded_in = Engine.get_physics_frames()
		for yard in _yards:
			yard.sound(kind, PLACES[turn % PLACES.size()])
		while _delays.size() < _yards.size() * Yard.SOLDIERS and _elapsed() < PATIENCE:
			await _wait(1)
		for yard in _yards:
			for soldier in yard.soldiers:
				delays.append(_delays.get(soldier.agent, PATIENCE))
		await _wait(REST / 2)
		for yard in _yards:
			for soldier in yard.soldiers:
				soldier.agent.facts[fact] = null
		await _wait(REST + turn)
	return delays


func _on_started(step: GoapStep) -> void:
	if step.action.name == _awaited:
		_delays.get_or_add(step.agent, _elapsed())


## Agents have had their turn when the stimulus comes, so the quickest answer takes one frame.
func _elapsed() -> int:
	return Engine.get_physics_frames() - _sounded_in


func _report(stimulus: String, delays: Array[float], has_targets: bool) -> void:
	var figures: Array = [stimulus] + _spread(delays) + [delays.min(), delays.max()]
	print("frames to answer %s: median %d, 90th %d, 99th %d, from %d to %d" % figures)
	if has_targets:
		_judge("median", _share(delays, 0.5), 2.0)
		_judge("99th percentile", _share(delays, 0.99), 4.0)


func _judge(what: String, figure: float, limit: float) -> void:
	_missed += int(figure > limit)
	print(
		"  %s: %.2f (at most %s) %s" % [what, figure, limit, "MISSED" if figure > limit else "ok"]
	)


func _spread(figures: Array[float]) -> Array:
	return [_share(figures, 0.5), _share(figures, 0.9), _share(figures, 0.99)]


func _share(figures: Array[float], share: float) -> float:
	figures.sort()
	return figures[int(figures.size() * share)]


func _wait(frames: int) -> void:
	for frame in frames:
		await get_tree().physics_frame
