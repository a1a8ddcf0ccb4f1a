extends Node2D
## The mailroom itself: what is in it, how more gets there, and how it is saved.

## [param loot] has gone back to the dungeon from the shelf for its kind.
signal returned(loot: Loot)

const Beam := preload("../loot/beam.gd")
const Door := preload("door.gd")
const Goblin := preload("../goblin/goblin.gd")
const Loot := preload("../loot/loot.gd")
const Shelf := preload("shelf.gd")

const GOBLIN := preload("../goblin/goblin.tscn")
const LOOT := preload("../loot/loot.tscn")
## The floor behind the door, and the part of it where loot arrives.
const SIDE_ROOM := Rect2(964.0, 470.0, 296.0, 214.0)
const SIDE_PILE := Rect2(1000.0, 520.0, 170.0, 115.0)
## Half the width and half the height of the circle in which loot arrives.
const CIRCLE := Vector2(130.0, 62.0)

@onready var door: Door = %Door
@onready var _things: Node2D = %Things
@onready var _floor: NavigationRegion2D = %Navigation
@onready var _facts: GoapFacts = $World.facts


func _ready() -> void:
	_floor.bake_navigation_polygon(false)
	door.moved.connect(_floor.bake_navigation_polygon.bind(false))


func _process(delta: float) -> void:
	%Runes.rotation += delta * 0.12


## The goblins, the loot or the shelves: the nodes of that group in this room.
func all(group: StringName) -> Array[Node]:
	return _things.get_children().filter(func(it: Node) -> bool: return it.is_in_group(group))


## How many items have gone back to the dungeon from the right shelf.
func returned_count() -> int:
	var count := 0
	for shelf: Shelf in all(&"shelves"):
		count += int(shelf.facts.returned)
	return count


## A random place in the arrival circle, or behind the door, away from other loot.
func free_place(random: RandomNumberGenerator, is_behind_door := false) -> Vector2:
	var place: Vector2
	for attempt in 12:
		if is_behind_door:
			place = SIDE_PILE.position + SIDE_PILE.size * Vector2(random.randf(), random.randf())
		else:
			var direction := Vector2.from_angle(random.randf() * TAU)
			place = %Circle.position + direction * sqrt(random.randf()) * CIRCLE
		var is_near := func(loot: Loot) -> bool: return loot.position.distance_to(place) < 44.0
		if not all(&"loot").any(is_near):
			break
	return place


## The place nearest to [param point] where a goblin can stand.
func nearest_floor(point: Vector2) -> Vector2:
	return NavigationServer2D.map_get_closest_point(_floor.get_navigation_map(), point)


## Teleports an item in.
func drop_loot(kind: String, place: Vector2, is_cursed := false) -> Loot:
	_facts.arrivals += 1
	var loot := _add_loot("%s%d" % [kind.capitalize(), _facts.arrivals], kind, place)
	loot.facts.cursed = is_cursed
	loot.materialize()
	return loot


## Teleports in another goblin, for each of the two crews in turn.
func hire(place: Vector2) -> Goblin:
	var staff := all(&"goblins")
	var colleague: Goblin = staff[staff.size() % 2]
	var goblin: Goblin = GOBLIN.instantiate()
	goblin.name = "Goblin%d" % (staff.size() + 1)
	goblin.color = colleague.color
	goblin.kinds = colleague.kinds
	goblin.position = place
	_things.add_child(goblin)
	Beam.strike(_things, place, goblin.color)
	return goblin


## The whole game, fit for JSON. The room saves what exists and where; the addon saves the rest.
func save_game() -> Dictionary:
	var saved := {"goblins": [], "loot": [], "minds": GoapServer.save_state(self)}
	for goblin: Goblin in all(&"goblins"):
		saved.goblins.append({"x": goblin.position.x, "y": goblin.position.y})
	for loot: Loot in all(&"loot"):
		var place := loot.position
		saved.loot.append({"name": loot.name, "kind": loot.kind, "x": place.x, "y": place.y})
	return saved


## Restores what [method save_game] gave, in a room that has just been made.
func load_game(saved: Dictionary) -> Error:
	for index: int in saved.goblins.size():
		var place := Vector2(saved.goblins[index].x, saved.goblins[index].y)
		if index < all(&"goblins").size():
			all(&"goblins")[index].position = place
		else:
			hire(place)
	for item: Dictionary in saved.loot:
		_add_loot(item.name, item.kind, Vector2(item.x, item.y))
	return GoapServer.load_state(self, saved.minds)


func _add_loot(loot_name: String, kind: String, place: Vector2) -> Loot:
	var loot: Loot = LOOT.instantiate()
	loot.name = loot_name
	loot.kind = kind
	loot.position = place
	loot.departed.connect(_on_loot_departed.bind(loot))
	_things.add_child(loot)
	return loot


## Goes by where the item really is, not by what the plan said.
func _on_loot_departed(loot: Loot) -> void:
	_things.remove_child(loot)
	for shelf: Shelf in all(&"shelves"):
		if shelf.kind == loot.kind and shelf.position.distance_to(loot.position) < 8.0:
			shelf.dispatch()
			returned.emit(loot)
