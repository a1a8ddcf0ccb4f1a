extends StaticBody3D
## A piece of furniture with a marked spot for each place of its [GoapObject].

var _users: Dictionary[Node3D, Node3D] = {}

@onready var _spots: Node3D = $Spots
@onready var _steam := get_node_or_null("Steam") as CPUParticles3D


## Gives a person the nearest free spot. Their claim on the object ensures that there is one.
func take_spot(person: Node3D) -> Node3D:
	var best: Node3D = null
	var least := INF
	for spot: Node3D in _spots.get_children():
		var way := spot.global_position.distance_to(person.global_position)
		if spot not in _users.values() and way < least:
			best = spot
			least = way
	_users[person] = best
	_show_use()
	return best


func leave_spot(person: Node3D) -> void:
	_users.erase(person)
	_show_use()


func _show_use() -> void:
	if _steam:
		_steam.emitting = not _users.is_empty()
