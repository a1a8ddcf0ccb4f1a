extends "fighter.gd"
## A soldier's body. All that it decides is in the nodes beneath its [GoapAgent].

@onready var agent: GoapAgent = $GoapAgent


func _physics_process(_delta: float) -> void:
	# The figure hops over a window's sill.
	var hop := 0.0
	for window: Node3D in get_tree().get_nodes_in_group(&"windows"):
		hop = maxf(hop, 1.0 - window.global_position.distance_squared_to(global_position))
	_figure.position.y = hop * 0.8


func hurt(damage: int) -> void:
	agent.facts.health -= damage
	_flinch()
	if agent.facts.health <= 0:
		agent.active = false
		remove_from_group(&"soldiers")
		_fall()
