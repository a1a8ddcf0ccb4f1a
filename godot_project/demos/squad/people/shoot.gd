extends SpatialAction
## Fires a burst at the place where the soldier last saw its foe.

const Soldier := preload("soldier.gd")

const PLAYER := 8
const ROUNDS := 3


func _perform(step: GoapStep, _delta: float) -> int:
	var soldier := step.actor as Soldier
	for shot in ROUNDS:
		await get_tree().create_timer(0.3, false, true).timeout
		soldier.fire(step.agent.facts.seen_at, PLAYER, 4, Color.ORANGE)
	return SUCCESS
