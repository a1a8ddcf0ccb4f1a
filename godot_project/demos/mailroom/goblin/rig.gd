extends Node2D
## Animates a goblin's limbs from how it moves and what it is doing.

## Radians of the walk cycle for each pixel walked.
const CADENCE := 0.11
## The height of a cheer, in pixels.
const HOP := 12.0

var is_carrying := false
var is_on_break := false
## How far the body is off the floor, in pixels.
var bounce := 0.0
## 1 for right and -1 for left.
var facing := 1.0

var _stride := 0.0
## Each of these runs from 0 to 1.
var _walking := 0.0
var _crouching := 0.0
var _cheering := 0.0
var _time := randf() * 10.0

@onready var _last_position := global_position
@onready var _body: Node2D = $Body
@onready var _head: Node2D = $Body/Head


func _physics_process(delta: float) -> void:
	var moved := global_position - _last_position
	_last_position = global_position
	_stride += moved.length() * CADENCE
	_walking = move_toward(_walking, 0.0 if moved.is_zero_approx() else 1.0, delta * 8.0)
	if absf(moved.x) > 0.7:
		face(moved.x)


func _process(delta: float) -> void:
	_time += delta
	_crouching = move_toward(_crouching, 0.0, delta * 6.0)
	scale.x = move_toward(scale.x, facing, delta * 16.0)
	var swing := sin(_stride) * _walking
	bounce = absf(swing) * 4.0 + _cheering * HOP
	_body.position.y = -7.0 - bounce + _crouching * 4.0
	_body.rotation = _walking * 0.08 + _crouching * 0.35
	_body.scale.y = 1.0 + sin(_time * 3.0) * 0.02 - _crouching * 0.16
	_head.rotation = swing * 0.06
	var lift := cos(_stride) * 5.0 * _walking
	$BackFoot.position = Vector2(-6.0 + swing * 8.0, minf(-lift, 0.0) - _cheering * HOP)
	$FrontFoot.position = Vector2(6.0 - swing * 8.0, minf(lift, 0.0) - _cheering * HOP)
	var flap := cos(_stride * 2.0) * 0.16 * _walking + sin(_time * 2.0) * 0.05 - _cheering * 0.4
	$Body/Head/FrontEar.rotation = flap
	$Body/Head/BackEar.rotation = -flap
	$Body/Head/Eyes.scale.y = 0.08 if fmod(_time, 3.3) < 0.12 else 0.5
	_pose_arms(swing, 1.0 - exp(-20.0 * delta))


## Colours the uniform.
func dress(color: Color) -> void:
	$Body/Tunic.self_modulate = color
	$Body/Head/Cap.self_modulate = color


## Turns right if [param direction] is positive, else left.
func face(direction: float) -> void:
	facing = 1.0 if direction > 0.0 else -1.0


## Adds bending down to [param gesture]. It rises again by itself.
func crouch(gesture: Tween) -> void:
	gesture.tween_property(self, "_crouching", 1.0, 0.2).from(0.0)


## Hops with its arms up.
func cheer() -> void:
	var tween := create_tween().set_trans(Tween.TRANS_QUAD)
	tween.tween_property(self, "_cheering", 1.0, 0.18).set_ease(Tween.EASE_OUT)
	tween.tween_property(self, "_cheering", 0.0, 0.22).set_ease(Tween.EASE_IN)


func _pose_arms(swing: float, blend: float) -> void:
	var has_tea := is_on_break and _walking == 0.0
	var near := 0.3 + swing * 0.9
	var far := -0.3 - swing * 0.9
	if _cheering > 0.0:
		near = 2.2
		far = -2.2
	elif is_carrying or _crouching > 0.0:
		near = -1.2
		far = -1.5
	elif has_tea:
		far = -1.9 - sin(_time * 2.5) * 0.5
	$Body/NearArm.rotation = lerpf($Body/NearArm.rotation, near, blend)
	$Body/FarArm.rotation = lerpf($Body/FarArm.rotation, far, blend)
	$Body/Mug.visible = has_tea
	$Body/Mug.position = $Body/FarArm.position + Vector2(0.0, 17.0).rotated($Body/FarArm.rotation)
