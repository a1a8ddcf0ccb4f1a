extends Node2D
## Twenty colonists and no job code. This script only takes the player's input.

const Catalog := preload("catalog.gd")
const DemoHud := preload("../common/demo_hud.gd")
const DemoLook := preload("../common/demo_look.gd")
const Ground := preload("view/ground.gd")
const Map := preload("map.gd")
const People := preload("view/people.gd")
const Settlement := preload("settlement.gd")
const SidePanel := preload("view/panel.gd")
const Things := preload("view/things.gd")

const SELECT := "Select"
const FAST := 4.0
## The action that a right click orders, by the group of what it lands on.
const ORDERS: Dictionary[StringName, String] = {
	&"sources": "Gather", &"benches": "Craft", &"stoves": "Cook", &"sites": "Deliver"
}

var settlement: Settlement
var save_path := "user://colony.json"

var _tool := SELECT

@onready var _ground: Ground = $Ground
@onready var _things: Things = $Things
@onready var _people: People = $People
@onready var _cursor: Node2D = $Cursor
@onready var _hud: DemoHud = $Hud
@onready var _panel: SidePanel = $Side/Panel


func _ready() -> void:
	_settle({})
	var tools := ButtonGroup.new()
	var names: Array = [SELECT] + Catalog.BUILDINGS.keys()
	for i in names.size():
		var button := _hud.add_button(names[i], _pick_tool.bind(names[i]), KEY_1 + i as Key)
		button.toggle_mode = true
		button.button_group = tools
		button.button_pressed = i == 0
	var fast := _hud.add_button("Fast", _toggle_speed, KEY_F)
	fast.toggle_mode = true
	_hud.add_button("Save", save_game, KEY_S)
	_hud.add_button("Load", load_game, KEY_L)
	_cursor.draw.connect(_draw_cursor)
	if DisplayServer.get_name() == "headless":
		for view: Node2D in [self, _things, _people]:
			view.set_process(false)


func _exit_tree() -> void:
	Engine.time_scale = 1.0


func _process(_delta: float) -> void:
	_cursor.queue_redraw()
	var busy := settlement.agents.filter(
		func(it: GoapAgent) -> bool: return it.current_plan != null
	)
	var figures := [busy.size(), settlement.agents.size(), settlement.members("sites").size()]
	_hud.status = "%d of %d busy     %d blueprints" % figures


func _unhandled_input(event: InputEvent) -> void:
	var mouse := make_input_local(event) as InputEventMouse
	if mouse == null:
		return
	var is_click := mouse is InputEventMouseButton and mouse.is_pressed()
	if mouse.button_mask & MOUSE_BUTTON_MASK_LEFT and _tool != SELECT:
		lay(_tool, Map.cell_at(mouse.position))
	elif is_click and mouse.button_index == MOUSE_BUTTON_LEFT:
		_select(mouse.position)
	elif is_click and mouse.button_index == MOUSE_BUTTON_RIGHT and _people.selected:
		_order(_people.selected, Map.cell_at(mouse.position))


## Lays a blueprint, and says whether there was room for it.
func lay(type: String, cell: Vector2i) -> bool:
	return settlement.has_room(type, cell) and settlement.place(type, cell) != null


func save_game() -> void:
	FileAccess.open(save_path, FileAccess.WRITE).store_string(JSON.stringify(settlement.save()))
	_hud.help = "Saved."


func load_game() -> void:
	if not FileAccess.file_exists(save_path):
		_hud.help = "There is no save yet."
		return
	var data: Variant = JSON.parse_string(FileAccess.get_file_as_string(save_path))
	if data is not Dictionary or not data.has_all(["placed", "places", "regrowth", "minds"]):
		_hud.help = "The save is damaged."
		return
	settlement.free()
	_settle(data)
	_hud.help = "Loaded."


## Makes the settlement from a save, or with none from the map.
func _settle(data: Dictionary) -> void:
	_ground.reset()
	settlement = Settlement.new()
	settlement.built.connect(_on_built)
	settlement.colonist_added.connect(_people.watch)
	_people.forget_all()
	add_child(settlement)
	if data:
		settlement.restore(data)
	else:
		settlement.found()
	for pile: Node2D in settlement.members("stockpiles"):
		_ground.lay(settlement.area_of("Stockpile", Map.cell_at(pile.position)), Ground.Tile.EARTH)
	for agent in settlement.agents:
		agent.order_ended.connect(_on_order_ended.bind(agent))
	_things.settlement = settlement
	_panel.show_welcome()


func _select(at: Vector2) -> void:
	_people.selected = _people.colonist_at(at)
	var thing: Node2D = settlement.things.get(Map.cell_at(at))
	if _people.selected:
		_panel.show_colonist(_people.selected)
	elif thing and thing.is_in_group("stockpiles"):
		_panel.show_stockpile(settlement.facts_of(thing))
	else:
		_panel.show_welcome()
		if thing and thing.get_meta(&"type") == "Tree":
			settlement.facts_of(thing).marked = not settlement.facts_of(thing).marked


func _order(agent: GoapAgent, cell: Vector2i) -> void:
	var thing: Node2D = settlement.things.get(cell)
	var groups := ORDERS.keys().filter(thing.is_in_group) if thing else []
	if groups.is_empty():
		agent.order_action(settlement.work.get_node("Go"), Map.place_of(cell))
	else:
		var facts := settlement.facts_of(thing)
		var action := ORDERS[groups[0]]
		if action == "Gather":
			facts.marked = true
		elif action == "Deliver" and facts.got >= facts.total:
			action = "Build" if facts.side == 1 else "Raise"
		agent.order_action(settlement.work.get_node(action), thing)
	_panel.news = ""


func _on_order_ended(succeeded: bool, reason: String, agent: GoapAgent) -> void:
	if agent == _people.selected and not succeeded:
		_panel.news = "\nThe order ended: %s.\n" % reason


func _on_built(site: Node2D, area: Rect2i) -> void:
	if site.get_meta(&"type") == "Wall":
		_ground.lay(area, Ground.Tile.WALL)


func _pick_tool(picked: String) -> void:
	_tool = picked


func _toggle_speed() -> void:
	Engine.time_scale = FAST if Engine.time_scale == 1.0 else 1.0


func _draw_cursor() -> void:
	if _tool != SELECT:
		var cell := Map.cell_at(get_local_mouse_position())
		var area := settlement.area_of(_tool, cell)
		var color := DemoLook.BLUE if settlement.has_room(_tool, cell) else DemoLook.RED
		_cursor.draw_rect(Rect2(area.position * Map.CELL, area.size * Map.CELL), Color(color, 0.5))
