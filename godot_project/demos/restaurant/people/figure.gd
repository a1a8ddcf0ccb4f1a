extends Node3D
## A person's meshes, and their animation.

## For each pose: how far the left and right arms are raised, and how far the right one swings.
const ARMS: Dictionary[String, Vector3] = {
	"": Vector3.ZERO,
	"talk": Vector3(0.0, 2.3, 0.35),
	"work": Vector3(1.0, 1.3, 0.3),
	"eat": Vector3(1.2, 1.8, 0.45),
	"drink": Vector3(0.2, 2.0, 0.15),
	"doze": Vector3(0.3, 0.3, 0.0),
	"serve": Vector3(1.5, 1.5, 0.0),
}

var _heading := 0.0
var _time := randf() * 10.0
var _pace := 0.0

@onready var _body: Node3D = $Body
@onready var _head: Node3D = $Body/Head
@onready var _dish: Node3D = $Dish


## Colours the meshes in each of the groups "shirt", "skin" and "hair".
func dress(colors: Dictionary[StringName, Color]) -> void:
	for part in colors:
		var material := StandardMaterial3D.new()
		material.albedo_color = colors[part]
		for mesh: MeshInstance3D in find_children("*", "MeshInstance3D"):
			if mesh.is_in_group(part):
				mesh.material_override = material


func face(direction: Vector3) -> void:
	_heading = atan2(-direction.x, -direction.z)


## Shows a plate, unless [param dish] is null.
func show_dish(dish: Variant, is_full: bool) -> void:
	_dish.visible = dish != null
	for food: Node3D in $Dish/Food.get_children():
		food.visible = is_full and food.name.to_lower() == dish


func animate(pose: String, speed: float, is_seated: bool, delta: float) -> void:
	var blend := 1.0 - exp(-14.0 * delta)
	_time += delta
	_pace += minf(speed, 2.5) * delta * 5.5
	var swing := sin(_pace) * minf(speed, 1.0) * 0.7
	var arms: Vector3 = ARMS["serve" if _dish.visible and not is_seated else pose]
	var free_swing := swing if arms == Vector3.ZERO else 0.0
	var angles: Dictionary[Node3D, float] = {
		$Body/LeftArm: arms.x + free_swing,
		$Body/RightArm: arms.y + sin(_time * 8.0) * arms.z - free_swing,
		$Body/LeftLeg: 1.4 if is_seated else -swing,
		$Body/RightLeg: 1.4 if is_seated else swing,
		_head: (-0.6 if pose == "doze" else 0.1) + sin(_time * 2.0) * 0.05,
	}
	for joint in angles:
		joint.rotation.x = lerpf(joint.rotation.x, angles[joint], blend)
	rotation.y = lerp_angle(rotation.y, _heading, blend)
	_body.position.y = lerpf(_body.position.y, 0.12 if is_seated else absf(swing) * 0.08, blend)
	($Body/RightArm/Cup as Node3D).visible = pose == "drink"
	var snore: Label3D = $Snore
	snore.visible = pose == "doze"
	snore.text = "z Z z".left(1 + 2 * (int(_time * 2.0) % 3))
