extends Node
## With no display, plays ten minutes of the colony as a player might, and judges what was counted.

const Census := preload("census.gd")
const Colony := preload("colony.gd")
const Map := preload("map.gd")
const Pacer := preload("pacer.gd")
const SelfCheck := preload("../common/self_check.gd")

const SECONDS := 600
## What is laid at which second. The walls cross the busiest ways while colonists are on them.
const LAID: Array[Array] = [
	[100, "Wall", Rect2i(11, 4, 1, 9)],
	[100, "Wall", Rect2i(28, 6, 1, 6)],
	[170, "Mill", Rect2i(26, 15, 1, 1)],
	[170, "House", Rect2i(34, 12, 1, 1)],
	[170, "House", Rect2i(17, 13, 1, 1)],
	[260, "Wall", Rect2i(12, 4, 10, 1)],
	[260, "House", Rect2i(20, 13, 1, 1)],
	[260, "Mill", Rect2i(26, 19, 1, 1)],
	[380, "House", Rect2i(6, 17, 1, 1)],
	[380, "House", Rect2i(7, 12, 1, 1)],
	[380, "Wall", Rect2i(25, 22, 7, 1)],
	[460, "Wall", Rect2i(30, 11, 1, 2)],
]
const MOST_SHARE := 0.05

var _census := Census.new()

@onready var _colony: Colony = get_parent()
@onready var _check: SelfCheck = $"../SelfCheck"


func _ready() -> void:
	add_child(_census)
	if _check.is_running():
		await _colony.ready
		_play()


func _play() -> void:
	get_tree().process_frame.connect(Pacer.wait_for_workers)
	_colony.save_path = "user://colony_check.json"
	_census.watch(_colony.settlement)
	for entry in LAID:
		_lay_later(entry[0], entry[1], entry[2])
	await _until(200)
	for source in _colony.settlement.members("sources"):
		_colony.settlement.facts_of(source).marked = true
	var pile := _colony.settlement.facts_of(_colony.settlement.members("stockpiles")[0])
	pile.accepts = ["log", "plank", "berry", "meal"]
	await _until(300)
	_colony.save_game()
	_census.stop()
	_colony.load_game()
	_census.watch(_colony.settlement)
	DirAccess.remove_absolute(_colony.save_path)
	await _until(SECONDS)
	_judge()


func _lay_later(second: int, type: String, area: Rect2i) -> void:
	await _until(second)
	for cell in Map.cells_of(area):
		_check.expect(_colony.lay(type, cell), "there is room for a %s at %s" % [type, cell])


func _until(second: int) -> void:
	await get_tree().create_timer(second - _check.elapsed, false, true).timeout


func _judge() -> void:
	var left := _colony.settlement.members("sites").size()
	var surplus := _census.find_surplus()
	print("steps done: ", _census.done)
	_check.expect(left == 0, "every blueprint is built, and %d are not" % left)
	_check.expect(surplus.is_empty(), "the items add up, and these do not: %s" % surplus)
	_check.expect(_census.idle_share() < MOST_SHARE, "colonists are idle under 5% of the time")
	_check.expect(_census.wasted_share() < MOST_SHARE, "under 5% of the trips are wasted")
	var built: int = _census.done.get("Build", 0) + (_census.done.get("Raise", 0) >> 1)
	var figures := [built, built + left, _census.idle_share() * 100.0]
	figures.append_array([_census.wasted_trips, _census.trips])
	_check.finish(
		"built %d of %d, idle %.1f%% of the time with work, wasted %d of %d trips" % figures
	)
