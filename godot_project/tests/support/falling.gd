extends CharacterBody3D
## What most 3D games put on a body.


func _physics_process(delta):
	if not is_on_floor():
		velocity += get_gravity() * delta
	move_and_slide()
