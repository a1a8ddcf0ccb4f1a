extends Node
## Counts what the soldiers really do, and notes their faults. It judges by where bodies are and by
## its own geometry, and never asks what a soldier believes.

const Player := preload("../people/player.gd")
const Soldier := preload("../people/soldier.gd")
const Thrown := preload("../effects/thrown.gd")
const Walls := preload("walls.gd")
const Witness := preload("witness.gd")

const PATROLLED := "walked to a post"
const VAULTED := "vaulted the window"
const SEARCHED := "searched where a noise was"
const CALLED := "called out a sighting"
const HID := "took cover that was really hidden"
const RELOADED := "reloaded in cover"
const FLANKED := "flanked while another fired"
const TOOK_TURNS := "took over the firing"
const DODGED := "ran clear of a grenade"
const HEALED := "fetched a medkit"
const FOUND_NO_KIT := "found a medkit gone"
const BREACHED := "kicked the door in"
const WENT_ROUND := "went round the locked door"
const GAVE_UP := "gave up a cold trail"
const DEEDS: Array[String] = [
	PATROLLED,
	VAULTED,
	SEARCHED,
	CALLED,
	HID,
	RELOADED,
	FLANKED,
	TOOK_TURNS,
	DODGED,
	HEALED,
	FOUND_NO_KIT,
	BREACHED,
	WENT_ROUND,
	GAVE_UP,
]
const STORE := AABB(Vector3(7.0, -1.0, -9.0), Vector3(8.0, 3.0, 12.0))

var faults: PackedStringArray = []
var shots := 0

var _counts: Dictionary[String, int] = {}
var _player: Player
var _level: Node3D
var _walls: Walls
var _witnesses: Array[Witness] = []
## Where the medkits lay at first.
var _kits: Array[Vector3] = []
var _gunner: Soldier
var _was_locked := true


func watch(player: Player, level: Node3D, soldiers: Array[Soldier]) -> void:
	_player = player
	_level = level
	_walls = Walls.new(get_tree().get_nodes_in_group(&"walls"))
	for kit: Node3D in get_tree().get_nodes_in_group(&"medkits"):
		_kits.append(kit.global_position)
	for soldier in soldiers:
		var witness := Witness.new(soldier)
		_witnesses.append(witness)
		soldier.fired.connect(_on_fired.bind(witness))
		soldier.agent.step_started.connect(_on_started.bind(witness))
		soldier.agent.step_stopped.connect(_on_stopped.bind(witness))


func count(deed: String) -> int:
	return _counts.get(deed, 0)


func hear(thrown: Thrown) -> void:
	thrown.landed.connect(_sound.bind(Thrown.EARSHOT))


func hear_shot() -> void:
	_sound(_player.global_position, Player.EARSHOT)


func _physics_process(_delta: float) -> void:
	for witness in _witnesses:
		var at := witness.soldier.global_position
		if _is_in_view(at):
			witness.see(_player.global_position)
		var window: Vector3 = _level.get_node(^"Window").global_position
		var crosses := (at.x < window.x) != (witness.last_place.x < window.x)
		_score(VAULTED, crosses and at.distance_to(window) < 1.0)
		var enters := STORE.has_point(at) and not STORE.has_point(witness.last_place)
		if enters and at.x < STORE.position.x + 1.0:
			_forbid(not _is_door_broken(), witness, "walked through the locked door")
		else:
			_score(WENT_ROUND, enters and witness.set_out_locked_out)
		witness.last_place = at


func _sound(at: Vector3, radius: float) -> void:
	for witness in _witnesses:
		if witness.soldier.global_position.distance_to(at) <= radius:
			witness.heard.append(at)


func _on_fired(from: Vector3, to: Vector3, aim: Vector3, witness: Witness) -> void:
	shots += 1
	_forbid(_walls.block(from, to.move_toward(from, 0.05)), witness, "shot through a wall")
	_forbid(not witness.has_seen(aim), witness, "aimed at a place where it never saw the player")
	for other in _witnesses:
		other.was_covered = other.was_covered or other != witness
		var is_firing := other != witness and other.is_doing(&"Shoot")
		_forbid(is_firing, witness, "fired out of turn")
	_score(TOOK_TURNS, _gunner != null and _gunner != witness.soldier)
	_gunner = witness.soldier


func _on_started(step: GoapStep, witness: Witness) -> void:
	var is_known := true
	match step.action.name:
		&"Shoot", &"Flank", &"TakeCover":
			is_known = witness.unseen_for() < 8.5
		&"Search":
			is_known = (
				witness.has_seen(step.target) or _witnesses.any(_has_called.bind(step.target))
			)
		&"LookAround":
			is_known = step.target in witness.heard
		&"Stroll":
			_score(GAVE_UP, witness.lost_trail)
			witness.lost_trail = false
	_forbid(not is_known, witness, "began %s on what it could not know" % step.action.name)
	witness.begin(step, not _is_door_broken())


func _has_called(witness: Witness, place: Vector3) -> bool:
	return witness.has_called and witness.has_seen(place)


func _on_stopped(step: GoapStep, outcome: int, witness: Witness) -> void:
	var at := witness.soldier.global_position
	var has_arrived := at.distance_to(witness.destination) < 2.0
	if outcome != GoapAction.SUCCESS:
		_score(
			FOUND_NO_KIT, step.action.name == &"UseMedkit" and not step.target and _is_at_kit(at)
		)
		return
	match step.action.name:
		&"Stroll":
			_score(PATROLLED, has_arrived)
		&"LookAround":
			_score(SEARCHED, has_arrived)
		&"CallOut":
			witness.has_called = true
			_score(CALLED, witness.unseen_for() < 1.0)
		&"TakeCover":
			_score(HID, not _is_in_view(at) and at.distance_to(witness.start) > 1.0)
		&"Reload":
			_score(RELOADED, not _is_in_view(at) and _is_at_cover(at))
		&"Flank":
			var foe := _player.global_position
			var angle := rad_to_deg((witness.start - foe).angle_to(at - foe))
			_score(FLANKED, angle > 45.0 and witness.was_covered)
		&"RunAway":
			_score(DODGED, at.distance_to(witness.heard[-1]) > Thrown.BLAST)
		&"UseMedkit":
			_score(HEALED, has_arrived)
		&"KickIn":
			_score(BREACHED, _was_locked and _is_door_broken() and has_arrived)
			_was_locked = false
		&"Search":
			witness.lost_trail = witness.unseen_for() > 2.0


func _is_in_view(at: Vector3) -> bool:
	return not _walls.block(at + Player.GUN_HEIGHT, _player.global_position + Player.GUN_HEIGHT)


func _is_at_cover(at: Vector3) -> bool:
	var is_near := func(spot: Node3D) -> bool: return spot.global_position.distance_to(at) < 0.6
	return get_tree().get_nodes_in_group(&"cover").any(is_near)


func _is_at_kit(at: Vector3) -> bool:
	return _kits.any(func(place: Vector3) -> bool: return place.distance_to(at) < 2.0)


func _is_door_broken() -> bool:
	return (_level.get_node(^"Door/GoapObject") as GoapObject).facts.is_broken


func _score(deed: String, has_happened: bool) -> void:
	_counts[deed] = count(deed) + int(has_happened)


func _forbid(has_happened: bool, witness: Witness, words: String) -> void:
	var fault := "%s %s" % [witness.soldier.name, words]
	if has_happened and fault not in faults:
		faults.append(fault)
