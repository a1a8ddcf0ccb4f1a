extends NavigationLink3D
## Swings open for the player, who has the key, and for good once it has been kicked in.

@onready var _object: GoapObject = $GoapObject
@onready var _hinge: Node3D = $Hinge
@onready var _body: StaticBody3D = $Body


func _physics_process(delta: float) -> void:
	var is_open: bool = _object.facts.is_broken
	for player: Node3D in get_tree().get_nodes_in_group(&"players"):
		is_open = is_open or player.global_position.distance_to(global_position) < 1.6
	_body.collision_layer = 0 if is_open else 1
	_hinge.rotation.y = move_toward(_hinge.rotation.y, 2.6 if is_open else 0.0, 14.0 * delta)
