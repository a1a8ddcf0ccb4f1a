extends "fighter.gd"
## The player, who walks, shoots and throws. Soldiers learn of it only through their senses.

const Thrown := preload("../effects/thrown.gd")

const FULL_HEALTH := 100
const SPEED := 5.0
const SOLDIERS := 2
const EARSHOT := 22.0

var health := FULL_HEALTH
## The way that it walks, along the ground.
var heading := Vector3.ZERO


func _physics_process(_delta: float) -> void:
	velocity = heading.limit_length() * SPEED
	move_and_slide()


func shoot(aim: Vector3) -> void:
	fire(aim, SOLDIERS, 35, Color.SKY_BLUE)
	GoapServer.emit_stimulus(self, &"noise", EARSHOT)


func throw(aim: Vector3, is_grenade: bool) -> Thrown:
	face(aim)
	var thrown := Thrown.new()
	thrown.is_grenade = is_grenade
	get_parent().add_child(thrown)
	thrown.fly(global_position, aim)
	return thrown


func hurt(damage: int) -> void:
	health = maxi(health - damage, 0)
	_flinch()
	if health == 0:
		remove_from_group(&"players")
		_fall()
