extends Node
## The Goblin Mailroom: loot teleports in, and goblins plan how to get it back to the dungeon.
##
## This script is only the player's side. The goblins' goals and actions are the nodes under `Agent`
## in `goblin/goblin.tscn`, and the cauldron in `room/room.tscn` brings one more.

const Batch := preload("batch.gd")
const DemoHud := preload("../common/demo_hud.gd")
const Kinds := preload("loot/kinds.gd")
const Room := preload("room/room.gd")
const SelfCheck := preload("../common/self_check.gd")

const MOST_GOBLINS := 8
const MOST_LOOT := 60
## The dungeon sends more while the hall, or the side room, holds fewer than this.
const HALL_BACKLOG := 8
const SIDE_ROOM_BACKLOG := 3
const CURSED_SHARE := 0.25
## New goblins arrive along this line, in front of the shelves.
const CORRIDOR_Y := 320.0

var _random := RandomNumberGenerator.new()
var _hire_button: Button

@onready var _room: Room = $Room
@onready var _hud: DemoHud = $Hud
@onready var _check: SelfCheck = $SelfCheck


func _ready() -> void:
	_hud.add_button("Drop loot", _drop_in_circle, KEY_L)
	_hud.add_button("Open or close door", _room.door.toggle, KEY_D)
	_hire_button = _hud.add_button("Add goblin", _hire, KEY_G)
	Batch.deliver(_room)
	if _check.is_running():
		var batch := Batch.new(_room)
		batch.finished.connect(_judge.bind(batch))
		_check.timed_out.connect(_judge.bind(batch))
		add_child(batch)
	else:
		$Deliveries.start()


func _process(_delta: float) -> void:
	var figures := [_room.returned_count(), _room.all(&"loot").size(), _room.all(&"goblins").size()]
	_hud.status = "%d returned to the dungeon   ·   %d waiting   ·   %d goblins" % figures


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		if _room.door.covers(click.position):
			_room.door.toggle()
		else:
			_drop(_room.nearest_floor(click.position))


func _drop(place: Vector2) -> void:
	if _room.all(&"loot").size() < MOST_LOOT:
		var kind: String = Kinds.PICTURES.keys().pick_random()
		_room.drop_loot(kind, place, _random.randf() < CURSED_SHARE)


func _drop_in_circle() -> void:
	_drop(_room.free_place(_random))


func _hire() -> void:
	_room.hire(Vector2(_random.randf_range(200.0, 1080.0), CORRIDOR_Y))
	var staff := _room.all(&"goblins").size()
	_hire_button.disabled = staff >= MOST_GOBLINS
	$Deliveries.wait_time *= (staff - 1.0) / staff


func _on_deliveries_timeout() -> void:
	var loot := _room.all(&"loot")
	var is_aside := func(it: Node2D) -> bool: return Room.SIDE_ROOM.has_point(it.position)
	var aside := loot.filter(is_aside).size()
	if aside < SIDE_ROOM_BACKLOG and _random.randf() < 0.2:
		_drop(_room.free_place(_random, true))
	elif loot.size() - aside < HALL_BACKLOG:
		_drop_in_circle()


func _judge(batch: Batch) -> void:
	for fault in batch.faults():
		_check.expect(false, fault)
	var stats := GoapServer.get_stats()
	print("%d of %d searches ran on worker threads" % [stats.searches_on_workers, stats.searches])
	if OS.has_feature("threads"):
		_check.expect(stats.searches_on_workers >= Batch.size(), "worker threads make the plans")
	else:
		_check.expect(GoapServer.worker_threads == 0, "no worker thread is asked for")
	_check.finish("sorted %d of %d" % [_room.returned_count(), Batch.size()])
