extends TestCase
## A test with helpers that build agents, goals, actions and objects in a world of their own.

const Probe := preload("probe.gd")
const WalkingProbe := preload("walking_probe.gd")

var world := GoapWorld.new()
## What the agents have done, in order: "start Eat", "stop Eat 2", "achieved Fed".
var events := []


func _enter_tree():
	add_child(world)


func add(parent, node, node_name, properties := {}):
	node.name = node_name
	for key in properties:
		assert(key in node, "no property " + key)
		node.set(key, properties[key])
	parent.add_child(node, true)
	return node


## An agent whose actor is a Node2D or Node3D at `at`, or else `actor`.
func agent(facts := {}, properties := {}, at = Vector2.ZERO, actor = null) -> GoapAgent:
	if actor == null:
		actor = Node2D.new() if at is Vector2 else Node3D.new()
	add(world, actor, "Actor", {"position": at})
	var mind: GoapAgent = add(
		actor, GoapAgent.new(), "Agent", properties.merged({"initial_facts": facts})
	)
	mind.step_started.connect(func(step): events.append("start %s" % step))
	mind.step_stopped.connect(func(step, outcome): events.append("stop %s %d" % [step, outcome]))
	mind.goal_achieved.connect(func(met): events.append("achieved %s" % met.name))
	mind.plan_failed.connect(func(lost, _reason): events.append("failed %s" % lost.name))
	return mind


func goal(parent, goal_name, conditions, properties := {}) -> GoapGoal:
	return add(parent, GoapGoal.new(), goal_name, properties.merged({"conditions": conditions}))


## `properties` may hold "node", the action to use in place of a plain one.
func action(parent, action_name, requires, effects, properties := {}):
	var all := properties.merged({"requires": requires, "effects": effects})
	var node = all.node if all.has("node") else GoapAction.new()
	all.erase("node")
	return add(parent, node, action_name, all)


func walk(parent, action_name, group, effects, properties := {}):
	var all := properties.merged({"node": WalkingProbe.new(), "target_group": group})
	return action(parent, action_name, all.get("requires", []), effects, all)


## An action whose `_perform` is the callable, which takes the step.
func scripted(parent, action_name, effects, perform, properties := {}):
	var all := properties.merged({"node": Probe.new(), "perform": perform})
	return action(parent, action_name, all.get("requires", []), effects, all)


## The parent of a GoapObject.
func thing(thing_name, group, at = Vector2.ZERO, facts := {}, capacity := 1):
	var node = Node2D.new() if at is Vector2 else Node3D.new()
	node.add_to_group(group)
	add(node, GoapObject.new(), "Object", {"initial_facts": facts, "capacity": capacity})
	return add(world, node, thing_name, {"position": at})


## A 2D region of the rectangles, which must meet along whole edges.
func floor_2d(rectangles) -> NavigationRegion2D:
	var polygon := NavigationPolygon.new()
	var vertices := []
	for area: Rect2 in rectangles:
		var corners := [
			area.position,
			Vector2(area.end.x, area.position.y),
			area.end,
			Vector2(area.position.x, area.end.y)
		]
		vertices.append_array(corners.filter(func(corner): return corner not in vertices))
		polygon.add_polygon(PackedInt32Array(corners.map(vertices.find)))
	polygon.vertices = PackedVector2Array(vertices)
	return add(world, NavigationRegion2D.new(), "Floor", {"navigation_polygon": polygon})


## The cells marked `mark` in rows of text, each 100 px square.
func cells(rows, mark := ".") -> Array:
	var found := []
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] == mark:
				found.append(Rect2(x * 100, y * 100, 100, 100))
	return found


func middle(x, y) -> Vector2:
	return Vector2(x * 100 + 50, y * 100 + 50)


## Like `until`, with the time that a navigation map takes to build, which is real time.
func eventually(condition: Callable, max_frames := 900) -> bool:
	for i in max_frames:
		if condition.call():
			break
		OS.delay_usec(200)
		await frames(1)
	return check(condition.call(), "in %d frames, after %s" % [max_frames, events])


func happens(event, max_frames := 900) -> bool:
	return await eventually(func(): return event in events, max_frames)


## The plan for a goal, once the navigation map is ready.
func plan_on_map(mind, wanted) -> GoapPlan:
	await eventually(func(): return mind.plan_now(wanted).status != GoapPlan.LIMIT, 5000)
	return mind.plan_now(wanted)
