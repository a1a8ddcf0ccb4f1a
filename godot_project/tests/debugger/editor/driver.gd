@tool
extends EditorPlugin
## Plays the stage, works the GOAP tab as a user would, and prints a line for each check.
##
## If GOAP_SCREENSHOTS names a folder, it saves a picture of each view there. GOAP_THEME may name
## one of the editor's colour presets, such as Light.

const Cast := preload("cast.gd")
const PATIENCE_MSEC := 60000

var _tab
var _has_failed := false


func _enter_tree():
	await _wait(func(): return not EditorInterface.get_resource_filesystem().is_scanning())
	await _prepare()
	await _expect("the tab starts with a hint", _shows("Run the game"))
	await _play()
	await _expect("the list fills", func(): return _row("agent_table", "Ann|Dinner has no plan"))
	for part in [_watch_a_goblin, _help_a_stuck_agent, _show_sixty_actions, _stop_and_reopen]:
		if not _has_failed:
			await part.call()
	if not _has_failed:
		print("the debugger is working")
	EditorInterface.stop_playing_scene()
	get_tree().quit()


func _prepare():
	var settings = EditorInterface.get_editor_settings()
	var probe = TCPServer.new()
	probe.listen(0, "127.0.0.1")
	settings.set_setting("network/debug/remote_port", probe.get_local_port())
	probe.stop()
	settings.set_setting("run/window_placement/game_embed_mode", -1)
	settings.set_setting("run/bottom_panel/action_on_play", 0)
	for setting in ["interface/theme/preset", "interface/theme/color_preset"]:
		if settings.has_setting(setting) and OS.has_environment("GOAP_THEME"):
			settings.set_setting(setting, OS.get_environment("GOAP_THEME"))
	await _wait(func(): return Cast.view(EditorInterface.get_base_control(), "debugger_tab"))
	_tab = Cast.view(EditorInterface.get_base_control(), "debugger_tab")


func _play():
	EditorInterface.play_main_scene()
	await _expect("the game connects", _tab._session.is_active)


## Opens the debugger at the GOAP tab. Each run, stop and break leaves it.
func _reveal():
	var node = _tab
	while node != EditorInterface.get_base_control():
		if node.get_class() == "EditorDebuggerNode" and node.has_method("make_visible"):
			node.make_visible()
		elif node.get_class() == "EditorDebuggerNode":
			make_bottom_panel_item_visible(node)
		elif node.get_parent() is TabContainer:
			node.show()
		node = node.get_parent()


func _watch_a_goblin():
	var goblin = Cast.rows(_view("agent_table")).values()[0]
	goblin.select(0)
	await _expect("a goblin's plan is drawn", _shows("Shelve"))
	var decisions = func(): return _tab._feed.headings.filter(func(it): return it.is_decision)
	await _expect("its decisions stream", func(): return decisions.call().size() >= 3)
	await _shoot("mailroom")
	if DisplayServer.get_name() != "headless":
		await _read_on_each_screen()
	_view("timeline_list").show()
	_view("scrubber").get_child(1).value = 1
	await _expect("a past decision has its trigger", _shows("Trigger: "))
	await _shoot("timeline")
	var shown = _tab._feed.get_entry(decisions.call()[1].number).moment.plan
	var output = []
	var arguments = ["plan", "--json", await _use_dialog("Export", "user://decision.json")]
	OS.execute(OS.get_environment("GOAP_COMMAND"), arguments, output)
	var planned = JSON.parse_string(output[0])
	var actions = shown.steps.map(func(step): return step.action)
	var is_same = planned.plan == actions and is_equal_approx(planned.cost, shown.cost)
	await _expect("its export gives the same plan", func(): return is_same)
	_view("agent_list").show()


func _read_on_each_screen():
	var window = _tab.get_window()
	var before = window.size
	var dock = EditorInterface.get_inspector()
	var dock_width = dock.size.x
	var cut = func(table): return Cast.cut_texts(_view(table), 0)
	var tables = ["agent_table", "goals_table", "facts_table"]
	for width in [1366, 1600, before.x]:
		window.size = Vector2i(width, 768 if width == 1366 else before.y)
		var base = EditorInterface.get_base_control()
		await _expect("the editor is %d wide" % width, func(): return base.size.x == width)
		await _expect("the plan has room", func(): return _view("goal_view").size.x >= 290)
		for table in tables:
			var pane = _view(table)
			while pane != _tab:
				pane.show()
				pane = pane.get_parent()
			await _expect("the %s's names are whole" % table, func(): return cut.call(table) == [])
			await _shoot("screen-%d-%s" % [width, table], base)
		var is_in_place = func(): return dock.get_global_rect().end.x <= width
		await _expect(
			"the docks stay", func(): return is_in_place.call() and dock.size.x == dock_width
		)


func _help_a_stuck_agent():
	_row("agent_table", "Ann|").select(0)
	await _expect("the cause is shown", func(): return _row("why_not_tree", "needs flint"))
	await _expect("in red", func(): return Cast.is_red(_row("why_not_tree", "needs flint")))
	await _shoot("why-not-3")
	Cast.type_fact(_view("facts_table"), "is_paused", "true")
	await _expect("an edit pauses the game", func(): return _row("facts_table", "is_paused|true"))
	Cast.type_fact(_view("facts_table"), "mood", Cast.MARKUP)
	var edited = 'mood|"%s"' % Cast.MARKUP
	await _expect("an edit reaches the paused game", func(): return _row("facts_table", edited))
	Cast.type_fact(_view("facts_table"), "mood", "calm")
	Cast.type_fact(_view("facts_table"), "is_paused", "false")
	await _expect("it goes on", func(): return _row("facts_table", "is_paused|false"))
	var session = _tab._session
	session.send_message("break", [])
	await _expect("the game stops as at a breakpoint", session.is_breaked)
	Cast.type_fact(_view("facts_table"), "flint", "true")
	await _expect("an edit reaches the stopped game", func(): return _row("facts_table", "flint|t"))
	session.send_message("continue", [])
	await _expect("the agent finds its plan", _shows("3. Dine"))
	await _shoot("plan-3")


func _show_sixty_actions():
	_row("agent_table", "Tess|").select(0)
	await _expect("a deep cause is shown", func(): return _row("why_not_tree", "needs ore"))
	await _shoot("why-not-60")
	Cast.type_fact(_view("facts_table"), "ore", "true")
	await _expect("sixty steps are drawn", _shows("60. Forge60"))
	await _expect("and run", func(): return _row("facts_table", "part_9|true"))
	await _shoot("plan-60")


func _stop_and_reopen():
	EditorInterface.stop_playing_scene()
	await _expect("the list empties", func(): return Cast.rows(_view("agent_table")).is_empty())
	var path = await _use_dialog("Save", "user://tess.goaptrace")
	var text = FileAccess.get_file_as_string(path)
	FileAccess.open("user://cut.goaptrace", FileAccess.WRITE).store_string(text.left(999))
	await _use_dialog("Open", "user://cut.goaptrace")
	await _expect("a damaged trace is refused", _shows("cut.goaptrace is damaged"))
	await _shoot("damaged")
	await _use_dialog("Open", path)
	await _expect("a saved one opens", _view("timeline_list").is_visible_in_tree)
	_view("agent_list").show()
	await _play()
	await _expect("the next run watches the same agent", _shows("Masterpiece has no plan"))


## Presses a button, picks a file in the dialog that opens, and returns its full path.
func _use_dialog(button, path):
	Cast.button(_tab, button).pressed.emit()
	var dialog = _tab.find_children("", "EditorFileDialog", false, false)[0]
	await _expect("%s opens a dialog" % button, func(): return dialog.visible)
	dialog.hide()
	dialog.file_selected.emit(ProjectSettings.globalize_path(path))
	return ProjectSettings.globalize_path(path)


func _view(script_name):
	return Cast.view(_tab, script_name)


func _row(script_name, start):
	return Cast.row(_view(script_name), start)


func _shows(text):
	return func(): return text in Cast.words(_tab)


func _wait(condition):
	var deadline = Time.get_ticks_msec() + PATIENCE_MSEC
	await get_tree().create_timer(0.1).timeout
	while not condition.call():
		if Time.get_ticks_msec() > deadline:
			return false
		if _tab != null and not _tab.is_visible_in_tree():
			_reveal()
		await get_tree().create_timer(0.1).timeout
	return true


func _expect(claim, condition):
	if await _wait(condition):
		print("ok   ", claim)
		return
	_has_failed = true
	await _shoot("failure", EditorInterface.get_base_control())
	print("FAIL %s. The tab shows:\n%s" % [claim, Cast.words(_tab)])
	EditorInterface.stop_playing_scene()
	get_tree().quit(1)


func _shoot(title, area = _tab.get_parent()):
	var folder = OS.get_environment("GOAP_SCREENSHOTS")
	if folder == "":
		return
	await get_tree().create_timer(0.4).timeout
	RenderingServer.force_draw()
	var image = _tab.get_viewport().get_texture().get_image()
	image.get_region(area.get_global_rect()).save_png(folder.path_join(title + ".png"))
