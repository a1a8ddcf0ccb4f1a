extends TestCase

const Menu := preload("res://demos/menu/menu.tscn")


func after_each():
	get_tree().unload_current_scene()


func test_a_card_opens_its_demo_and_escape_leads_back():
	var menu = Menu.instantiate()
	get_tree().root.add_child(menu)
	var card = menu.get_node("%Cards/Tutorial")
	card.pressed.emit()
	check_eq(get_tree().current_scene.name, "Camp")
	# The scene's own check would end the process.
	get_tree().current_scene.get_node("Check").free()
	await frames(2)
	check(not is_instance_valid(menu), "the menu is gone")

	var opened = []
	var note_menu = func(node):
		if node.scene_file_path == Menu.resource_path:
			opened.append(node)
			node.get_node("SelfCheck").owner = null
	get_tree().node_added.connect(note_menu)
	var escape = InputEventKey.new()
	escape.keycode = KEY_ESCAPE
	escape.pressed = true
	get_tree().root.push_input(escape)
	await frames(2)
	get_tree().node_added.disconnect(note_menu)
	check_eq(opened, [get_tree().current_scene])
	check_eq(GoapServer.get_stats().agents, 0)
