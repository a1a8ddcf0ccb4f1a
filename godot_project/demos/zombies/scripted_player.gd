extends "../common/self_check.gd"
## Plays the game when there is no display, and checks how the zombies answer each move.

const Barrier := preload("barrier.gd")
const Game := preload("zombies.gd")
const Zombie := preload("zombie.gd")
const BY_THE_GATE := Vector2(1060, 615)
const INSIDE_THE_GATE := Vector2(1060, 480)
## A way past the axe and both barricades, so that the zombie gets to know them.
const TOUR: PackedVector2Array = [
	Vector2(560, 615), Vector2(565, 500), Vector2(470, 382), Vector2(800, 380), BY_THE_GATE
]

## The zombie that it plays against. The others rest, once they have been seen to wander.
@export var zombie: Zombie
@export var gate: Barrier
## The barricade that shuts the churchyard, and one that only shuts a short cut.
@export var barricade: Barrier
@export var needless_barricade: Barrier

## The zombie's steps that have ended since the last move, such as "Bite" or "Bite aborted".
var _steps: PackedStringArray = []
var _bites := 0
var _passed := 0

@onready var _game: Game = owner


func _ready() -> void:
	super()
	if is_running():
		Engine.time_scale = 3.0
		owner.ready.connect(_play)


func _play() -> void:
	zombie.agent.step_stopped.connect(_on_step_stopped)
	_game.survivor.bitten.connect(func() -> void: _bites += 1)
	expect(zombie.agent.algorithm == "dijkstra", "zombies plan with dijkstra")
	var acts: Array[Callable] = [_stay_hidden, _throw_stones, _shut_the_gate, _wait, _slip_away]
	for act in acts:
		_steps.clear()
		await act.call()
	finish("the zombies answered %d moves" % _passed)


func _stay_hidden() -> void:
	var everyone := get_tree().get_nodes_in_group(&"zombies")
	for each: Zombie in everyone:
		var start := each.position
		await _until(
			func() -> bool: return _goal(each) == "Wander" and each.position.distance_to(start) > 9,
			"%s wanders" % each.name
		)
		expect(not each.agent.has_noticed(_game.survivor), "the hidden survivor is unknown")
		each.agent.active = each == zombie


func _throw_stones() -> void:
	_game.make_noise(Vector2(1190, 150))
	await get_tree().create_timer(1.0).timeout
	expect(zombie.agent.facts.lead == null, "a far noise goes unheard")
	expect(not zombie.agent.has_noticed(barricade), "a barricade is unknown until it is seen")
	for spot in TOUR:
		await _lure_to(spot)
	await _until(_has_ended.bind("Search"), "it investigates a noise")
	expect(zombie.position.distance_to(BY_THE_GATE) < 30.0, "it searched where the stone fell")


func _shut_the_gate() -> void:
	zombie.agent.active = false
	zombie.facing = Vector2.UP
	_game.click_at(gate.position)
	await _walk_to(INSIDE_THE_GATE)
	zombie.agent.active = true
	await _until(func() -> bool: return _goal(zombie) == "Attack", "it attacks on sight")
	_game.click_at(gate.position)
	await _until(_has_ended.bind("Bite aborted"), "it gives up the attack when the gate shuts")
	expect(zombie.agent.has_noticed(_game.survivor), "it was the gate that stopped it")


func _wait() -> void:
	await _until(_has_ended.bind("TakeTool"), "it fetches a tool", 30.0)
	await _until(_has_ended.bind("Smash"), "it smashes a barricade", 30.0)
	expect(not barricade.is_closed, "the barricade in its way is down")
	expect(zombie.agent.has_noticed(needless_barricade), "it knew of the nearer barricade")
	expect(needless_barricade.is_closed, "the lambda spared the nearer barricade")
	await _until(func() -> bool: return _bites > 0, "it comes through and bites")


func _slip_away() -> void:
	_game.click_at(Vector2(1190, 150))
	await _until(
		func() -> bool: return not zombie.agent.has_noticed(_game.survivor),
		"it loses the survivor behind the chapel"
	)
	_game.click_at(Vector2(940, 150))
	await _until(func() -> bool: return _goal(zombie) == "Investigate", "it looks for her")
	expect(zombie.agent.facts.lead != _game.survivor.position, "it knows only where she was")
	await _until(func() -> bool: return _goal(zombie) == "Wander", "it goes back to wandering")


## Draws the zombie to a spot with stones, each thrown within its hearing.
func _lure_to(spot: Vector2) -> void:
	while zombie.position.distance_to(spot) > 60.0:
		var stone := zombie.position
		for turn in _game.roads.route(zombie.position, spot):
			stone = stone.move_toward(turn, 200.0 - stone.distance_to(zombie.position))
			if stone != turn:
				break
		_game.make_noise(stone)
		await get_tree().create_timer(1.0).timeout
	_steps.clear()


func _walk_to(spot: Vector2) -> void:
	_game.click_at(spot)
	await _until(_game.survivor.has_arrived, "the survivor walks to %s" % spot)


## Waits for something that must happen within so many seconds, and ends the game if it does not.
func _until(condition: Callable, claim: String, seconds := 15.0) -> void:
	var deadline := elapsed + seconds
	while not condition.call() and elapsed < deadline:
		await get_tree().physics_frame
	if expect(condition.call(), claim):
		print("ok: ", claim)
		_passed += 1
	else:
		for goal: GoapGoal in zombie.agent.get_goals():
			print(zombie.agent.explain(goal))
		finish("the zombies did not answer a move")


func _goal(who: Zombie) -> String:
	return who.agent.current_goal.name if who.agent.current_goal else &""


func _has_ended(step: String) -> bool:
	return step in _steps


func _on_step_stopped(step: GoapStep, outcome: int) -> void:
	_steps.append(step.action.name + ("" if outcome == GoapAction.SUCCESS else " aborted"))
