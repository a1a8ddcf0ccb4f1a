extends Node2D
## A town of a given size, whose first agent the calls are made on.

const USUAL: Dictionary[String, int] = {"agents": 200, "objects": 500, "facts": 20, "goals": 10}

var agents: Array[GoapAgent] = []
var stacks: Array[Node2D] = []
var haul := GoapGoal.new()
var wish: GoapGoal


func _init(sizes: Dictionary[String, int]) -> void:
	seed(1)
	var behaviors := _behaviors(sizes.goals)
	var side := sqrt(sizes.objects) * 100.0
	var facts := {"wood": 0}
	for index in sizes.facts:
		facts["trait_%d" % index] = index
	for index in sizes.objects:
		var object := GoapObject.new()
		object.initial_facts = {"n": 1000}
		object.capacity = 0
		stacks.append(_place(object, "Stack%d" % index, side))
		stacks[-1].add_to_group("stacks")
	for index in sizes.agents:
		var agent := GoapAgent.new()
		agent.initial_facts = facts
		agent.behaviors = [behaviors]
		agent.manual = index == 0
		agents.append(agent)
		_place(agent, "Worker%d" % index, side)


func _behaviors(goals: int) -> Node:
	var behaviors := Node.new()
	var take := SpatialAction.new()
	haul.conditions = ["wood > initial(wood)"]
	take.target_group = "stacks"
	take.requires = ["target.n > 0"]
	take.effects = ["target.n -= 1", "wood += 1"]
	take.duration = 1000.0
	take.claims_target = true
	behaviors.add_child(haul, true)
	behaviors.add_child(take, true)
	for index in goals:
		wish = GoapGoal.new()
		wish.conditions = ["has_%d" % index]
		wish.utility = "0.5 / (1 + wood)"
		var action := GoapAction.new()
		action.requires = ["wood < 0"]
		action.effects = ["has_%d = true" % index]
		behaviors.add_child(wish, true)
		behaviors.add_child(action, true)
	add_child(behaviors, true)
	return behaviors


func _place(child: Node, title: String, side: float) -> Node2D:
	var node := Node2D.new()
	node.name = title
	node.position = Vector2(randf(), randf()) * side
	node.add_child(child, true)
	add_child(node)
	return node
