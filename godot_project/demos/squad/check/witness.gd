extends RefCounted
## What one soldier can have seen and heard, and how its present step began.

const Soldier := preload("../people/soldier.gd")

var soldier: Soldier
var last_place: Vector3
var heard: Array[Vector3] = []
var has_called := false
var lost_trail := false

var start: Vector3
var destination: Vector3
## Whether another soldier has fired since the step began.
var was_covered := false
var set_out_locked_out := false

## The places where the player has stood in its line of sight.
var _seen: Dictionary[Vector3, bool] = {}
var _seen_in_frame := -INF


func _init(watched: Soldier) -> void:
	soldier = watched
	last_place = soldier.global_position


func see(place: Vector3) -> void:
	_seen[place] = true
	_seen_in_frame = Engine.get_physics_frames()


## The player moves between the referee's look and the soldier's, by up to one frame's walk.
func has_seen(place: Vector3) -> bool:
	return _seen.keys().any(func(it: Vector3) -> bool: return it.distance_to(place) < 0.2)


func unseen_for() -> float:
	return (Engine.get_physics_frames() - _seen_in_frame) / Engine.physics_ticks_per_second


func is_doing(action: StringName) -> bool:
	return soldier.agent.current_step != null and soldier.agent.current_step.action.name == action


func begin(step: GoapStep, is_door_locked: bool) -> void:
	start = soldier.global_position
	was_covered = false
	set_out_locked_out = is_door_locked
	if step.target is Node3D:
		destination = step.target.global_position
	else:
		destination = step.target if step.target is Vector3 else Vector3.INF
