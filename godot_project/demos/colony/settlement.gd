extends GoapWorld
## Spawns the colony's things and colonists, and keeps its grid. It gives nobody a job.
##
## What colonists do is all in `work.tscn`, which they share.

## A building stands, and these cells have become solid.
signal built(site: Node2D, area: Rect2i)
signal colonist_added(agent: GoapAgent)

const Catalog := preload("catalog.gd")
const Map := preload("map.gd")
const Work := preload("work.tscn")

## How many cells a stockpile has in each row. It has one for each item.
const STOCKPILE_WIDTH := 5

var grid: AStarGrid2D
var work := Work.instantiate()
var agents: Array[GoapAgent] = []
## Each thing but a colonist, by every cell that it covers.
var things: Dictionary[Vector2i, Node2D] = {}

## The type and the cell of each thing, in order, from which a save makes them again.
var _placed: Array[Array] = []
var _regrowth := Timer.new()


func _init(size := Map.SIZE) -> void:
	name = "Settlement"
	grid = Map.make_grid(size)
	add_child(work)
	_regrowth.wait_time = Catalog.REGROWTH
	_regrowth.process_callback = Timer.TIMER_PROCESS_PHYSICS
	_regrowth.autostart = true
	_regrowth.timeout.connect(_regrow)
	add_child(_regrowth)


## Fills it as the map says, with a colonist for each bed.
func found() -> void:
	for cell in Map.cells_of(grid.region):
		var mark := Map.mark_at(cell)
		if mark in Map.LEGEND:
			var thing := place(Map.LEGEND[mark], cell)
			if mark == Map.UNMARKED:
				facts_of(thing).marked = false
	facts.meals_wanted = agents.size() * Catalog.MEALS_IN_STORE


func save() -> Dictionary:
	var places := agents.map(func(it: GoapAgent) -> String: return var_to_str(it.actor.position))
	return {
		"placed": _placed.duplicate(),
		"places": places,
		"regrowth": _regrowth.time_left,
		"minds": GoapServer.save_state(self),
	}


## Fills it from a save instead.
func restore(data: Dictionary) -> Error:
	for entry: Array in data.placed:
		place(entry[0], Vector2i(entry[1], entry[2]))
	for i in agents.size():
		agents[i].actor.position = str_to_var(data.places[i])
	_regrowth.start(data.regrowth)
	_regrowth.wait_time = Catalog.REGROWTH
	var error := GoapServer.load_state(self, data.minds)
	for site: Node2D in members("sites"):
		_finish_if_built(site)
	return error


func facts_of(thing: Node) -> GoapFacts:
	return (thing.get_node("Object") as GoapObject).facts


func members(group: StringName) -> Array[Node]:
	return get_tree().get_nodes_in_group(group).filter(is_ancestor_of)


func area_of(type: String, cell: Vector2i) -> Rect2i:
	if type == "Stockpile":
		var rows := ceili(Catalog.ITEMS.size() / float(STOCKPILE_WIDTH))
		return Rect2i(cell, Vector2i(STOCKPILE_WIDTH, rows))
	return Rect2i(cell, Vector2i.ONE * Catalog.BUILDINGS.get(type, {}).get("side", 1))


func has_room(type: String, cell: Vector2i) -> bool:
	var is_free := func(it: Vector2i) -> bool:
		return grid.is_in_boundsv(it) and not grid.is_point_solid(it) and it not in things
	return Map.cells_of(area_of(type, cell)).all(is_free)


## Adds a thing that the catalog names, a bed with its colonist, or a stockpile.
func place(type: String, cell: Vector2i) -> Node2D:
	_placed.append([type, cell.x, cell.y])
	var thing: Node2D
	if type in Catalog.SOURCES:
		var source := Catalog.SOURCES[type].merged({"marked": true, "pile": null})
		thing = _add(type, cell, ["sources", "stacks"], source.merged(_stack_of(source.kind)))
	elif type in Catalog.BENCHES:
		var bench := Catalog.BENCHES[type]
		thing = _add(type, cell, ["stoves" if bench.makes == "meal" else "benches"], bench)
	elif type in Catalog.BUILDINGS:
		var site := Catalog.BUILDINGS[type].merged({"got": 0, "total": 0, "built": false})
		for count: int in site.needs.values():
			site.total += count
		thing = _add(type, cell, ["sites"], site)
	elif type == "Stockpile":
		thing = _add_stockpile(cell)
	else:
		thing = _add(type, cell, [], {})
		_add_colonist(thing)
	for covered in Map.cells_of(area_of(type, cell)):
		things[covered] = thing
	return thing


func _stack_of(kind: String) -> Dictionary:
	return {"kind": kind, "n": 0, "armful": Catalog.ITEMS[kind].armful}


func _add(type: String, cell: Vector2i, groups: Array[String], own: Dictionary) -> Node2D:
	var thing := Node2D.new()
	thing.name = type
	thing.position = Map.place_of(cell)
	thing.set_meta(&"type", type)
	for group in groups:
		thing.add_to_group(group)
	var object := GoapObject.new()
	object.name = "Object"
	object.initial_facts = own
	thing.add_child(object)
	add_child(thing, true)
	return thing


func _add_stockpile(corner: Vector2i) -> Node2D:
	var kinds := Catalog.ITEMS.keys()
	var pile := _add("Stockpile", corner, ["stockpiles"], {"accepts": kinds})
	var cells := Map.cells_of(area_of("Stockpile", corner))
	for i in kinds.size():
		var slot := _stack_of(kinds[i]).merged({"pile": pile, "room": Catalog.STOCKPILE_ROOM})
		var node := _add("Slot", cells[i], ["slots", "stacks"], slot)
		node.name = "%s in %s" % [kinds[i], pile.name]
	return pile


func _add_colonist(bed: Node2D) -> void:
	var number := agents.size()
	var own := {"bed": bed, "bag": {}, "kind": "log", "work": Catalog.WORK, "wounds": 0}
	own.merge({"drafted": false, "post": null})
	var cell := Map.cell_at(bed.position) + Vector2i.DOWN
	var person := _add(Map.NAMES[number % Map.NAMES.size()], cell, ["colonists"], {})
	var agent := GoapAgent.new()
	agent.name = "Agent"
	agent.initial_facts = own.merged(Map.traits_of(number))
	agent.behaviors = [work]
	agent.speed = Catalog.SPEED
	agent.waypoints = grid
	agent.step_stopped.connect(_on_step_stopped)
	person.add_child(agent)
	agents.append(agent)
	colonist_added.emit(agent)


func _on_step_stopped(step: GoapStep, _outcome: int) -> void:
	if step.target is Node2D and step.target.is_in_group("sites"):
		_finish_if_built(step.target)


func _finish_if_built(site: Node2D) -> void:
	if facts_of(site).built:
		site.remove_from_group("sites")
		var area := area_of(site.get_meta(&"type"), Map.cell_at(site.position))
		grid.fill_solid_region(area)
		built.emit(site, area)


func _regrow() -> void:
	for source in members("sources"):
		if source.get_meta(&"type") == "Bush":
			facts_of(source).yields = Catalog.SOURCES.Bush.yields
