@tool
extends Node
## What the parts share: scenes to edit, hands to edit them with, and eyes on the editor.

const Cast := preload("cast.gd")
const PATIENCE_MSEC := 20000

var failures := 0
var base := EditorInterface.get_base_control()


## Opens a new scene, in which Ann's dinner needs three actions and the flint that she has.
func open_kitchen(file):
	var root = Node2D.new()
	root.name = "Kitchen"
	var facts = {"fed": false, "flint": true, "hunger": 5}
	var agent = add(add(root, Node2D, "Ann"), GoapAgent, "Agent", {"initial_facts": facts})
	add(agent, GoapGoal, "Dinner", {"conditions": ["fed"], "utility": "hunger / 10"})
	add(agent, GoapAction, "Dine", {"requires": ["stew"], "effects": ["fed = true"]})
	add(agent, GoapAction, "Cook", {"requires": ["flame"], "effects": ["stew = true"]})
	add(agent, GoapAction, "Spark", {"requires": ["flint"], "effects": ["flame = true"]})
	var stove = add(root, Node2D, "Stove")
	stove.add_to_group("stoves", true)
	add(stove, GoapObject, "Object", {"initial_facts": {"is_clean": true}})
	var scene = PackedScene.new()
	scene.pack(root)
	root.free()
	ResourceSaver.save(scene, "res://%s.tscn" % file)
	await open("res://%s.tscn" % file)


func open(path):
	EditorInterface.open_scene_from_path(path)
	await wait(func(): return at(".") and at(".").scene_file_path == path)
	await settle()


func close():
	var path = at(".").scene_file_path
	EditorInterface.close_scene()
	await wait(func(): return not at(".") or at(".").scene_file_path != path)
	if not path.begins_with("res://demos"):
		DirAccess.remove_absolute(path)
		EditorInterface.get_resource_filesystem().update_file(path)


func add(parent, type, title, properties = {}):
	var node = type.new()
	node.name = title
	for property in properties:
		var value = properties[property]
		node.set(property, PackedStringArray(value) if value is Array else value)
	parent.add_child(node)
	node.owner = parent.owner if parent.owner else parent
	return node


func at(path):
	var root = EditorInterface.get_edited_scene_root()
	return root.get_node(path) if root else null


## Sets a property as the inspector does.
func edit(path, property, value):
	var history = EditorInterface.get_editor_undo_redo()
	history.create_action("Edit", UndoRedo.MERGE_DISABLE, at(path))
	history.add_do_property(
		at(path), property, PackedStringArray(value) if value is Array else value
	)
	history.add_undo_property(at(path), property, at(path).get(property))
	history.commit_action()


func get_history():
	var history = EditorInterface.get_editor_undo_redo()
	return history.get_history_undo_redo(history.get_object_history_id(at(".")))


func select(path):
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(at(path))
	await wait(func(): return EditorInterface.get_inspector().get_edited_object() == at(path))
	await settle()


func view(script_name):
	return Cast.view(base, script_name)


## The warnings that the scene tree shows, by node, each on one line.
func get_warnings():
	var dock = base.find_children("*", "SceneTreeDock", true, false)[0]
	var editors = dock.find_children("*", "SceneTreeEditor", true, false)
	var editor = editors.filter(func(it): return it.get_window() == base.get_window())[0]
	var row = editor.find_children("*", "Tree", true, false)[0].get_root()
	var found = {}
	while row != null:
		for button in row.get_button_count(0):
			var text = row.get_button_tooltip_text(0, button)
			if text.begins_with("Node configuration warning"):
				found[row.get_text(0)] = " ".join(text.replace("\n", " ").split(" ", false))
		row = row.get_next_in_tree()
	return found


func press(code, unicode = 0, with_ctrl = false):
	for is_down in [true, false]:
		var key = InputEventKey.new()
		key.keycode = code
		key.unicode = unicode
		key.ctrl_pressed = with_ctrl
		key.pressed = is_down
		get_viewport().push_input(key)
	await get_tree().process_frame


func type(text):
	for character in text:
		await press(character.to_upper().unicode_at(0), character.unicode_at(0))


## Waits until the addon has taken in the last change.
func settle():
	var reviewer = Cast.view(get_tree().root, "reviewer")
	await wait(reviewer.is_fresh)
	await get_tree().process_frame


func wait(condition):
	var deadline = Time.get_ticks_msec() + PATIENCE_MSEC
	await get_tree().process_frame
	while not condition.call():
		if Time.get_ticks_msec() > deadline:
			return false
		await get_tree().process_frame
	return true


## Checks that what `look` returns comes to contain a text, or to equal any other value.
func expect(claim, look, wanted: Variant = true):
	var holds = func():
		var seen = look.call()
		return (
			wanted in str(seen)
			if wanted is String
			else is_same(seen, wanted) or _same(seen, wanted)
		)
	if await wait(holds):
		print("ok   ", claim)
	else:
		failures += 1
		print("FAIL %s: wanted %s, and saw %s" % [claim, wanted, look.call()])


func shoot(title, control = base):
	var folder = OS.get_environment("GOAP_SCREENSHOTS")
	if folder == "":
		return
	await get_tree().create_timer(0.4).timeout
	RenderingServer.force_draw()
	var image = get_viewport().get_texture().get_image()
	image.get_region(control.get_global_rect()).save_png(folder.path_join(title + ".png"))


func _same(seen, wanted):
	return typeof(seen) == typeof(wanted) and seen == wanted
