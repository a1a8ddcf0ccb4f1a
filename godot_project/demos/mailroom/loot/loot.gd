extends Node2D
## One item. Its facts say whether it is `cursed` or `sorted`, and its looks follow them.
##
## A ring shows which goblin has claimed it.

## It has been sorted, and now leaves for the dungeon from where it lies.
signal departed

const Beam := preload("beam.gd")
const Kinds := preload("kinds.gd")

const CURSE_TINT := Color(0.85, 0.72, 1.0)
## The seconds for which it spins in the shelf before it leaves.
const FAREWELL := 0.5

## A key of [constant Kinds.PICTURES].
@export var kind := "gem"

## How far above the floor it is drawn, in pixels.
var height := 0.0

## What a throw adds to the height.
var _arc := 0.0
var _time := 0.0
var _sorted_for := 0.0

@onready var object: GoapObject = $Object
@onready var facts: GoapFacts = object.facts
@onready var _look: Node2D = $Look
@onready var _picture: Sprite2D = $Look/Picture
@onready var _curse: Sprite2D = $Look/Curse


func _ready() -> void:
	facts.kind = kind
	_picture.texture = Kinds.PICTURES[kind]


func _physics_process(delta: float) -> void:
	if facts.sorted:
		_sorted_for += delta
		if _sorted_for >= FAREWELL:
			departed.emit()
			queue_free()
	elif object.get_claimants().is_empty():
		height = move_toward(height, 0.0, delta * 120.0)


func _process(delta: float) -> void:
	_time += delta
	_arc = move_toward(_arc, 0.0, delta * 120.0)
	var leaving := _sorted_for / FAREWELL
	_look.position.y = -16.0 - height - _arc - (sin(_time * 3.0) * 2.0 if height == 0.0 else 0.0)
	_picture.rotation = leaving * leaving * TAU * 1.5
	_picture.scale = Vector2.ONE * 0.5 * (1.0 - leaving * leaving)
	_picture.modulate = CURSE_TINT if facts.cursed else Color.WHITE
	_curse.visible = facts.cursed
	_curse.position = Vector2(cos(_time * 2.5) * 15.0, -19.0 + sin(_time * 5.0) * 3.0)
	$Look/Aura.visible = facts.cursed
	$Shadow.visible = height < 4.0
	var claimants := object.get_claimants()
	$Claim.visible = $Shadow.visible and not claimants.is_empty()
	if $Claim.visible:
		$Claim.modulate = claimants[0].actor.color


## Appears in a beam of light.
func materialize() -> void:
	Beam.strike(get_parent(), position, Color("8ff0ff"))
	_look.scale = Vector2(0.0, 2.5)
	var tween := create_tween().set_trans(Tween.TRANS_BACK).set_ease(Tween.EASE_OUT)
	tween.tween_property(_look, "scale", Vector2.ONE, 0.45).set_delay(0.1)


## Adds to [param gesture] an arc to [param place] on the floor, and [param end_height] above it.
func fly(gesture: Tween, place: Vector2, end_height: float, seconds: float) -> void:
	var rise := func(angle: float) -> void: _arc = sin(angle) * seconds * 110.0
	gesture.tween_property(self, "position", place, seconds)
	gesture.parallel().tween_property(self, "height", end_height, seconds)
	gesture.parallel().tween_method(rise, 0.0, PI, seconds)
