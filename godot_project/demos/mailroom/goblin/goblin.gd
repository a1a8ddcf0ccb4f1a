extends CharacterBody2D
## A goblin's body: it carries what its agent holds, and acts out the steps. It decides nothing.

## A gesture is over or cut short. Godot leaks an `await` that never resumes, so this always comes.
signal gesture_ended

const DemoLook := preload("../../common/demo_look.gd")
const Loot := preload("../loot/loot.gd")
const Rig := preload("rig.gd")
const Shelf := preload("../room/shelf.gd")

## Where carried loot is when the goblin faces right, and how high above the floor.
const HANDS := Vector2(24.0, 2.0)
const HANDS_HEIGHT := 12.0

## The colour of its uniform.
@export var color := DemoLook.RED
## The two kinds of loot that are its own. Every goblin also handles coins.
@export var kinds: Array[String] = ["gem", "potion"]

## The running step's gesture. While there is none, loot stays in the hands.
var _gesture: Tween

@onready var agent: GoapAgent = $Agent
@onready var _rig: Rig = $Rig
@onready var _bubble: GoapThoughts = $Thoughts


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
	if loot and not _gesture:
		loot.position = _hands()
		loot.height = HANDS_HEIGHT + _rig.bounce


func _exit_tree() -> void:
	gesture_ended.emit()


## The loot in its hands, or null.
func held() -> Loot:
	return agent.facts.holding


## Stoops for [param loot] and lifts it. Like the other gestures, it can be awaited.
func hoist(loot: Loot) -> Signal:
	_begin_gesture(loot)
	_rig.crouch(_gesture)
	loot.fly(_gesture, _hands(), HANDS_HEIGHT, 0.25)
	return gesture_ended


## Throws what it holds into [param shelf].
func toss(shelf: Shelf) -> Signal:
	_begin_gesture(shelf)
	_rig.crouch(_gesture)
	_gesture.tween_callback(_rig.cheer)
	held().fly(_gesture, shelf.position + Vector2.DOWN, Shelf.PORTAL_HEIGHT, 0.45)
	return gesture_ended


## Dips what it holds in [param cauldron].
func dunk(cauldron: Node2D) -> Signal:
	_begin_gesture(cauldron)
	held().fly(_gesture, cauldron.position + Vector2.UP, 8.0, 0.45)
	_rig.crouch(_gesture)
	held().fly(_gesture, _hands(), HANDS_HEIGHT, 0.45)
	return gesture_ended


func _begin_gesture(target: Node2D) -> void:
	_rig.face(target.position.x - position.x)
	_gesture = create_tween()
	_gesture.finished.connect(gesture_ended.emit)


func _hands() -> Vector2:
	return position + HANDS * Vector2(_rig.facing if _gesture else _rig.scale.x, 1.0)


func _on_step_stopped(_step: GoapStep, _outcome: int) -> void:
	if _gesture:
		_gesture.kill()
	_gesture = null
	gesture_ended.emit()


func _describe(step: GoapStep) -> String:
	var verb := GoapThoughts.name_in_words(step.action)
	var target: Variant = step.target
	if not is_instance_valid(target):
		return verb
	if target is Loot:
		return "%s %s%s" % [verb, "cursed " if target.facts.cursed else "", target.kind]
	return "%s under %ss" % [verb, target.kind] if target is Shelf else verb
