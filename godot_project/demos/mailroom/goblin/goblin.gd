extends CharacterBody2D
## A goblin's body: it carries what its agent holds, and acts out the steps. It decides nothing.

const Loot := preload("../loot/loot.gd")
const Rig := preload("rig.gd")
const Shelf := preload("../room/shelf.gd")

## Where carried loot is when the goblin faces right, and how high above the floor.
const HANDS := Vector2(24.0, 2.0)
const HANDS_HEIGHT := 12.0

## The colour of its uniform.
@export var color := DemoLook.RED
## The two kinds of loot that are its own. Every goblin also handles coins.
@export var kinds: PackedStringArray = ["gem", "potion"]

## True while a step moves the loot, which otherwise stays in the hands.
var _is_handling := false

@onready var agent: GoapAgent = $Agent
@onready var _rig: Rig = $Rig
@onready var _bubble: ThoughtBubble = $ThoughtBubble


func _ready() -> void:
	agent.facts.merge({"first_kind": kinds[0], "second_kind": kinds[1]})
	agent.step_stopped.connect(_on_step_stopped)
	_rig.dress(color)
	_bubble.accent = color
	_bubble.describe_step = _describe


func _process(_delta: float) -> void:
	var loot := held()
	var step := agent.current_step
	_rig.is_carrying = loot != null
	_rig.is_on_break = step != null and step.action == $Agent/SipTea
	_bubble.idle_text = "Let me out!" if loot else ""
	if loot and not _is_handling:
		loot.position = _hands()
		loot.height = HANDS_HEIGHT + _rig.bounce


## The loot in its hands, or null.
func held() -> Loot:
	return agent.facts.holding


## Stoops for [param loot] and lifts it.
func hoist(loot: Loot) -> void:
	_begin_handling(loot)
	await _rig.crouch()
	await loot.fly(_hands(), HANDS_HEIGHT, 0.25)


## Throws what it holds into [param shelf].
func toss(shelf: Shelf) -> void:
	var loot := held()
	_begin_handling(shelf)
	await _rig.crouch()
	_rig.cheer()
	await loot.fly(shelf.position + Vector2.DOWN, Shelf.PORTAL_HEIGHT, 0.45)


## Dips what it holds in [param cauldron].
func dunk(cauldron: Node2D) -> void:
	var loot := held()
	_begin_handling(cauldron)
	await loot.fly(cauldron.position + Vector2.UP, 8.0, 0.45)
	await _rig.crouch()
	await loot.fly(_hands(), HANDS_HEIGHT, 0.45)


func _begin_handling(target: Node2D) -> void:
	_is_handling = true
	_rig.face(target.position.x - position.x)


func _hands() -> Vector2:
	return position + HANDS * Vector2(_rig.scale.x, 1.0)


func _on_step_stopped(_step: GoapStep, _outcome: int) -> void:
	_is_handling = false


func _describe(step: GoapStep) -> String:
	var verb := ThoughtBubble.words(step.action)
	var target: Variant = step.target
	if not is_instance_valid(target):
		return verb
	if target is Loot:
		return "%s %s%s" % [verb, "cursed " if target.facts.cursed else "", target.kind]
	return "%s under %ss" % [verb, target.kind] if target is Shelf else verb
