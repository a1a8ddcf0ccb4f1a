extends Node2D
## Up to ten thousand haulers, each planning for itself, with live figures.

const Quarry := preload("quarry.gd")
const TEXTURES: Dictionary[String, Texture2D] = {
	"mines": preload("mine.svg"), "depots": preload("depot.svg"), "haulers": preload("hauler.svg")
}
const MOST_HAULERS := 10000
## How many haulers come or go in one frame, so that dragging the slider does not stall the game.
const BATCH := 250
## One mine is spent in this many frames.
const MINE_FRAMES := 12

var _slider := HSlider.new()
var _searches := 0
var _frame_usec: PackedInt64Array = []

@onready var _quarry: Quarry = $Quarry
@onready var _hud: DemoHud = $Hud
@onready var _check: SelfCheck = $SelfCheck


func _enter_tree() -> void:
	var quarry: Quarry = $Quarry
	quarry.make_node = _make_node


func _ready() -> void:
	_slider.max_value = MOST_HAULERS
	_slider.step = 100
	_slider.value = 3000
	_slider.custom_minimum_size.x = 320.0
	_slider.focus_mode = Control.FOCUS_NONE
	_hud.add_control(_slider)
	if _check.is_running():
		_check_deliveries()


func _physics_process(_delta: float) -> void:
	var count := _quarry.agents.size()
	_quarry.set_count(clampi(int(_slider.value), count - BATCH, count + BATCH))
	for agent: GoapAgent in _quarry.agents.slice(count):
		agent.step_started.connect(_on_step_started)
	if Engine.get_physics_frames() % MINE_FRAMES == 0:
		_move_a_mine()
	_frame_usec.append(GoapServer.get_stats()["frame_usec"])
	if _frame_usec.size() == Engine.physics_ticks_per_second:
		_show_figures()


func _make_node(kind: String) -> Node2D:
	var sprite := Sprite2D.new()
	sprite.texture = TEXTURES[kind]
	sprite.z_index = 0 if kind == "haulers" else 1
	if kind == "haulers":
		sprite.self_modulate = DemoLook.BLUE
	return sprite


## A mine that is spent closes, and another opens elsewhere. Its haulers find their own way.
func _move_a_mine() -> void:
	get_tree().get_first_node_in_group("mines").queue_free()
	_quarry.add_site("mines")


func _on_step_started(step: GoapStep) -> void:
	var sprite: Sprite2D = step.actor
	sprite.self_modulate = DemoLook.GOLD if step.action.name == &"Deliver" else DemoLook.BLUE


func _show_figures() -> void:
	var stats := GoapServer.get_stats()
	_frame_usec.sort()
	var median := _frame_usec[_frame_usec.size() >> 1] / 1000.0
	var figures: Array = [
		stats["agents"], stats["searches"] - _searches, median, Engine.get_frames_per_second()
	]
	_hud.status = (
		"%d agents     %d plans a second     %.2f ms a frame in the addon     %d fps" % figures
	)
	_searches = stats["searches"]
	_frame_usec.clear()


func _check_deliveries() -> void:
	await get_tree().create_timer(25.0, false, true).timeout
	var share := _quarry.share_delivered()
	_check.expect(share >= 0.99, "99% of the haulers deliver within 25 s")
	_check.finish("%d of %d haulers delivered" % [share * _quarry.agents.size(), _slider.value])
