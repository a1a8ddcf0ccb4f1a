extends Node2D
## A gate or a barricade. While it is closed, the edge beneath it is cut from the graph.

const RoadMap := preload("road_map.gd")

## Nobody may be this near when it closes, in pixels, or they would be left on the cut edge.
const CLEARANCE := 24.0

@export var roads: RoadMap

var is_closed := true

var _edge: Vector2i

@onready var _bar: Sprite2D = $Bar
@onready var _size := _bar.scale
@onready var _object := get_node_or_null("GoapObject") as GoapObject


func _ready() -> void:
	_edge = roads.edge_at(position)
	roads.set_open(_edge, false)


## Opens or closes it, unless someone stands in the way.
func toggle() -> void:
	for walker: Node2D in get_tree().get_nodes_in_group(&"walkers"):
		if not is_closed and walker.position.distance_to(position) < CLEARANCE:
			return
	is_closed = not is_closed
	roads.set_open(_edge, not is_closed)
	if _object:
		_object.facts.standing = is_closed
	var size := _size if is_closed else Vector2(_size.x, 0.0)
	create_tween().tween_property(_bar, "scale", size, 0.2).set_trans(Tween.TRANS_CUBIC)


## Shudders and sheds splinters under a blow.
func shake() -> void:
	($Splinters as CPUParticles2D).restart()
	create_tween().tween_property(_bar, "rotation", 0.0, 0.25).from(0.2)
