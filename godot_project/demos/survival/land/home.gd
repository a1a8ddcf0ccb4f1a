extends Node2D
## Ari's house, hearth and larder, which show the facts `fire_lit`, `wood` and `food`.

const BERRY := preload("../art/berry.svg")
const LOG := preload("../art/log.svg")
const MOST_SHOWN := 9

@onready var facts: GoapFacts = $Object.facts
@onready var _stores: Node2D = $Stores


func _ready() -> void:
	_stores.draw.connect(_draw_stores)


func _process(_delta: float) -> void:
	$Fire.visible = facts.fire_lit
	$Windows.visible = facts.fire_lit
	_stores.queue_redraw()


## The fire is out, and its wood is gone.
func clear_hearth() -> void:
	facts.merge({"fire_lit": false, "wood": 0})


func _draw_stores() -> void:
	for index in mini(facts.wood, MOST_SHOWN):
		var place: Vector2 = (
			$Hearth.position + Vector2(index % 3 * 10.0 - 22.0, -14.0 - index % 2 * 5)
		)
		_stores.draw_texture_rect(LOG, Rect2(place, Vector2(24.0, 24.0)), false)
	for index in mini(facts.food, MOST_SHOWN):
		var row := floorf(index / 5.0)
		var offset := Vector2(index % 5 * 8.0 - 24.0 + row * 4.0, -34.0 - row * 6.0)
		_stores.draw_texture_rect(
			BERRY, Rect2($Larder.position + offset, Vector2(16.0, 16.0)), false
		)
