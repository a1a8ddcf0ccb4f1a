extends Node3D
## Goes once a soldier has used it, or the player has walked over it.

const Player := preload("../people/player.gd")

@onready var _object: GoapObject = $GoapObject


func _physics_process(_delta: float) -> void:
	if _object.facts.is_used:
		queue_free()
		return
	for player: Player in get_tree().get_nodes_in_group(&"players"):
		if player.global_position.distance_to(global_position) < 1.0:
			player.health = Player.FULL_HEALTH
			queue_free()
