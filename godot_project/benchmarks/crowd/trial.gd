extends Node
## Measures one crowd, and prints its figures as JSON. Arguments: its kind, then `key=number`s.

const Quarry := preload("res://demos/crowd/quarry.gd")
const Crowds := preload("crowds.gd")
const Warehouse := preload("warehouse.gd")
const JobGiver := preload("job_giver.gd")
const GridHaulers := preload("grid_haulers.gd")
## Frames that are left out of the figures, while every agent makes its first plan.
const WARM_UP := 180
## The frames of 25 s.
const FRAMES := 1500

var _settings: Dictionary[String, int] = {
	"agents": 1000, "frames": FRAMES, "sites": 100, "workers": -1, "scale": 1
}


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	for argument in arguments.slice(1):
		_settings[argument.get_slice("=", 0)] = argument.get_slice("=", 1).to_int()
	GoapServer.worker_threads = _settings.workers
	await get_tree().physics_frame
	var figures: Dictionary = await Callable(self, "_" + arguments[0]).call(_settings.agents)
	print(JSON.stringify(figures))
	get_tree().quit()


func _scripted(count: int) -> Dictionary:
	add_child(Crowds.scripted(count))
	return await _time_frames()


func _plain(count: int) -> Dictionary:
	var before := _resident_bytes()
	add_child(Crowds.plain(count))
	await get_tree().physics_frame
	return {"bytes": _resident_bytes() - before}


func _open(count: int) -> Dictionary:
	var quarry := Quarry.new()
	quarry.sites = _settings.sites
	return await _haul(quarry, count)


func _idle(count: int) -> Dictionary:
	var quarry := Quarry.new()
	var goal: GoapGoal = quarry.behaviors.get_node("Haul")
	goal.valid_when = ["loaded"]
	return await _haul(quarry, count)


func _mesh(count: int) -> Dictionary:
	var quarry := Quarry.new()
	var region := Crowds.add_mesh_and_claims(quarry)
	add_child(region)
	var map := region.get_navigation_map()
	while NavigationServer2D.map_get_iteration_id(map) < 2:
		await get_tree().physics_frame
	var figures := await _haul(quarry, count)
	figures.polygons = region.navigation_polygon.get_polygon_count()
	return figures


## Haulers among sites that are equally dense however many there are, for a game minute.
func _busy(count: int) -> Dictionary:
	var before := _resident_bytes()
	var quarry := Quarry.new()
	quarry.sites = _settings.sites
	quarry.size = Vector2.ONE * sqrt(quarry.sites) * 200.0
	for action: GoapAction in quarry.behaviors.find_children("*", "GoapAction"):
		action.duration = 1.0
	add_child(quarry)
	quarry.set_count(count)
	await _skip(WARM_UP)
	var delivered := func(sum: int, agent: GoapAgent) -> int: return sum + agent.facts.delivered
	var early: int = quarry.agents.reduce(delivered, 0)
	Engine.time_scale = _settings.scale
	var figures := await _measure(roundi(3600.0 / Engine.time_scale))
	figures.work = quarry.agents.reduce(delivered, 0) - early
	figures.bytes = _resident_bytes() - before
	return figures


func _sensing(count: int) -> Dictionary:
	add_child(Crowds.watchers(count))
	return await _time_frames()


func _job_giver(count: int) -> Dictionary:
	var warehouse := Warehouse.new()
	add_child(warehouse)
	warehouse.add_child(JobGiver.new(warehouse, count))
	await _skip(Warehouse.SECONDS * 60)
	return {"hauls": warehouse.hauls}


## Frames keep to real time here, since what counts is how many the workers take.
func _grid(count: int) -> Dictionary:
	var warehouse := Warehouse.new()
	add_child(warehouse)
	var haulers := GridHaulers.new(warehouse, count)
	warehouse.add_child(haulers)
	var times: PackedInt64Array = []
	for frame in Warehouse.SECONDS * 60:
		var began := Time.get_ticks_usec()
		await get_tree().physics_frame
		times.append(GoapServer.get_stats().frame_usec)
		OS.delay_usec(maxi(0, began + 16667 - Time.get_ticks_usec()))
	times.sort()
	haulers.lags.sort()
	return {
		"seconds": Warehouse.SECONDS,
		"hauls": warehouse.hauls,
		"idle": haulers.idle / float(count * times.size()),
		"in_walls": haulers.in_walls,
		"urgent": _percentile(haulers.lags, 0.99),
		"median": _percentile(times, 0.5),
		"p99": _percentile(times, 0.99),
	}


## One fact sends every agent for cover, while one more searches for a plan that does not exist.
func _storm(count: int) -> Dictionary:
	var quarry := Quarry.new()
	Crowds.add_alarm(quarry)
	add_child(quarry)
	quarry.set_count(count)
	var waits: Array[PackedInt32Array] = [[], []]
	var thinking: PackedInt64Array = []
	for index in count:
		quarry.agents[index].priority = int(index % 10 == 9)
	await _skip(WARM_UP * 2)
	for agent in quarry.agents:
		var note := func(goal: GoapGoal) -> void:
			if goal and goal.name == &"Hide":
				waits[agent.priority].append(thinking.size())
		agent.goal_changed.connect(note)
	add_child(Crowds.hopeless())
	GoapServer.world["alarm"] = true
	while waits[0].size() + waits[1].size() < count and thinking.size() < FRAMES:
		await get_tree().process_frame
		thinking.append(GoapServer.get_stats().think_usec)
	thinking.sort()
	return {
		"budget": GoapServer.frame_budget_usec,
		"median": _percentile(thinking, 0.5),
		"p90": _percentile(thinking, 0.9),
		"last_high": waits[1][-1],
		"first_low": waits[0][0],
		"last": thinking.size(),
		"starved": count - waits[0].size() - waits[1].size(),
	}


## Every agent searches again as soon as it has a plan.
func _planning(count: int) -> Dictionary:
	GoapServer.frame_budget_usec = 8000
	var agents := Crowds.crafters(self, count)
	await _skip(30)
	var searches: int = GoapServer.get_stats().searches
	var began := Time.get_ticks_usec()
	while Time.get_ticks_usec() - began < 3_000_000:
		await get_tree().physics_frame
	searches = GoapServer.get_stats().searches - searches
	var steps := agents[0].plan_now(agents[0].get_goals()[0]).steps.size()
	return {"rate": searches * 1e6 / (Time.get_ticks_usec() - began), "steps": steps}


func _haul(quarry: Quarry, count: int) -> Dictionary:
	var before := _resident_bytes()
	add_child(quarry)
	quarry.set_count(count)
	var figures := await _time_frames()
	figures.bytes = _resident_bytes() - before
	figures.delivered = quarry.share_delivered()
	return figures


func _time_frames() -> Dictionary:
	await _skip(WARM_UP)
	return await _measure(_settings.frames - WARM_UP)


## The time of whole frames, the engine's share included.
func _measure(frames: int) -> Dictionary:
	var times: PackedInt64Array = []
	var thinking: PackedInt64Array = []
	var before := GoapServer.get_stats()
	var last := Time.get_ticks_usec()
	for frame in frames:
		await get_tree().physics_frame
		var now := Time.get_ticks_usec()
		times.append(now - last)
		thinking.append(GoapServer.get_stats().think_usec)
		last = now
	var after := GoapServer.get_stats()
	times.sort()
	thinking.sort()
	return {
		"median": _percentile(times, 0.5),
		"p99": _percentile(times, 0.99),
		"thinking": _percentile(thinking, 0.5),
		"plans": (after.searches - before.searches) / float(times.size()),
		"paths": (after.path_queries - before.path_queries) / float(times.size()),
	}


func _skip(frames: int) -> void:
	for frame in frames:
		await get_tree().physics_frame


func _percentile(sorted: PackedInt64Array, share: float) -> int:
	return sorted[int((sorted.size() - 1) * share)]


## The process's memory, with what the addon holds, which the engine does not count.
func _resident_bytes() -> int:
	var output: Array[String] = []
	OS.execute("ps", ["-o", "rss=", "-p", str(OS.get_process_id())], output)
	return output[0].to_int() * 1024
