extends StaticBody2D
## The side room's gate. It follows the fact `open`, but never comes down on anyone.

## It has begun or ceased to block the way, so the navigation mesh is out of date.
signal moved

## The floor that must be clear before it closes.
const DOORWAY := Rect2(-64.0, -48.0, 128.0, 72.0)
## The picture's height, and how much of it still shows when it is raised.
const BARS := 144.0
const BARS_RAISED := 20.0

@onready var facts: GoapFacts = $Object.facts
@onready var _bars: Sprite2D = $Bars


func _physics_process(_delta: float) -> void:
	if facts.open != is_passable() and (facts.open or _is_clear()):
		collision_layer = 0 if facts.open else 1
		moved.emit()


func _process(delta: float) -> void:
	var wanted := BARS_RAISED if is_passable() else BARS
	var shown := move_toward(_bars.region_rect.size.y, wanted, delta * 420.0)
	_bars.region_rect = Rect2(0.0, BARS - shown, _bars.region_rect.size.x, shown)


## Whether the gate is up.
func is_passable() -> bool:
	return collision_layer == 0


## Opens it if it is closed, and closes it if it is open.
func toggle() -> void:
	facts.open = not facts.open


## Whether the picture of the gate covers [param point], which is global.
func covers(point: Vector2) -> bool:
	return Rect2(-66.0, -96.0, 132.0, 100.0).has_point(to_local(point))


func _is_clear() -> bool:
	for thing: Node2D in get_parent().get_children():
		var is_movable := thing.is_in_group("goblins") or thing.is_in_group("loot")
		if is_movable and DOORWAY.has_point(thing.position - position):
			return false
	return true
