extends Node2D
## A village at night: gather supplies without being caught by zombies who plan.

const Barrier := preload("barrier.gd")
const DemoHud := preload("../common/demo_hud.gd")
const DemoLook := preload("../common/demo_look.gd")
const Ripple := preload("ripple.gd")
const RoadMap := preload("road_map.gd")
const Survivor := preload("survivor.gd")
const LIVES := 3

var _lives := LIVES
var _gathered := 0

@onready var roads: RoadMap = $Roads
@onready var survivor: Survivor = $Village/Survivor
@onready var _hearing: GoapProximitySensor2D = $Mind/Hearing
@onready var _hud: DemoHud = $DemoHud
@onready var _banner: Label = $DemoHud/Banner
@onready var _total := get_tree().get_node_count_in_group(&"supplies")


func _ready() -> void:
	survivor.bitten.connect(_on_bitten)
	_hud.add_button("Restart", get_tree().reload_current_scene, KEY_R)
	_show_score()


func _physics_process(_delta: float) -> void:
	for box: Node2D in get_tree().get_nodes_in_group(&"supplies"):
		if box.position.distance_to(survivor.position) < 24.0:
			_add_ripple(box.position, 40.0, DemoLook.GREEN)
			box.free()
			_gathered += 1
			_show_score()


func _unhandled_input(event: InputEvent) -> void:
	var click := make_input_local(event) as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		click_at(click.position)
	elif click and click.pressed and click.button_index == MOUSE_BUTTON_RIGHT:
		make_noise(click.position)


## Works the barrier at [param spot], or else sends the survivor there.
func click_at(spot: Vector2) -> void:
	for barrier: Barrier in get_tree().get_nodes_in_group(&"barriers"):
		if spot.distance_to(barrier.position + Vector2.UP * 14.0) < 38.0:
			barrier.toggle()
			return
	survivor.walk_to(spot)
	var is_open := roads.are_connected(survivor.position, spot)
	_add_ripple(roads.snap(spot), 20.0, DemoLook.PAPER if is_open else DemoLook.RED)


## Throws a stone onto the road.
func make_noise(spot: Vector2) -> void:
	var noise := _add_ripple(roads.snap(spot), _hearing.radius, DemoLook.GOLD)
	noise.add_child(GoapObject.new())
	noise.add_to_group(&"noises")


func _add_ripple(spot: Vector2, radius: float, color: Color) -> Ripple:
	var ripple := Ripple.new()
	ripple.position = spot
	ripple.radius = radius
	ripple.color = color
	add_child(ripple)
	return ripple


func _on_bitten() -> void:
	if not _banner.visible:
		_lives -= 1
		_show_score()


func _show_score() -> void:
	_hud.status = "Supplies %d of %d     Lives %d" % [_gathered, _total, _lives]
	if _lives == 0 or _gathered == _total:
		_banner.text = "You made it!" if _lives > 0 else "They got you."
		_banner.text += "\nPress R to play again"
		_banner.show()
		survivor.remove_from_group(&"survivors")
		survivor.set_physics_process(false)
		create_tween().tween_property(survivor, "modulate:a", 0.0, 1.0)
