extends Node2D
## Acts out whatever step Ari's agent is running. Her actions need no script of their own.

const BERRY := preload("../art/berry.svg")
const WATER := preload("../art/water.svg")
## What she holds during each action.
const PROPS: Dictionary[StringName, Texture2D] = {
	&"GatherBerries": BERRY,
	&"EatABerry": BERRY,
	&"EatFromTheLarder": BERRY,
	&"StoreBerries": BERRY,
	&"TakeADrink": WATER,
	&"Refill": WATER,
	&"ChopWood": preload("../art/axe.svg"),
	&"Fish": preload("../art/rod.svg"),
	&"Cook": preload("../art/fish.svg"),
	&"EatAMeal": preload("../art/meal.svg"),
	&"BuildAFire": preload("../art/log.svg"),
}
## Radians of the walk cycle for each pixel walked.
const CADENCE := 0.085

var _stride := 0.0
var _is_walking := false
var _time := 0.0

@onready var _agent: GoapAgent = $"../Agent"
@onready var _last_x := global_position.x
@onready var _arm: Sprite2D = $Body/Arm
@onready var _prop: Sprite2D = $Body/Prop


func _physics_process(_delta: float) -> void:
	var moved := global_position.x - _last_x
	_last_x = global_position.x
	_is_walking = not is_zero_approx(moved)
	_stride = _stride + absf(moved) * CADENCE if _is_walking else 0.0
	if _is_walking:
		scale.x = signf(moved) * scale.y


func _process(delta: float) -> void:
	_time += delta
	var step: GoapStep = _agent.current_step
	var action: StringName = step.action.name if step and not _is_walking else &""
	var is_sitting: bool = step == null and _agent.world.is_evening
	var swing := sin(_stride)
	var blend := 1.0 - exp(-18.0 * delta)
	if is_sitting:
		scale.x = scale.y
	position.y = lerpf(position.y, 11.0 if is_sitting else 0.0, blend)
	$Body.position.y = -14.0 - absf(swing) * 2.5 + sin(_time * 2.5) * 0.5
	$BackLeg.rotation = -1.5 if is_sitting else swing * 0.7
	$FrontLeg.rotation = -1.4 if is_sitting else -swing * 0.7
	_arm.rotation = lerpf(_arm.rotation, _arm_angle(action) if action else swing * 0.8, blend)
	_prop.texture = PROPS.get(action)
	_prop.position = _arm.position + Vector2(0.0, 17.0).rotated(_arm.rotation)
	_prop.rotation = _arm.rotation + 1.2
	$Body/CookingFire.visible = action == &"Cook"
	var is_hidden: bool = action == &"Hide" or _agent.facts.hidden and _is_walking
	$Disguise.scale.y = lerpf($Disguise.scale.y, 0.5 if is_hidden else 0.0, blend)
	$Disguise.visible = $Disguise.scale.y > 0.05
	$Disguise.rotation = swing * 0.06
	$Body.visible = $Disguise.scale.y < 0.45


func _arm_angle(action: StringName) -> float:
	match action:
		&"ChopWood":
			return -1.0 - fmod(_time * 2.2, 1.0) * 1.9
		&"EatABerry", &"EatAMeal", &"EatFromTheLarder", &"TakeADrink":
			return -2.0 + sin(_time * 12.0) * 0.2
		&"Fish", &"Cook":
			return -1.3 + sin(_time * 3.0) * 0.07
	return -1.2 + sin(_time * 8.0) * 0.5
