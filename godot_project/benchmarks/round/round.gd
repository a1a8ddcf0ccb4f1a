extends Node2D
## How soon a guard with default settings sets off on a round of forty posts, and whether he waits.

const POSTS := 40
const ROUNDS := 5
const MOST_FRAMES_TO_START := 5
## Until he sets off, frames last as long as in a game, since his search runs in real time.
const FRAME_USEC := 16667

var _costs: Array[float] = []


func _ready() -> void:
	var misses := 0
	for index in ROUNDS:
		seed(index)
		misses += int(not await _play())
	get_tree().quit(mini(misses, 1))


func _play() -> bool:
	var level := Node2D.new()
	for index in POSTS:
		var post := Node2D.new()
		var object := GoapObject.new()
		object.initial_facts = {"checked": false}
		post.position = Vector2(randf(), randf()) * 1000.0
		post.add_child(object)
		post.add_to_group("posts")
		level.add_child(post)
	var guard := Node2D.new()
	var agent := _make_agent()
	guard.add_child(agent)
	level.add_child(guard)
	add_child(level)
	# A frame's move is seen as the next begins.
	var frames_to_start := -1
	while guard.position == Vector2.ZERO:
		OS.delay_usec(FRAME_USEC)
		await get_tree().physics_frame
		frames_to_start += 1
	var waits := 0
	var walked := 0.0
	while agent.current_goal:
		var before := guard.position
		await get_tree().physics_frame
		walked += before.distance_to(guard.position)
		waits += int(before == guard.position and agent.current_goal != null)
	var figures := [frames_to_start, waits, _costs.size(), _costs[0], walked]
	print("set off in frame %d, stood for %d, %d plans, the first for %.1f, walked %d px" % figures)
	level.free()
	return frames_to_start <= MOST_FRAMES_TO_START and waits == 0


func _make_agent() -> GoapAgent:
	var goal := GoapGoal.new()
	goal.conditions = ["count('posts', not it.checked) == 0"]
	var check := SpatialAction.new()
	check.target_group = "posts"
	check.requires = ["not target.checked"]
	check.effects = ["target.checked = true"]
	var agent := GoapAgent.new()
	agent.add_child(goal)
	agent.add_child(check)
	_costs.clear()
	agent.plan_found.connect(func(plan: GoapPlan) -> void: _costs.append(plan.cost))
	return agent
