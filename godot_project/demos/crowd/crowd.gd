extends Node2D
## Up to ten thousand haulers, each planning for itself, with live figures.

const DemoHud := preload("../common/demo_hud.gd")
const DemoLook := preload("../common/demo_look.gd")
const Quarry := preload("quarry.gd")
const SelfCheck := preload("../common/self_check.gd")
const TEXTURES: Dictionary[String, Texture2D] = {
	"mines": preload("mine.svg"), "depots": preload("depot.svg"), "haulers": preload("hauler.svg")
}
const MOST_HAULERS := 10000
## How many haulers come or go in one frame, so that dragging the slider does not stall the game.
const BATCH := 250
## One mine is spent in this many frames.
const MINE_FRAMES := 45
## Mines and depots stand at least this far apart, in the quarry's pixels.
const SITE_GAP := 150.0
## A hauler is drawn up to this far from its place, so that those on one road can all be seen.
const SPREAD := 48.0
## The share of deliveries after which the hauler starts afresh elsewhere. Without it, haulers that
## have met would stay together, and the crowd would shrink to a few knots.
const TURNOVER := 0.5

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
	for site in _sites():
		_find_room_for(site)
	var caption := Label.new()
	caption.text = "Haulers"
	_hud.add_control(caption)
	_slider.add_theme_stylebox_override("slider", DemoLook.box(DemoLook.BORDER))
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
		agent.goal_achieved.connect(_on_delivered.bind(agent.actor).unbind(1))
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
		sprite.offset = Vector2.from_angle(randf() * TAU) * sqrt(randf()) * SPREAD
	return sprite


## A mine that is spent closes, and another opens elsewhere. Its haulers find their own way.
func _move_a_mine() -> void:
	get_tree().get_first_node_in_group("mines").queue_free()
	_find_room_for(_quarry.add_site("mines"))


func _sites() -> Array[Node]:
	return get_tree().get_nodes_in_group("mines") + get_tree().get_nodes_in_group("depots")


func _find_room_for(site: Node2D) -> void:
	var others := _sites()
	var is_in_the_way := func(other: Node2D) -> bool:
		return other != site and other.position.distance_to(site.position) < SITE_GAP
	while others.any(is_in_the_way):
		site.position = _quarry.pick_place.call()


func _on_step_started(step: GoapStep) -> void:
	var sprite: Sprite2D = step.actor
	sprite.self_modulate = DemoLook.GOLD if step.action.name == &"Deliver" else DemoLook.BLUE


func _on_delivered(hauler: Node2D) -> void:
	if randf() < TURNOVER:
		hauler.position = _quarry.pick_place.call()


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
