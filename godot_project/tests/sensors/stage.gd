extends Node
## Builds the same scene in 2D or in 3D. Places are in units ahead of the origin and to its side.

var is_3d := false


func place(spot: Vector2):
	return Vector3(spot.y, 0, -spot.x) if is_3d else spot


func sight(properties := {}):
	return _set_up(GoapSightSensor3D.new() if is_3d else GoapSightSensor2D.new(), properties)


func proximity(properties := {}):
	var sensor = GoapProximitySensor3D.new() if is_3d else GoapProximitySensor2D.new()
	return _set_up(sensor, properties)


## A manual agent that knows nothing, and uses the sensors through `behaviors`.
func watcher(sensors: Array, spot := Vector2.ZERO) -> GoapAgent:
	var agent := GoapAgent.new()
	agent.manual = true
	agent.knows_all_objects = false
	var behaviors: Array[Node] = []
	behaviors.assign(sensors)
	agent.behaviors = behaviors
	node(spot).add_child(agent)
	return agent


func thing(spot: Vector2, parent: Node = self):
	var made = node(spot, parent)
	made.add_to_group("things")
	made.add_child(GoapObject.new())
	return made


func node(spot: Vector2, parent: Node = self):
	var made = Node3D.new() if is_3d else Node2D.new()
	made.position = place(spot)
	parent.add_child(made)
	return made


## A static box, 4 units each way.
func block(spot: Vector2, parent: Node = self):
	var body = StaticBody3D.new() if is_3d else StaticBody2D.new()
	var collider = CollisionShape3D.new() if is_3d else CollisionShape2D.new()
	collider.shape = BoxShape3D.new() if is_3d else RectangleShape2D.new()
	collider.shape.size = (Vector3.ONE if is_3d else Vector2.ONE) * 4
	body.position = place(spot)
	body.add_child(collider)
	parent.add_child(body)
	return body


func turn_around(turned) -> void:
	turned.rotation = Vector3(0, PI, 0) if is_3d else PI


func _set_up(sensor, properties: Dictionary):
	properties.merge({"group": &"things", "radius": 50.0, "interval": 1.0})
	for key in properties:
		sensor.set(key, properties[key])
	add_child(sensor)
	return sensor
