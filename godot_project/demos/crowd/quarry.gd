extends Node2D
## Mines, depots, and any number of haulers that share one set of behaviours.

const Hauling := preload("hauling.tscn")
const SPEED := 60.0

## The size of the map, in pixels.
@export var size := Vector2(2000.0, 2000.0)
## How many mines there are, and how many depots.
@export var sites := 100

## Makes the node of a mine, a depot or a hauler, given which: "mines", "depots" or "haulers".
var make_node := func(_kind: String) -> Node2D: return Node2D.new()
## Picks a place for one.
var pick_place := func() -> Vector2: return Vector2(random.randf(), random.randf()) * size

var random := RandomNumberGenerator.new()
var behaviors: Node = Hauling.instantiate()
var agents: Array[GoapAgent] = []


func _init() -> void:
	random.seed = 1
	add_child(behaviors)


func _ready() -> void:
	for index in sites:
		add_site("mines")
		add_site("depots")


## Adds a mine or a depot.
func add_site(group: String) -> Node2D:
	var site := _spawn(group, GoapObject.new())
	site.add_to_group(group)
	return site


## Adds or removes haulers until there are [param count].
func set_count(count: int) -> void:
	while agents.size() > count:
		var agent: GoapAgent = agents.pop_back()
		agent.actor.queue_free()
	while agents.size() < count:
		var agent := GoapAgent.new()
		agent.initial_facts = {"loaded": false, "delivered": 0}
		agent.behaviors = [behaviors]
		agent.speed = SPEED
		agents.append(agent)
		_spawn("haulers", agent)


## The share of the haulers that have delivered at least once.
func share_delivered() -> float:
	var count := 0
	for agent in agents:
		count += int(agent.facts["delivered"] > 0)
	return count / maxf(agents.size(), 1.0)


func _spawn(kind: String, part: Node) -> Node2D:
	var node: Node2D = make_node.call(kind)
	node.position = pick_place.call()
	node.add_child(part)
	add_child(node)
	return node
