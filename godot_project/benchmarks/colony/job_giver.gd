extends Node2D
## The demo's colony as a script would run it: an idle colonist is given the nearest job by path, in
## the order of its priorities, and reserves what the job needs. It uses nothing of the addon.
##
## It has the demo's rules and numbers. It lacks orders, drafting, saves and reasons.

const Catalog := preload("res://demos/colony/catalog.gd")
const Map := preload("res://demos/colony/map.gd")

## How many of the nearest by straight line are measured by path.
const CANDIDATES := 8
const REACH := 16.0
## The seconds between two looks for a job.
const RETRY := 0.25
const HANDLING := 0.5


class Thing:
	var place: Vector2
	var data: Dictionary
	var kind := ""
	## What it holds, and how much of that and of its room is not reserved.
	var n := 0
	var free_n := 0
	var free_room := 0
	var yields := 0
	var needs := {}
	var unpromised := {}
	var workers: Array[Colonist] = []
	var is_built := false


class Colonist:
	extends Node2D
	var bed := Thing.new()
	var bag := {}
	var hunger: float
	var fatigue: float
	var skill: float
	var is_hurt := false
	var is_abed := false
	var is_tended := false
	var steps: Array[Dictionary] = []
	var path := PackedVector2Array()
	var has_arrived := false
	var wait := 0.0


var sites: Array[Thing] = []

var _grid: AStarGrid2D
var _colonists: Array[Colonist] = []
var _sources: Array[Thing] = []
var _slots: Dictionary[String, Array] = {}
var _benches: Dictionary[String, Array] = {}
var _regrowth := 0.0
var _meals_wanted := 0.0


func _init(size: Vector2i) -> void:
	_grid = Map.make_grid(size)
	for cell in Map.cells_of(_grid.region):
		var type: String = Map.LEGEND.get(Map.mark_at(cell), "")
		var thing := Thing.new()
		thing.place = Map.place_of(cell)
		if type in Catalog.SOURCES and Map.mark_at(cell) != Map.UNMARKED:
			thing.data = Catalog.SOURCES[type]
			thing.kind = thing.data.kind
			thing.yields = thing.data.yields
			_sources.append(thing)
		elif type in Catalog.BENCHES:
			thing.data = Catalog.BENCHES[type]
			_benches.get_or_add(thing.data.makes, []).append(thing)
		elif type in Catalog.BUILDINGS:
			thing.data = Catalog.BUILDINGS[type]
			thing.needs = thing.data.needs.duplicate()
			thing.unpromised = thing.needs.duplicate()
			sites.append(thing)
		elif type == "Stockpile":
			_add_stockpile(cell)
		elif type == "Bed":
			_add_colonist(cell)


func _physics_process(delta: float) -> void:
	_regrowth += delta
	if _regrowth >= Catalog.REGROWTH:
		_regrowth = 0.0
		for source in _sources:
			source.yields = source.data.yields if source.kind == "berry" else source.yields
	for one in _colonists:
		one.hunger += delta / 25.0
		one.fatigue += delta / 40.0
		if one.steps.is_empty():
			one.wait -= delta
			if one.wait > 0.0:
				continue
			one.wait = RETRY
			_give_job(one)
			_begin(one)
		if not one.steps.is_empty() and _walk(one, delta) and _work(one, delta):
			_finish(one, one.steps.pop_front())
			_begin(one)


func _add_stockpile(corner: Vector2i) -> void:
	var cells := Map.cells_of(Rect2i(corner, Vector2i(5, Catalog.ITEMS.size())))
	for kind in Catalog.ITEMS:
		var slot := Thing.new()
		slot.place = Map.place_of(cells.pop_front())
		slot.kind = kind
		slot.free_room = Catalog.STOCKPILE_ROOM
		_slots.get_or_add(kind, []).append(slot)


func _add_colonist(bed: Vector2i) -> void:
	var one := Colonist.new()
	one.bed.place = Map.place_of(bed)
	one.position = Map.place_of(bed + Vector2i.DOWN)
	var traits := Map.traits_of(_colonists.size())
	for key: String in traits:
		one.set(key, traits[key])
	_colonists.append(one)
	_meals_wanted += Catalog.MEALS_IN_STORE
	add_child(one)


func _give_job(one: Colonist) -> void:
	if one.is_hurt:
		one.steps = [{"do": "lie", "at": one.bed, "time": 0.0}]
	elif one.hunger > 7.0 and _try(one, _fetch.bind("meal", 1, one.bag.duplicate())):
		one.steps.append({"do": "eat", "at": null, "time": 3.0})
	elif one.fatigue > 8.0:
		one.steps = [{"do": "sleep", "at": one.bed, "time": 20.0}]
	else:
		for giver: Callable in [_tend, _build, _cook, _supply, _gather, _haul]:
			if _try(one, giver):
				return


## Gives back what a job that turned out impossible had reserved.
func _try(one: Colonist, giver: Callable) -> bool:
	var has_job: bool = giver.call(one)
	if not has_job:
		_drop(one)
	return has_job


func _drop(one: Colonist) -> void:
	one.steps.reverse()
	for step in one.steps:
		match step.do:
			"take":
				step.at.free_n += step.n
			"store":
				step.at.free_room += step.n
			"deliver":
				step.at.unpromised[step.kind] += step.n
			"craft":
				_meals_wanted += step.meals
			"gather", "build":
				step.at.workers.erase(one)
	one.steps.clear()


func _tend(one: Colonist) -> bool:
	for patient in _colonists:
		if patient.is_abed and not patient.is_tended:
			patient.is_tended = true
			one.steps = [{"do": "tend", "at": patient.bed, "time": 8.0 / one.skill, "who": patient}]
			return true
	return false


func _build(one: Colonist) -> bool:
	var ready_sites := sites.filter(
		func(it: Thing) -> bool:
			return it.workers.size() < it.data.side and it.needs.values().max() == 0
	)
	var begun := ready_sites.filter(func(it: Thing) -> bool: return not it.workers.is_empty())
	var site := _nearest(one, begun if begun else ready_sites)
	if site:
		site.workers.append(one)
		one.steps = [{"do": "build", "at": site, "time": site.data.time / one.skill}]
	return site != null


func _cook(one: Colonist) -> bool:
	var bag := one.bag.duplicate()
	return _craft(one, "meal", bag) and _store(one, "meal", bag)


func _supply(one: Colonist) -> bool:
	var open := sites.filter(func(it: Thing) -> bool: return it.unpromised.values().max() > 0)
	var kinds := Catalog.ITEMS.keys()
	var carried := kinds.filter(func(it: String) -> bool: return one.bag.get(it, 0) > 0)
	for kind: String in carried + kinds:
		var needy := open.filter(func(it: Thing) -> bool: return it.unpromised.get(kind, 0) > 0)
		var bag := one.bag.duplicate()
		if needy and _try(one, _fetch.bind(kind, 1, bag)):
			var site := _nearest(one, needy)
			if site == null:
				_drop(one)
				continue
			var n := mini(bag[kind], site.unpromised[kind])
			site.unpromised[kind] -= n
			one.steps.append({"do": "deliver", "at": site, "time": HANDLING, "kind": kind, "n": n})
			return true
	return false


func _gather(one: Colonist, kind := "") -> bool:
	var is_open := func(it: Thing) -> bool:
		return it.yields > 0 and it.workers.is_empty() and kind in ["", it.kind]
	var source := _nearest(one, _sources.filter(is_open))
	if source:
		source.workers.append(one)
		one.steps.append({"do": "gather", "at": source, "time": source.data.time / one.skill})
	return source != null


func _haul(one: Colonist) -> bool:
	var bag := one.bag.duplicate()
	for kind: String in bag:
		if bag[kind] > 0 and _store(one, kind, bag):
			return true
	var stack := _nearest(one, _sources.filter(func(it: Thing) -> bool: return it.free_n > 0))
	if stack:
		_take(one, stack, stack.free_n, bag)
	return stack != null and _store(one, stack.kind, bag)


## Adds the steps after which [param bag] holds this many: from stacks, a bench or a source.
func _fetch(one: Colonist, kind: String, count: int, bag: Dictionary) -> bool:
	var has_some := func(it: Thing) -> bool: return it.free_n > 0 and it.kind == kind
	while bag.get(kind, 0) < count:
		var stack := _nearest(one, (_slots[kind] + _sources).filter(has_some))
		if stack:
			_take(one, stack, stack.free_n, bag)
		elif kind in _benches:
			if not _craft(one, kind, bag):
				return false
		elif _gather(one, kind):
			_take(one, one.steps[-1].at, one.steps[-1].at.yields, bag)
		else:
			return false
	return true


func _take(one: Colonist, stack: Thing, most: int, bag: Dictionary) -> void:
	var n := mini(most, Catalog.ITEMS[stack.kind].armful)
	stack.free_n -= n
	bag[stack.kind] = bag.get(stack.kind, 0) + n
	one.steps.append({"do": "take", "at": stack, "time": HANDLING, "n": n})


func _craft(one: Colonist, kind: String, bag: Dictionary) -> bool:
	var recipe: Dictionary = _benches[kind][0].data
	if kind == "meal" and _meals_wanted < recipe.count:
		return false
	for part: String in recipe.needs:
		if not _fetch(one, part, recipe.needs[part], bag):
			return false
		bag[part] -= recipe.needs[part]
	bag[kind] = bag.get(kind, 0) + recipe.count
	var bench := _nearest(one, _benches[kind])
	var meals: int = recipe.count if kind == "meal" else 0
	_meals_wanted -= meals
	one.steps.append({"do": "craft", "at": bench, "time": recipe.time / one.skill, "meals": meals})
	return bench != null


func _store(one: Colonist, kind: String, bag: Dictionary) -> bool:
	var slot := _nearest(one, _slots[kind].filter(func(it: Thing) -> bool: return it.free_room > 0))
	if slot:
		var n := mini(bag[kind], slot.free_room)
		slot.free_room -= n
		one.steps.append({"do": "store", "at": slot, "time": HANDLING, "n": n})
	return slot != null


## By path, from where the colonist's steps so far will leave it.
func _nearest(one: Colonist, things: Array) -> Thing:
	var from: Vector2 = one.steps[-1].at.place if one.steps else one.position
	var lines: Array[Vector2] = []
	for i in things.size():
		lines.append(Vector2(from.distance_to(things[i].place), i))
	lines.sort()
	var nearest: Thing
	var least := INF
	for i in lines.size():
		if lines[i].x >= least or nearest and i >= CANDIDATES:
			break
		var thing: Thing = things[int(lines[i].y)]
		var path := _find_path(from, thing.place)
		var length := 0.0 if path else INF
		for at in range(1, path.size()):
			length += path[at - 1].distance_to(path[at])
		if length < least:
			nearest = thing
			least = length
	return nearest


func _find_path(from: Vector2, to: Vector2) -> PackedVector2Array:
	var start := Map.cell_at(from)
	# One who has built itself in steps out.
	for offset in Map.cells_of(Rect2i(-1, -1, 3, 3)) if _grid.is_point_solid(start) else []:
		if not _grid.is_point_solid(Map.cell_at(from) + offset):
			start = Map.cell_at(from) + offset
	return _grid.get_point_path(start, Map.cell_at(to))


func _begin(one: Colonist) -> void:
	if one.steps:
		one.wait = one.steps[0].time
		_route(one)


func _route(one: Colonist) -> void:
	var thing: Thing = one.steps[0].at
	one.has_arrived = thing == null or one.position.distance_to(thing.place) <= REACH
	if not one.has_arrived:
		one.path = _find_path(one.position, thing.place)
		one.path.reverse()
		if one.path.is_empty():
			_drop(one)
			one.wait = RETRY
		elif one.path.size() > 1 and not _grid.is_point_solid(Map.cell_at(one.position)):
			one.path.remove_at(one.path.size() - 1)


func _walk(one: Colonist, delta: float) -> bool:
	var left := Catalog.SPEED * delta * (0.5 if one.is_hurt else 1.0)
	while left > 0.0 and not one.has_arrived and one.steps:
		var next := one.path[-1]
		if _grid.is_point_solid(Map.cell_at(next)):
			_route(one)
			return false
		var gap := one.position.distance_to(next)
		one.position = one.position.move_toward(next, left)
		if gap <= left and one.path.size() > 1:
			one.path.remove_at(one.path.size() - 1)
		left -= gap
		one.has_arrived = one.position.distance_to(one.steps[0].at.place) <= REACH
	return one.has_arrived


func _work(one: Colonist, delta: float) -> bool:
	var step := one.steps[0]
	if step.do == "lie":
		one.is_abed = one.is_hurt
		return not one.is_hurt
	if step.do == "build" and not step.at.is_built:
		var present: Array = step.at.workers.filter(
			func(it: Colonist) -> bool: return it.has_arrived
		)
		if present.size() < step.at.data.side:
			return false
	one.wait -= delta
	return one.wait <= 0.0 or step.do == "build" and step.at.is_built


func _finish(one: Colonist, step: Dictionary) -> void:
	var thing: Thing = step.at
	match step.do:
		"eat":
			one.bag.meal -= 1
			_meals_wanted += 1.0
			one.hunger = 0.0
		"sleep":
			one.fatigue = 0.0
		"tend":
			for flag: String in ["is_hurt", "is_abed", "is_tended"]:
				step.who.set(flag, false)
		"gather":
			thing.n += thing.yields
			thing.free_n += thing.yields
			thing.yields = 0
			thing.workers.clear()
			one.is_hurt = thing.data.harm > 0
			if one.is_hurt:
				_drop(one)
		"take":
			thing.n -= step.n
			thing.free_room += step.n
			one.bag[thing.kind] = one.bag.get(thing.kind, 0) + step.n
		"store":
			thing.n += step.n
			thing.free_n += step.n
			one.bag[thing.kind] -= step.n
		"craft":
			for part: String in thing.data.needs:
				one.bag[part] -= thing.data.needs[part]
			one.bag[thing.data.makes] = one.bag.get(thing.data.makes, 0) + thing.data.count
		"deliver":
			thing.needs[step.kind] -= step.n
			one.bag[step.kind] -= step.n
		"build":
			thing.is_built = true
			sites.erase(thing)
			_grid.fill_solid_region(
				Rect2i(Map.cell_at(thing.place), Vector2i.ONE * thing.data.side)
			)
