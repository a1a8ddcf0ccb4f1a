extends Node3D
## A customer or a member of staff. It only shows what its agent does and knows.
##
## An action's metadata "pose" says how it looks, so new furniture can bring its own.

const Figure := preload("figure.gd")
const STEP_TIME := 0.4

var _came_from := Vector3.ZERO
var _around := Vector3.ZERO
var _is_seated := false
var _idle_time := 0.0

@onready var agent: GoapAgent = $GoapAgent
@onready var figure: Figure = $Figure
@onready var _bubble: GoapThoughts = $Thoughts
@onready var _last_position := position


func _ready() -> void:
	_bubble.describe_step = _describe


func _physics_process(delta: float) -> void:
	var velocity := (position - _last_position) / delta
	_last_position = position
	var step := agent.current_step
	var is_walking := velocity.length() > 0.2
	if is_walking and not _is_seated:
		figure.face(velocity)
	_is_seated = agent.facts.seat != null
	_bubble.max_steps = 1 if _is_seated else 4
	var pose: String = step.action.get_meta(&"pose", "") if step and not is_walking else ""
	if pose == "serve":
		figure.face((step.target as Node3D).position - position)
	_idle_time = _idle_time + delta if step == null or pose == "doze" else 0.0
	if _idle_time > 0.3 and not _is_seated:
		figure.face(Vector3.BACK)
	figure.show_dish(agent.facts.dish_in_hand, not agent.facts.get(&"fed"))
	figure.animate(pose, velocity.length(), _is_seated and not is_walking, delta)


## Steps to a spot, curving round a point so as not to pass through the furniture there.
func step_to(spot: Transform3D, around: Vector3) -> void:
	_came_from = position
	_around = around
	var tween := _curve_to(spot.origin)
	tween.tween_interval(0.1)
	tween.tween_callback(figure.face.bind(-spot.basis.z))


## Undoes the last [method step_to].
func step_back() -> void:
	_curve_to(_came_from)


func _curve_to(end: Vector3) -> Tween:
	var from := position - _around
	var to := end - _around
	var move := func(share: float) -> void: position = _around + from.slerp(to, share)
	var tween := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_method(move, 0.0, 1.0, STEP_TIME)
	return tween


func _describe(step: GoapStep) -> String:
	match step.action.name:
		&"Order":
			return "Order %s" % agent.facts.dish
		&"ReadTicket":
			return "Read %s's ticket" % step.target.name
		&"Cook" when agent.facts.order:
			return "Cook %s" % agent.facts_of(agent.facts.order).dish
		&"Serve" when agent.facts.order:
			return "Serve %s" % agent.facts.order.name
	return GoapThoughts.name_in_words(step.action)
