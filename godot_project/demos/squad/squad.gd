extends Node3D
## One against a squad. This reads the keys and the mouse; the soldiers are in people/soldier.tscn.

const DemoHud := preload("../common/demo_hud.gd")
const Player := preload("people/player.gd")

const WAYS: Dictionary[Vector3, Array] = {
	Vector3.FORWARD: [KEY_W, KEY_UP],
	Vector3.BACK: [KEY_S, KEY_DOWN],
	Vector3.LEFT: [KEY_A, KEY_LEFT],
	Vector3.RIGHT: [KEY_D, KEY_RIGHT],
}

@onready var _player: Player = $Player
@onready var _camera: Camera3D = $Camera
@onready var _hud: DemoHud = $DemoHud


func _ready() -> void:
	_hud.add_button("Restart", get_tree().reload_current_scene, KEY_R)


func _process(_delta: float) -> void:
	var soldiers := get_tree().get_node_count_in_group(&"soldiers")
	_hud.status = "Health %d     Soldiers %d" % [_player.health, soldiers]
	if _player.health == 0 or soldiers == 0:
		_hud.status = ("You won!" if soldiers == 0 else "They got you.") + " Press R to play again"


func _unhandled_input(event: InputEvent) -> void:
	if _player.health == 0:
		return
	_player.heading = Vector3.ZERO
	for way in WAYS:
		if WAYS[way].any(Input.is_physical_key_pressed):
			_player.heading += way
	_player.face(_point_at(Player.GUN_HEIGHT.y))
	if not event.is_pressed() or event.is_echo():
		return
	var click := event as InputEventMouseButton
	var key := event as InputEventKey
	if click and click.button_index == MOUSE_BUTTON_LEFT:
		_player.shoot(_point_at(Player.GUN_HEIGHT.y))
	elif click and click.button_index == MOUSE_BUTTON_RIGHT:
		_player.throw(_point_at(0.0), false)
	elif key and key.keycode == KEY_G:
		_player.throw(_point_at(0.0), true)


## The point on the ground beneath the one, at this height, that the mouse is over.
func _point_at(height: float) -> Vector3:
	var mouse := get_viewport().get_mouse_position()
	var origin := _camera.project_ray_origin(mouse)
	var way := _camera.project_ray_normal(mouse)
	return origin + way * (height - origin.y) / way.y + Vector3.DOWN * height
