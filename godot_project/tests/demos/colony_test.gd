extends TestCase
## The player's side of the colony. Its own check plays the colonists' side.

const Map := preload("res://demos/colony/map.gd")

var colony: Node2D


func before_each():
	GoapServer.deterministic = true
	colony = preload("res://demos/colony/colony.tscn").instantiate()
	add_child(colony)
	for agent in colony.settlement.agents.slice(1):
		agent.active = false
	await frames(1)


func click(place: Vector2, button := MOUSE_BUTTON_LEFT):
	var event := InputEventMouseButton.new()
	event.position = colony.get_canvas_transform() * place
	event.button_index = button
	event.button_mask = (1 << (button - 1)) as MouseButtonMask
	event.pressed = true
	colony._unhandled_input(event)


func press(text: String):
	for button: Button in colony.find_children("*", "Button", true, false):
		if button.text.begins_with(text) and not button.is_queued_for_deletion():
			if button.toggle_mode:
				button.button_pressed = not button.button_pressed
			button.pressed.emit()
			return
	fail("no button says " + text)


func test_a_colonist_is_drafted_ordered_and_given_priorities():
	var ada: GoapAgent = colony.settlement.agents[0]
	click(ada.actor.position)
	press("Build")
	press("Drafted")
	await frames(3)
	check_eq([ada.facts.work.build, ada.current_goal.name], [0, &"Drafted"])
	click(Map.place_of(Vector2i(10, 17)), MOUSE_BUTTON_RIGHT)
	check_eq(await ada.order_ended, [true, ""])
	click(Map.place_of(Vector2i(23, 1)), MOUSE_BUTTON_RIGHT)
	check_contains((await ada.order_ended)[1], "no path")
	await frames(3)
	check_eq(ada.current_goal.name, &"Drafted")


func test_trees_are_marked_filters_edited_and_walls_laid():
	var settlement = colony.settlement
	click(Map.place_of(Vector2i.ZERO))
	check(settlement.facts_of(settlement.things[Vector2i.ZERO]).marked)
	click(Map.place_of(Vector2i(12, 8)))
	press("Log")
	check("log" not in settlement.facts_of(settlement.things[Vector2i(12, 8)]).accepts)
	var sites: int = settlement.members("sites").size()
	press("Wall")
	for cell in [Vector2i(20, 12), Vector2i(20, 12), Vector2i(23, 1)]:
		click(Map.place_of(cell))
	check_eq(settlement.members("sites").size(), sites + 1)
