extends Node
## A fixed batch of loot, and an audit of how the goblins deal with it.
##
## The door opens once the hall is clear. The audit reads only the room, so it can also take up a
## batch that was saved half done.

## All the loot has left the room.
signal finished

const Goblin := preload("goblin/goblin.gd")
const Loot := preload("loot/loot.gd")
const Room := preload("room/room.gd")

const IN_HALL: Array[String] = [
	"gem", "scroll", "coin", "potion", "key", "coin", "gem", "key", "coin"
]
const BEHIND_DOOR: Array[String] = ["potion", "scroll", "coin"]
## Every this many items, one is cursed.
const CURSE_PERIOD := 4

var _room: Room
var _faults: PackedStringArray = []


## Drops the batch in [param room].
static func deliver(room: Room) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 7
	var kinds := IN_HALL + BEHIND_DOOR
	for index in kinds.size():
		var place := room.free_place(random, index >= IN_HALL.size())
		room.drop_loot(kinds[index], place, index % CURSE_PERIOD == 1)


## How many items it has.
static func size() -> int:
	return IN_HALL.size() + BEHIND_DOOR.size()


func _init(room: Room) -> void:
	_room = room
	room.returned.connect(_on_returned)


func _physics_process(_delta: float) -> void:
	if _room.returned_count() >= IN_HALL.size():
		_room.door.facts.open = true
	var fetched: Array[Loot] = []
	for goblin: Goblin in _room.all(&"goblins"):
		var loot := _errand(goblin)
		if loot == null:
			continue
		_note(loot in fetched, "two goblins fetched " + loot.name)
		_note(
			loot.kind != "coin" and loot.kind not in goblin.kinds,
			"the wrong crew took " + loot.name
		)
		var is_shut_in: bool = Room.SIDE_ROOM.has_point(loot.position) and not _room.door.facts.open
		_note(is_shut_in, "a goblin went for %s behind the closed door" % loot.name)
		fetched.append(loot)
	if _room.all(&"loot").is_empty():
		set_physics_process(false)
		finished.emit()


## What has gone wrong, if the batch is over: an item lost or doubled, or a rule broken.
func faults() -> PackedStringArray:
	var found := _faults.duplicate()
	for shelf in _room.all(&"shelves"):
		var sent := (IN_HALL + BEHIND_DOOR).count(shelf.kind)
		if shelf.facts.returned != sent:
			found.append("%s returned %d of %d" % [shelf.name, shelf.facts.returned, sent])
	var shelved := 0
	for goblin: Goblin in _room.all(&"goblins"):
		shelved += int(goblin.agent.facts.shelved)
	if shelved != size():
		found.append("the goblins count %d of %d as shelved" % [shelved, size()])
	return found


## The loot that [param goblin] carries or is walking to, or null.
func _errand(goblin: Goblin) -> Loot:
	var step := goblin.agent.current_step
	return step.target if step and step.target is Loot else goblin.held()


func _on_returned(loot: Loot) -> void:
	_note(loot.facts.cursed, loot.name + " went back cursed")


func _note(is_fault: bool, fault: String) -> void:
	if is_fault and fault not in _faults:
		_faults.append(fault)
