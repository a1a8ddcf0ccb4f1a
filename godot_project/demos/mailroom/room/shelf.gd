extends Node2D
## A shelf for one kind of loot, with a portal back to the dungeon. The fact `returned` counts.

const Beam := preload("../loot/beam.gd")
const DemoLook := preload("../../common/demo_look.gd")
const Kinds := preload("../loot/kinds.gd")

## How high above the floor loot lies in the portal.
const PORTAL_HEIGHT := 42.0

## A key of [constant Kinds.PICTURES].
@export var kind := "gem"
## The uniforms of the goblins who serve it, shown on its sign.
@export var crews: Array[Color] = [DemoLook.RED]

var _shown_count := 0

@onready var facts: GoapFacts = $Object.facts
@onready var _swirl: Sprite2D = $Swirl
@onready var _sign: Node2D = $Sign


func _ready() -> void:
	facts.kind = kind
	_swirl.modulate = Kinds.COLORS[kind]
	_sign.draw.connect(_draw_sign)
	for sample: Sprite2D in $Samples.get_children():
		sample.texture = Kinds.PICTURES[kind]


func _process(delta: float) -> void:
	_swirl.rotation += delta * 1.8
	if _shown_count != facts.returned:
		_shown_count = facts.returned
		_sign.queue_redraw()


## Sends one item back to the dungeon.
func dispatch() -> void:
	facts.returned += 1
	Beam.strike(self, Vector2(0.0, -22.0), Kinds.COLORS[kind])
	create_tween().tween_property(_swirl, "scale", Vector2.ONE * 0.5, 0.4).from(Vector2.ONE * 0.8)


func _draw_sign() -> void:
	DemoLook.draw_caption(_sign, Vector2(0.0, -130.0), name, 17, Kinds.COLORS[kind].lightened(0.4))
	DemoLook.draw_caption(_sign, Vector2(0.0, -2.0), "%d returned" % _shown_count, 12)
	for side: int in [0, 1]:
		var at := Vector2(-49.0 + 98.0 * side, -136.0)
		_sign.draw_circle(at, 5.5, crews[side % crews.size()], true, -1.0, true)
