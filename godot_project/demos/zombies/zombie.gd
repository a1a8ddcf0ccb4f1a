extends "walker.gd"
## A zombie's body. Its mind, which all zombies share, is `mind/mind.tscn`.

const DemoLook := preload("../common/demo_look.gd")
const RoadMap := preload("road_map.gd")
const GOAL_COLORS: Dictionary[StringName, Color] = {
	&"Attack": DemoLook.RED,
	&"Investigate": DemoLook.GOLD,
	&"BreakIn": DemoLook.BLUE,
	&"Wander": DemoLook.GREEN,
}
const CONE_RAYS := 28

@export var roads: RoadMap
## The sensor whose cone is drawn.
@export var sight: GoapSightSensor2D
## Its speed as a share of the usual, so that a pack does not walk as one.
@export var vigor := 1.0

@onready var agent: GoapAgent = $GoapAgent
@onready var hand: Node2D = $Body/Hand
@onready var _eyes: Node2D = $Eyes
@onready var _cone: Polygon2D = $Eyes/Cone
@onready var _bubble: GoapThoughts = $Thoughts


func _ready() -> void:
	agent.waypoints = roads.graph
	agent.goal_changed.connect(_on_goal_changed)


func _physics_process(delta: float) -> void:
	super(delta)
	_eyes.rotation = lerp_angle(_eyes.rotation, facing.angle(), 1.0 - exp(-8.0 * delta))
	_shape_cone()


## Lunges at a target, swinging whatever it holds.
func strike(target: Node2D) -> void:
	facing = position.direction_to(target.position)
	create_tween().tween_property(hand, "rotation", 0.0, 0.35).from(1.6)
	create_tween().tween_property(body, "position:x", 0.0, 0.35).from(facing.x * 10.0)


func _on_goal_changed(goal: GoapGoal) -> void:
	if goal:
		_bubble.accent = GOAL_COLORS[goal.name]
		create_tween().tween_property(_cone, "color", GOAL_COLORS[goal.name], 0.2)
		agent.speed = vigor * (42.0 if goal.name == &"Wander" else 78.0)


## Shows what the sight sensor covers, with the shadows that buildings cast.
func _shape_cone() -> void:
	var points: PackedVector2Array = [Vector2.ZERO]
	var colors: PackedColorArray = [Color(_cone.color, 0.4)]
	var triangles: Array[PackedInt32Array] = []
	var space := get_world_2d().direct_space_state
	for index in CONE_RAYS + 1:
		var angle := deg_to_rad(sight.cone_degrees) * (float(index) / CONE_RAYS - 0.5)
		var end := _eyes.to_global(Vector2.from_angle(angle) * sight.radius)
		var ray := PhysicsRayQueryParameters2D.create(global_position, end, sight.collision_mask)
		var point := _eyes.to_local(space.intersect_ray(ray).get("position", end))
		points.append(point)
		colors.append(Color(_cone.color, lerpf(0.4, 0.07, point.length() / sight.radius)))
		if index > 0:
			triangles.append(PackedInt32Array([0, index, index + 1]))
	_cone.polygon = points
	_cone.vertex_colors = colors
	_cone.polygons = triangles
