extends Node
## Watches Ari's first day, and holds it against what her goals and actions should lead to.

const Clock := preload("land/clock.gd")
const Home := preload("land/home.gd")
const SelfCheck := preload("../common/self_check.gd")

## Each step of the morning: its goal, its action, and her hunger and thirst after it.
const MORNING: Array[String] = [
	"Eat: GatherBerries 6.75/4.75",
	"Eat: EatABerry 5.75/4.75",
	"Eat: EatABerry 4.75/4.75",
	"Eat: EatABerry 3.75/4.75",
	"Drink: TakeADrink 3.75/1.75",
	"Eat: GatherBerries 3.75/1.75",
	"Eat: EatABerry 2.75/1.75",
	"Warmth: ChopWood 5.50/4.50",
	"Eat: EatABerry 4.50/4.50",
	"Eat: EatABerry 3.50/4.50",
	"Drink: Hide 3.50/4.50",
	"Drink: Refill 4.75/5.75",
]

var _steps: PackedStringArray = []
var _goal := ""

@onready var _check: SelfCheck = %SelfCheck
@onready var _agent: GoapAgent = %Ari.get_node("Agent")
@onready var _clock: Clock = %Clock
@onready var _home: Home = %House


func _ready() -> void:
	set_physics_process(_check.is_running())
	if _check.is_running():
		# Else the hour at which a plan arrives would depend on how busy the computer is.
		GoapServer.deterministic = true
		_agent.step_started.connect(_on_step_started)
		_agent.step_stopped.connect(_on_step_stopped)


func _physics_process(_delta: float) -> void:
	if not _agent.world.is_night:
		return
	set_physics_process(false)
	var done := "\n".join(_steps)
	_check.expect(_steps.size() > MORNING.size(), "the morning is complete")
	_check.expect(done.count("Warmth: ChopWood") > 1, "she goes back to her wood")
	_check.expect("Reserves: StoreBerries" in done, "she stocks up")
	_check.expect(_home.facts.food > 0, "there is food in the larder")
	_check.expect(_agent.actor.position.distance_to(_home.position) < 20.0, "she is at home")
	_check.expect(_home.facts.fire_lit, "the fire is lit")
	_check.expect(_home.facts.wood >= _agent.facts.wood_needed, "the wood will last the night")
	_check.finish("night fell after %d steps" % _steps.size())


func _on_step_started(_step: GoapStep) -> void:
	_goal = _agent.current_goal.name


func _on_step_stopped(step: GoapStep, outcome: int) -> void:
	var facts: GoapFacts = _agent.facts
	var line := "%s: %s %.2f/%.2f" % [_goal, step.action.name, facts.hunger, facts.thirst]
	print(_clock.text(), "  ", line)
	_check.expect(outcome == GoapAction.SUCCESS, "that step succeeds")
	_check.expect(facts.load <= facts.capacity, "the pack is not overloaded")
	if _steps.size() < MORNING.size():
		_check.expect(line == MORNING[_steps.size()], "that step is " + MORNING[_steps.size()])
	_steps.append(line)
