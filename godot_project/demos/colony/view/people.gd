extends Node2D
## Draws the colonists, and the plan of the one who is selected.

const DemoLook := preload("../../common/demo_look.gd")
const Sheet := preload("sheet.gd")

const SKINS: Array[Color] = [Color("ffd9b3"), Color("d9a06f"), Color("96613f")]
const HAIRS: Array[Color] = [Color("4a3328"), Color("e8bd5a"), Color("b5502e"), Color("d9d9e0")]
const HANDIWORK: Array[StringName] = [&"Gather", &"Craft", &"Cook", &"Build", &"Raise", &"Tend"]
const IN_BED: Array[StringName] = [&"Sleep", &"Recover"]
const SIZE := 36.0

var selected: GoapAgent

var _agents: Array[GoapAgent] = []
## Those whose step has arrived.
var _performing: Dictionary[GoapAgent, bool] = {}
var _facing: Dictionary[GoapAgent, float] = {}
var _last_x: Dictionary[GoapAgent, float] = {}
var _time := 0.0


func _process(delta: float) -> void:
	_time += delta
	queue_redraw()


func _draw() -> void:
	if selected:
		_draw_plan()
	var order := range(_agents.size())
	order.sort_custom(func(a: int, b: int) -> bool: return _place_of(a).y < _place_of(b).y)
	for number: int in order:
		_draw_colonist(number)


func watch(agent: GoapAgent) -> void:
	_agents.append(agent)
	agent.step_arrived.connect(func(_step: GoapStep) -> void: _performing[agent] = true)
	agent.step_started.connect(func(_step: GoapStep) -> void: _performing[agent] = false)


func forget_all() -> void:
	selected = null
	_agents.clear()
	for table: Dictionary in [_performing, _facing, _last_x]:
		table.clear()


func colonist_at(place: Vector2) -> GoapAgent:
	var nearest: GoapAgent
	var least := SIZE * 0.55
	for number in _agents.size():
		var gap := place.distance_to(_place_of(number) - Vector2(0.0, 6.0))
		if gap < least:
			nearest = _agents[number]
			least = gap
	return nearest


## Where the colonist with this number is drawn. Each is a little aside, to tell two apart.
func _place_of(number: int) -> Vector2:
	var agent := _agents[number]
	if _doing(agent) in IN_BED:
		return agent.facts.bed.position + Vector2(0.0, 6.0)
	return agent.actor.position + Vector2.from_angle(number * 2.4) * 6.0


func _doing(agent: GoapAgent) -> StringName:
	var step := agent.current_step
	return step.action.name if step and _performing.get(agent, false) else &""


func _draw_colonist(number: int) -> void:
	var agent := _agents[number]
	var at := _place_of(number)
	var doing := _doing(agent)
	var stride: float = agent.actor.position.x - _last_x.get(agent, 0.0)
	_last_x[agent] = agent.actor.position.x
	if absf(stride) > 0.2:
		_facing[agent] = signf(stride)
	var is_walking := agent.current_step != null and doing.is_empty()
	var hop := absf(sin(_time * 9.0 + number)) * 3.0 if is_walking else 0.0
	if agent == selected:
		draw_arc(at + Vector2(0.0, -4.0), 20.0, 0.0, TAU, 32, DemoLook.GOLD, 2.0, true)
	var facing := Vector2(_facing.get(agent, 1.0), 1.0)
	draw_set_transform(at - Vector2(0.0, 6.0 + hop), 0.0, facing)
	if doing not in IN_BED:
		var shirt := Color.from_hsv(fmod(number * 0.38, 1.0), 0.5, 0.95)
		Sheet.draw(self, "Body", Vector2.ZERO, SIZE, DemoLook.RED if agent.facts.drafted else shirt)
	Sheet.draw(self, "Head", Vector2.ZERO, SIZE, SKINS[number % SKINS.size()])
	Sheet.draw(self, "Hair", Vector2.ZERO, SIZE, HAIRS[number % HAIRS.size()])
	if doing in HANDIWORK:
		draw_set_transform(
			at + Vector2(4.0, 2.0) * facing, sin(_time * 10.0 + number) * 0.6, facing
		)
		Sheet.draw(self, "Hammer", Vector2(7.0, -7.0), 22.0)
	draw_set_transform(at)
	if doing not in HANDIWORK + IN_BED:
		_draw_load(agent.facts.bag, Vector2(facing.x * 8.0, -hop))
	if agent.facts.wounds > 0:
		Sheet.draw(self, "Cross", Vector2(11.0, -22.0), 24.0)
	elif doing == &"Sleep":
		DemoLook.draw_caption(self, Vector2(11.0, -16.0 - fmod(_time, 1.5) * 5.0), "z", 15)
	draw_set_transform(Vector2.ZERO)


func _draw_load(bag: GoapTable, at: Vector2) -> void:
	for kind: String in bag:
		if bag[kind] > 0:
			Sheet.draw_item(self, kind, at, 19.0)
			at.y -= 6.0


func _draw_plan() -> void:
	var plan := selected.current_plan
	if plan == null:
		return
	var from: Vector2 = selected.actor.position
	for step: GoapStep in plan.steps.slice(maxi(plan.steps.find(selected.current_step), 0)):
		if step.target != null:
			var to: Vector2 = step.target.position if step.target is Node2D else step.target
			draw_dashed_line(from, to, DemoLook.GOLD, 2.0, 6.0)
			draw_circle(to, 4.0, DemoLook.GOLD)
			from = to
