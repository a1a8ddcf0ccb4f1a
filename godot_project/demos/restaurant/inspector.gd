extends "../common/self_check.gd"
## Runs a sitting without the coffee machine and one with it, when there is no display.

const Game := preload("restaurant.gd")
const Person := preload("people/person.gd")
## One more than there are chairs, so that somebody has to wait for one.
const FIRST_SITTING := 9
const SECOND_SITTING := 4

## The actions that each person has completed in this sitting.
var _deeds: Dictionary[StringName, PackedStringArray] = {}
var _has_filled_a_table := false

@onready var _game: Game = owner


func _ready() -> void:
	super()
	if is_running():
		Engine.time_scale = 5.0
		owner.ready.connect(_inspect)


func _physics_process(delta: float) -> void:
	super(delta)
	for table: Node3D in get_tree().get_nodes_in_group(&"tables"):
		var guests := 0
		for customer: Person in get_tree().get_nodes_in_group(&"customers"):
			guests += int(customer.agent.facts.seat == table)
		expect(guests <= 2, "no table seats more than its capacity")
		_has_filled_a_table = _has_filled_a_table or guests == 2


func _inspect() -> void:
	(_game.get_node("Arrivals") as Timer).stop()
	_game.customer_entered.connect(_watch)
	for worker: Person in get_tree().get_nodes_in_group(&"staff"):
		_watch(worker)

	await _sitting(FIRST_SITTING, ["Doze", "GetUp"])
	expect(_has_filled_a_table, "two customers shared a table")
	expect(_staff_deeds().has("Doze"), "tired staff doze when there is no coffee")
	var before := Game.mean(_game.ratings)

	_game.toggle_coffee_machine()
	await _sitting(SECOND_SITTING, ["GetUp", "DrinkCoffee"])
	expect(_staff_deeds().has("DrinkCoffee"), "tired staff drink coffee when there is some")
	var after := Game.mean(_game.ratings.slice(FIRST_SITTING))
	expect(after > before, "coffee raises the ratings")
	var figures := [_game.ratings.size(), before, after]
	finish("served %d meals, rated %.1f without coffee and %.1f with it" % figures)


## Lets customers in and waits until they have gone. [param after_meal] is how they should perk up.
func _sitting(size: int, after_meal: PackedStringArray) -> void:
	_deeds.clear()
	_game.queue = size
	var visit := PackedStringArray(["Order", "SitDown", "WaitForFood", "Eat"])
	visit += after_meal + PackedStringArray(["Rate", "Leave"])
	for count in size:
		var customer: Person = await _game.customer_left
		var deeds := _deeds[customer.name]
		expect(deeds == visit, "%s did %s, not %s" % [customer.name, visit, deeds])
	var work := _staff_deeds()
	for deed: String in ["ReadTicket", "Cook", "Serve"]:
		expect(work.count(deed) == size, "the staff did %s once for each customer" % deed)


func _watch(person: Person) -> void:
	person.agent.step_stopped.connect(_on_step_stopped)


func _on_step_stopped(step: GoapStep, outcome: int) -> void:
	var deed := step.action.name
	expect(outcome != GoapAction.FAILURE, "%s's %s does not fail" % [step.actor.name, deed])
	if outcome != GoapAction.SUCCESS:
		return
	_deeds[step.actor.name] = _deeds.get(step.actor.name, PackedStringArray())
	_deeds[step.actor.name].append(deed)
	if step.action is SpatialAction and step.target is Node3D:
		var gap: float = step.actor.position.distance_to(step.target.position)
		expect(gap < 1.6, "%s walked to %s" % [step.actor.name, step.target.name])
	if deed == &"Eat":
		var facts := step.agent.facts
		expect(facts.dish_in_hand == facts.dish, "%s ate what they ordered" % step.actor.name)


func _staff_deeds() -> PackedStringArray:
	var deeds: PackedStringArray = []
	for worker in get_tree().get_nodes_in_group(&"staff"):
		deeds += _deeds.get(worker.name, PackedStringArray())
	return deeds
