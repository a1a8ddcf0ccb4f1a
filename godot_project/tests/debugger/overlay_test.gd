extends TestCase
## The overlay, worked by key and mouse in a viewport of its own.

const Cast := preload("cast.gd")
const Projector := preload("res://addons/goap/debug/projector.gd")

var _screen
var _overlay


func before_each():
	_screen = SubViewport.new()
	_screen.size = Vector2i(1280, 720)
	_screen.gui_embed_subwindows = true
	_overlay = GoapOverlay.new()
	if not OS.is_debug_build():
		_overlay.toggle_key = KEY_F3
	_screen.add_child(_overlay)
	add_child(_screen)


func after_each():
	await frames(2)


func _press(keycode):
	var key = InputEventKey.new()
	key.keycode = keycode
	key.pressed = true
	_screen.push_input(key)


## Returns whether the overlay kept the click from the game.
func _click(point):
	var is_handled = false
	for is_pressed in [true, false]:
		var click = InputEventMouseButton.new()
		click.button_index = MOUSE_BUTTON_LEFT
		click.pressed = is_pressed
		click.position = point
		_screen.push_input(click)
		is_handled = is_handled or _screen.is_input_handled()
	return is_handled


func _shows(text):
	await until(func(): return text in Cast.words(_overlay))


## What the game would tell the overlay if it asked now.
func _reports():
	return _GoapTrace.serve(_overlay.get_instance_id(), '{"type": "look"}')


func test_it_is_hidden_and_idle_until_its_key_is_pressed():
	await frames(2)
	check(not _overlay.visible and not _overlay.is_processing())
	check_eq(_overlay.get_child_count(true), 0)
	_press(KEY_F3)
	await _shows("Click an agent")
	_overlay.toggle_key = KEY_G
	_press(KEY_F3)
	check(_overlay.visible)
	_press(KEY_G)
	check(not _overlay.visible and not _overlay.is_processing())
	await frames(2)
	var parts = _overlay.find_children("*", "", true, false)
	check_eq(parts.filter(func(it): return it.is_processing() or it.is_processing_internal()), [])
	check_eq(parts.filter(func(it): return it.is_physics_processing_internal()), [])


func test_a_click_picks_the_nearest_actor_under_a_2d_camera_and_a_miss_reaches_the_game():
	var ann = Cast.cook(_screen, "Ann", false)
	var bob = Cast.cook(_screen, "Bob", true)
	ann.get_parent().position = Vector2(900, 1000)
	bob.get_parent().position = Vector2(920, 1000)
	var camera = Camera2D.new()
	camera.position = Vector2(1000, 1000)
	camera.zoom = Vector2(2, 2)
	_screen.add_child(camera)
	await frames(2)
	check(not _click(Vector2(440, 360)), "a hidden overlay takes no click")
	_press(KEY_F3)
	await frames(2)
	check(not _click(Vector2(100, 100)))
	check(_click(Vector2(450, 365)))
	check_eq(_overlay.agent, ann)
	await _shows("Dinner has no plan: Dine needs stew")
	_click(Vector2(470, 355))
	await _shows("1. Spark")
	check_eq(_overlay.agent, bob)


func test_in_3d_it_picks_an_actor_and_knows_its_path_targets_and_claims():
	var camera = Camera3D.new()
	_screen.add_child(camera)
	camera.look_at_from_position(Vector3(3, 8, 8), Vector3(3, 0, 0))
	var wes = Cast.walker(_screen, "Wes", Vector3(9, 0, 0), Vector3(9, 0, 30))
	_overlay.show()
	await until(func(): return wes.current_step != null)
	check(_click(camera.unproject_position(wes.actor.position + Vector3.UP)))
	await _shows("1. Nap")
	await frames(2)
	var sketch = _overlay._feed.sketch
	check_eq(sketch.path.back(), [9.0, 0.0, 0.0])
	check_eq(sketch.targets.map(func(it): return it.label), ["1. Nap (Bed)", "2. Sit (Desk)"])
	check_eq(sketch.claims, [{"label": "Bed", "at": [9.0, 0.0, 0.0]}])
	var projector = Projector.new(wes.actor, Cast.view(_overlay, "world_marks"))
	var ends = projector.project_line(Vector3(9, 0, 0), Vector3(9, 0, 30))
	check_near(ends[0], camera.unproject_position(Vector3(9, 0, 0)), 0.01)
	check(ends[1].y > 720.0, "a line that passes the camera leaves by the bottom")
	check(not projector.project(Vector3(9, 0, 30)).is_finite())


func test_an_actor_in_a_nested_viewport_is_picked_where_it_is_drawn():
	var frame = SubViewportContainer.new()
	frame.position = Vector2(200, 100)
	frame.size = Vector2(600, 400)
	frame.stretch = true
	frame.stretch_shrink = 4
	frame.add_child(SubViewport.new())
	_screen.add_child(frame)
	var ann = Cast.cook(frame.get_child(0), "Ann", true)
	ann.get_parent().position = Vector2(100, 50)
	_overlay.show()
	await frames(2)
	_click(Vector2(600, 300))
	check_eq(_overlay.agent, ann)


func test_it_records_only_while_it_is_shown():
	_overlay.agent = Cast.cook(_screen, "Bob", true)
	check(_reports().is_empty())
	_overlay.show()
	check(not _reports().is_empty())
	_overlay.hide()
	check(_reports().is_empty())
	_overlay.show()
	await _shows("1. Spark")
	_screen.remove_child(_overlay)
	check(_reports().is_empty())
	_screen.add_child(_overlay)
	await frames(2)
	check(not _reports().is_empty())


func test_it_works_in_a_paused_game_and_outlives_its_agent():
	var ann = Cast.cook(_screen, "Ann", false)
	ann.get_parent().process_mode = PROCESS_MODE_PAUSABLE
	await frames(5)
	get_tree().paused = true
	_press(KEY_F3)
	await until(func(): return Cast.row(Cast.view(_overlay, "agent_table"), "Ann") != null)
	Cast.row(Cast.view(_overlay, "agent_table"), "Ann").select(0)
	await _shows("Ann at ")
	check_eq(_overlay.agent, ann)
	ann.get_parent().free()
	await _shows("The agent has been freed.")
	check_eq(_overlay.agent, null)


func test_it_saves_into_the_users_folder():
	_overlay.agent = Cast.cook(_screen, "Bob", true)
	_overlay.show()
	await _shows("1. Spark")
	Cast.button(_overlay, "Export").pressed.emit()
	var path = Cast.words(_overlay).get_slice("Saved ", 1).get_slice("\n", 0)
	check_eq(path.get_base_dir(), ProjectSettings.globalize_path("user://goap"))
	check_eq(JSON.parse_string(FileAccess.get_file_as_string(path)).goal, ["fed"])
	DirAccess.remove_absolute(path)


func test_the_default_key_is_for_developers_alone():
	var plain := GoapOverlay.new()
	_screen.add_child(plain)
	_press(KEY_F3)
	check_eq(plain.visible, OS.is_debug_build())
