extends Node
## Plays a fixed fight when there is no display, and fails unless the soldiers did all they should.

const Player := preload("../people/player.gd")
const Referee := preload("referee.gd")
const SelfCheck := preload("../../common/self_check.gd")
const Soldier := preload("../people/soldier.gd")

const IN_THE_YARD := Vector3(4.5, 0.0, -3.0)
const IN_THE_STORE := Vector3(9.5, 0.0, -3.0)
const BY_THE_BACK_WAY := Vector3(13.5, 0.0, 1.5)
const TO_THE_CLOSET: Array[Vector3] = [
	Vector3(9.0, 0.0, -8.0), Vector3(12.5, 0.0, -8.0), Vector3(14.0, 0.0, -6.5)
]
## The most seconds that it waits for the soldiers to do one thing.
const PATIENCE := 60
const WOUND_EVERY := 12

var _referee := Referee.new()

@onready var _check: SelfCheck = $"../SelfCheck"
@onready var _player: Player = $"../Player"


func _init() -> void:
	add_child(_referee)


func _ready() -> void:
	if _check.is_running():
		GoapServer.deterministic = true
		_check.timed_out.connect(_judge)
		await play()
		_judge()


func play() -> void:
	await _wait_for_map()
	_referee.watch(_player, $"../Level", _soldiers())
	await _wait_for([Referee.PATROLLED, Referee.VAULTED], 3)
	_referee.hear(_player.throw(Vector3(-2.0, 0.0, 3.0), false))
	await _wait_for([Referee.SEARCHED])
	await _walk([BY_THE_BACK_WAY])
	_shoot(BY_THE_BACK_WAY + Vector3.RIGHT)
	await _walk([IN_THE_STORE])
	await _walk(TO_THE_CLOSET)
	await _wait_for([Referee.WENT_ROUND])
	await _wait_for([Referee.PATROLLED], _referee.count(Referee.PATROLLED) + 3)
	await _walk([TO_THE_CLOSET[1], TO_THE_CLOSET[0], IN_THE_STORE, IN_THE_YARD])
	_shoot(IN_THE_YARD + Vector3.BACK)
	await _wait_for([Referee.CALLED, Referee.HID, Referee.RELOADED, Referee.FLANKED])
	await _wait_for([Referee.TOOK_TURNS], 4)
	_referee.hear(_player.throw(_farthest().global_position, true))
	await _wait_for([Referee.DODGED])
	for deed: String in [Referee.HEALED, Referee.FOUND_NO_KIT]:
		await _wound_until(deed)
	await _walk([IN_THE_STORE, IN_THE_STORE + Vector3.RIGHT])
	_shoot(IN_THE_STORE + Vector3.BACK)
	await _walk(TO_THE_CLOSET)
	await _wait_for([Referee.BREACHED, Referee.GAVE_UP])


func _judge() -> void:
	for deed in Referee.DEEDS:
		print("%4d  %s" % [_referee.count(deed), deed])
		_check.expect(_referee.count(deed) > 0, "a soldier " + deed)
	for fault in _referee.faults:
		_check.expect(false, fault)
	_check.finish("%d shots, %d faults" % [_referee.shots, _referee.faults.size()])


## The map is built on a thread, so nothing may start before it is there, or runs would differ.
func _wait_for_map() -> void:
	var squad := _soldiers()
	var map := _player.get_world_3d().navigation_map
	$"../Squad".process_mode = PROCESS_MODE_DISABLED
	while NavigationServer3D.map_get_path(map, squad[0].position, IN_THE_STORE, true).is_empty():
		OS.delay_msec(1)
		await get_tree().physics_frame
	for frame in 20:
		OS.delay_msec(5)
		await get_tree().physics_frame
	$"../Squad".process_mode = PROCESS_MODE_INHERIT


func _tick() -> void:
	await get_tree().physics_frame
	_player.health = Player.FULL_HEALTH


func _wait_for(deeds: Array[String], times := 1) -> void:
	var is_done := func(deed: String) -> bool: return _referee.count(deed) >= times
	for frame in PATIENCE * Engine.physics_ticks_per_second:
		if deeds.all(is_done):
			return
		await _tick()


func _walk(points: Array[Vector3]) -> void:
	for point in points:
		while _player.position.distance_to(point) > 0.2:
			_player.heading = _player.position.direction_to(point)
			await _tick()
	_player.heading = Vector3.ZERO


func _shoot(aim: Vector3) -> void:
	_referee.hear_shot()
	_player.shoot(aim)


## Wounds one soldier after another, as they show themselves, so that each needs a medkit.
func _wound_until(deed: String) -> void:
	var victim: Soldier = null
	for frame in PATIENCE * Engine.physics_ticks_per_second:
		if _referee.count(deed) > 0:
			return
		if frame % (WOUND_EVERY * Engine.physics_ticks_per_second) == 0:
			victim = null
		for soldier in _soldiers():
			var is_fair := soldier == victim or victim == null and not soldier.has_meta(&"was_hit")
			if is_fair and soldier.agent.facts.health > 40 and _has_shot_at(soldier):
				victim = soldier
				victim.set_meta(&"was_hit", true)
				_shoot(soldier.global_position)
		await _tick()


func _has_shot_at(soldier: Soldier) -> bool:
	var ray := PhysicsRayQueryParameters3D.create(
		_player.position + Player.GUN_HEIGHT, soldier.position + Player.GUN_HEIGHT, 3
	)
	return _player.get_world_3d().direct_space_state.intersect_ray(ray).get("collider") == soldier


func _soldiers() -> Array[Soldier]:
	return Array(
		get_tree().get_nodes_in_group(&"soldiers"), TYPE_OBJECT, "CharacterBody3D", Soldier
	)


func _farthest() -> Soldier:
	var squad := _soldiers()
	var gaps := squad.map(func(it: Soldier) -> float: return it.position.distance_to(IN_THE_YARD))
	return squad[gaps.find(gaps.max())]
