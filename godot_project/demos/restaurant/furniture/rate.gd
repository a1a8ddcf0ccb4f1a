extends "use.gd"
## Writes in the guest book, above which the stars then rise.

const STAR := preload("../art/star.svg")


func _stop(step: GoapStep, outcome: int) -> void:
	super(step, outcome)
	if outcome != SUCCESS:
		return
	var rating: int = step.agent.facts.rating
	for index in rating:
		var star := Sprite3D.new()
		star.texture = STAR
		star.pixel_size = 0.007
		star.billboard = BaseMaterial3D.BILLBOARD_ENABLED
		star.no_depth_test = true
		star.position = Vector3((index - (rating - 1) / 2.0) * 0.42, 1.2, 0.0)
		owner.add_child(star)
		var rise := star.create_tween()
		rise.tween_property(star, "position:y", 1.9, 0.6 + index * 0.1).set_trans(Tween.TRANS_BACK)
		rise.tween_property(star, "modulate:a", 0.0, 0.4).set_delay(1.2)
		rise.tween_callback(star.queue_free)
