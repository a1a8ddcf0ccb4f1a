extends Node
## What one condition costs as an expression, as a script function and as a lambda.

const ROUNDS := 200


## The script function's owner.
class Eat:
	extends GoapAction

	func fits(hunger: float, food: float) -> bool:
		return hunger >= food


func _ready() -> void:
	for index in 8:
		var dish := Node2D.new()
		var object := GoapObject.new()
		object.initial_facts = {"food": index + 1, "eaten": false}
		dish.add_child(object)
		dish.add_to_group("dishes")
		add_child(dish)
	var expression := _time("hunger >= target.food")
	print("expression       %7.1f µs a search" % expression)
	var function := _time("fits(hunger, target.food)")
	print(
		"script function  %7.1f µs, %.1f times the expression" % [function, function / expression]
	)
	var lambda := _time("", func(s: Object) -> bool: return s.hunger >= s.target.food)
	print("lambda           %7.1f µs, %.1f times the expression" % [lambda, lambda / expression])
	get_tree().quit()


## The median time of a whole `plan_now`, in microseconds.
func _time(condition: String, lambda := Callable()) -> float:
	var agent := GoapAgent.new()
	agent.manual = true
	agent.initial_facts = {"hunger": 20}
	var goal := GoapGoal.new()
	goal.conditions = ["hunger <= 0"]
	var eat := Eat.new()
	eat.target_group = "dishes"
	eat.requires = ["not target.eaten", condition]
	eat.effects = ["hunger -= target.food", "target.eaten = true"]
	if lambda.is_valid():
		eat.add_precondition(lambda)
	var actor := Node2D.new()
	agent.add_child(goal)
	agent.add_child(eat)
	actor.add_child(agent)
	add_child(actor)
	var times: PackedInt64Array = []
	for index in ROUNDS:
		var began := Time.get_ticks_usec()
		var plan := agent.plan_now(goal)
		times.append(Time.get_ticks_usec() - began)
		if plan.cost != 3.0:
			push_error("Three dishes make the meal, but the plan is %s." % plan)
	times.sort()
	return times[ROUNDS >> 1]
