extends Node
## Does to agents whatever a game may do, at seeded random moments and from inside their hooks.

const Ledger := preload("ledger.gd")
const Level := preload("level.gd")

var random := RandomNumberGenerator.new()
var ledger := Ledger.new()
var facts: GoapFacts

var _level: Level
## The nodes whose scripts or signals are running, which the engine does not allow to be freed.
var _busy := []
var _pooled := []
var _is_on := false


func _init():
	process_mode = Node.PROCESS_MODE_ALWAYS
	NavigationServer2D.map_changed.connect(_on_map_changed)


## Plays one scene, and changes to an empty one while its agents are at work.
func play_scene(frames: int):
	var scene := PackedScene.new()
	var root := GoapWorld.new()
	scene.pack(root)
	root.free()
	get_tree().change_scene_to_packed(scene)
	await get_tree().scene_changed
	facts = get_tree().current_scene.facts
	_level = Level.new(self, get_tree().current_scene)
	ledger.restart(facts)
	_is_on = true
	for frame in frames:
		await get_tree().physics_frame
		_strike_between_frames()
		ledger.check_claims(_all("GoapObject"))
	_is_on = false
	get_tree().paused = false
	for node in _pooled.filter(is_instance_valid):
		node.free()
	_pooled.clear()
	_level = null
	get_tree().unload_current_scene()
	await get_tree().physics_frame
	await get_tree().physics_frame
	ledger.check_all_stopped()
	ledger.require(GoapServer.get_stats().agents == 0, "an agent outlived its scene")


func strike_from(node):
	if _is_on and _busy.size() < 3 and random.randf() < 0.04:
		_busy.push_back(node)
		_strike()
		_busy.pop_back()


## Strikes from every signal of an engine node that the addon drives.
func listen_to(node: Node):
	var inherited := ClassDB.class_get_signal_list("Node").map(func(it): return it.name)
	# These come while a node enters or leaves the tree, when the engine forbids moving it.
	inherited.append_array(["visibility_changed", "hidden"])
	for news in node.get_signal_list().filter(func(it): return it.name not in inherited):
		var strike := strike_from.bind(node)
		node.connect(news.name, strike.unbind(news.args.size()) if news.args else strike)


func _on_map_changed(map):
	ledger.require(
		map == get_viewport().world_2d.navigation_map, "the addon's own map was heard of"
	)
	strike_from(self)


func _strike_between_frames():
	var roll := random.randf()
	if roll < 0.004:
		_level.bake(random.randf() < 0.5)
	elif roll < 0.008 or get_tree().paused and roll < 0.2:
		get_tree().paused = not get_tree().paused
	elif roll < 0.012:
		GoapServer.worker_threads = random.randi() % 4
		GoapServer.deterministic = random.randf() < 0.2
	elif roll < 0.02:
		_save_and_load()
	elif roll < 0.2:
		_strike()


func _save_and_load():
	_is_on = false
	ledger.is_loading = true
	var text := JSON.stringify(GoapServer.save_state(_level.world))
	var error = GoapServer.load_state(_level.world, JSON.parse_string(text))
	ledger.require(error == OK, "a save did not load")
	ledger.restart(facts, text.count('"applied"'), _all("GoapAgent"))
	_is_on = true


func _strike():
	var agents := _all("GoapAgent")
	var objects := _all("GoapObject")
	var actions := _all("GoapAction")
	if agents.size() < 10:
		_level.add_agent()
	elif objects.size() < 10:
		_level.add_item()
	elif _level.shared.get_child_count() < 7:
		_level.shared.get_children().map(_free)
		_level.add_behaviors(_level.shared)
	else:
		[_strike_node, _strike_agent, _strike_rules][random.randi() % 3].call(
			_pick(agents), _pick(objects), _pick(actions)
		)


func _strike_node(agent, object, action):
	var node: Node = _pick([agent.actor, object.get_parent()])
	match random.randi() % 8:
		0:
			_free(node)
		1:
			node.queue_free()
		2:
			_free(_pick([agent, object, action]))
		3:
			node.reparent(_pick(_level.pens))
		4:
			node.get_parent().remove_child(node)
			_pooled.append(node)
		5:
			var pooled = _pooled.pop_front()
			if is_instance_valid(pooled):
				_level.pens[0].add_child(pooled, true)
		6:
			node.process_mode = _pick([PROCESS_MODE_INHERIT, PROCESS_MODE_DISABLED])
		7:
			node.position = Vector2(random.randf(), random.randf()) * Level.SIZE


func _strike_agent(agent, object, action):
	var goals: Array = agent.get_goals()
	match random.randi() % 11:
		0:
			agent.active = not agent.active
		1:
			agent.active = false
			if is_instance_valid(agent):
				agent.active = true
		2:
			agent.reset()
		3:
			agent.replan()
		4:
			agent.manual = random.randf() < 0.2
			agent.advance(random.randf())
		5:
			goals.slice(0, 3).map(agent.explain)
		6:
			agent.knows_all_objects = random.randf() < 0.7
			_pick([agent.notice, agent.forget]).call(object)
		7:
			agent.facts.merge(_pick([{"x": 0}, {"x": 1}, {"holding": null}, {"holding": object}]))
		8:
			if agent.current_step:
				_pick([agent.current_step.succeed, agent.current_step.fail]).call()
		9:
			if action.get_parent() in agent.behaviors + [agent] and action.target_group:
				agent.order_action(action, object)
		10:
			agent.cancel_order()


func _strike_rules(_agent, object, action):
	match random.randi() % 7:
		0:
			action.enabled = random.randf() < 0.7
		1:
			action.interruptible = not action.interruptible
		2:
			action.cooldown = random.randf() * 0.5
		3:
			object.capacity = random.randi() % 3
		4:
			facts.alarm = random.randf() < 0.3
		5:
			action.reach = random.randf_range(5, 60)
		6:
			action.reserves_amounts = not action.reserves_amounts


func _free(node):
	# Any hook may be running beneath a signal, so inside one only what has no script goes at once.
	var is_safe: bool = (
		not node is GoapAction and node.find_children("*", "GoapAction", true, false).is_empty()
	)
	var is_busy := _busy.any(
		func(it): return is_instance_valid(it) and (it == node or node.is_ancestor_of(it))
	)
	if _busy.is_empty() or is_safe and not is_busy:
		node.free()
	else:
		node.queue_free()


func _all(type) -> Array:
	return _level.world.find_children("*", type, true, false)


func _pick(choices):
	return choices[random.randi() % choices.size()]
