extends Node3D
## A restaurant whose furniture tells customers and staff what they can do.

signal customer_entered(customer: Person)
signal customer_left(customer: Person)

const DemoHud := preload("../common/demo_hud.gd")
const Person := preload("people/person.gd")
const COFFEE_MACHINE := preload("furniture/coffee_machine.tscn")
const CUSTOMER := preload("people/customer.tscn")
const NAMES: PackedStringArray = [
	"Ada", "Ben", "Cleo", "Dev", "Elif", "Finn", "Gia", "Hugo", "Ines", "Jun", "Kofi", "Lena", "Mo"
]
const DISHES: PackedStringArray = ["soup", "pancakes"]
const SHIRTS: PackedColorArray = ["e8685a", "4f9fd8", "f2b544", "9a7bd6", "58b380", "ee8fb5"]
const SKINS: PackedColorArray = ["f6cfae", "c68b5e", "8a5a3c", "e9b88c"]
const HAIRS: PackedColorArray = ["3a2a28", "b5592e", "22202e", "e0b85a", "6b4430"]

## How many customers wait outside.
var queue := 4
var ratings: Array[float] = []
var coffee_machine: Node3D

var _arrivals := 0

@onready var _room: NavigationRegion3D = $Room
@onready var _entrance: Marker3D = $Entrance
@onready var _hud: DemoHud = $DemoHud


func _ready() -> void:
	get_viewport().msaa_3d = Viewport.MSAA_4X
	_room.bake_navigation_mesh(false)
	_hud.add_button("Add a customer", invite, KEY_A)
	_hud.add_button("Coffee machine", toggle_coffee_machine, KEY_C)
	($Arrivals as Timer).timeout.connect(func() -> void: queue = maxi(queue, 1))


func _physics_process(_delta: float) -> void:
	if queue > 0 and not get_tree().get_nodes_in_group(&"customers").any(_is_in_doorway):
		queue -= 1
		_let_in()
	_hud.status = "Outside %d     Meals %d" % [queue, ratings.size()]
	if ratings:
		_hud.status += "     Last five rated %.1f of 5" % mean(ratings.slice(-5))


static func mean(numbers: Array[float]) -> float:
	var sum := 0.0
	for number in numbers:
		sum += number
	return sum / numbers.size()


func invite() -> void:
	queue += 1


## Drops a coffee machine into the room, or takes it away. No agent is told.
func toggle_coffee_machine() -> void:
	if coffee_machine:
		_room.remove_child(coffee_machine)
		coffee_machine.queue_free()
		coffee_machine = null
	else:
		coffee_machine = COFFEE_MACHINE.instantiate()
		coffee_machine.position = ($CoffeeCorner as Marker3D).position
		_room.add_child(coffee_machine)
		var fall := coffee_machine.create_tween()
		fall.set_trans(Tween.TRANS_BOUNCE).set_ease(Tween.EASE_OUT)
		fall.tween_property(coffee_machine.get_node("Model"), "position:y", 0.0, 0.8).from(5.0)
	_room.bake_navigation_mesh(false)


func _is_in_doorway(customer: Node3D) -> bool:
	return customer.position.distance_to(_entrance.position) < 1.5


func _let_in() -> void:
	var customer: Person = CUSTOMER.instantiate()
	customer.name = NAMES[_arrivals % NAMES.size()]
	customer.position = _entrance.position
	add_child(customer, true)
	customer.agent.facts.dish = DISHES[_arrivals % DISHES.size()]
	customer.agent.goal_achieved.connect(_on_goal_achieved.bind(customer))
	var colors: Dictionary[StringName, Color] = {
		&"shirt": SHIRTS[_arrivals % SHIRTS.size()],
		&"skin": SKINS[_arrivals % SKINS.size()],
		&"hair": HAIRS[_arrivals % HAIRS.size()],
	}
	customer.figure.dress(colors)
	customer.figure.face(Vector3.RIGHT)
	create_tween().tween_property(customer.figure, "scale", Vector3.ONE, 0.3).from(Vector3.ONE / 9)
	_arrivals += 1
	customer_entered.emit(customer)


func _on_goal_achieved(goal: GoapGoal, customer: Person) -> void:
	if goal.name != &"GoHome":
		return
	ratings.append(float(customer.agent.facts.rating))
	customer_left.emit(customer)
	var exit := create_tween()
	exit.tween_property(customer.figure, "scale", Vector3.ONE / 9, 0.25)
	exit.tween_callback(customer.queue_free)
