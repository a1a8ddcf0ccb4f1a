extends SceneTree
## Saves the Mailroom's batch at seeded random moments, as JSON. Each save is loaded in a process of
## its own, where the goblins must take up their steps and finish with nothing lost or doubled.

const Batch := preload("res://demos/mailroom/batch.gd")
const ROOM := preload("res://demos/mailroom/room/room.tscn")

const SEED := 11
const MOST_FRAMES_BETWEEN_SAVES := 1000
const FRAME_LIMIT := 60 * 600

var _room
var _batch
var _is_over := false


func _initialize():
	await process_frame
	GoapServer.deterministic = true
	_room = ROOM.instantiate()
	root.add_child(_room)
	_batch = Batch.new(_room)
	_batch.finished.connect(func(): _is_over = true)
	var files = OS.get_cmdline_user_args()
	var faults = await _save_and_load_elsewhere() if files.is_empty() else await _finish(files[0])
	for fault in faults:
		print("FAIL ", fault)
	quit(0 if faults.is_empty() else 1)


func _save_and_load_elsewhere():
	var random := RandomNumberGenerator.new()
	random.seed = SEED
	Batch.deliver(_room)
	_room.hire(_room.free_place(random))
	root.add_child(_batch)
	var saves = []
	var has_saved_a_throw := false
	var frames_left := 0
	while not _is_over and Engine.get_physics_frames() < FRAME_LIMIT:
		# Chance might miss the hardest moment: inside an `await`, with the item in the air.
		var is_first_throw = not has_saved_a_throw and _room.all(&"loot").any(_is_in_the_air)
		if frames_left == 0 or is_first_throw:
			saves.append({"game": _room.save_game(), "doing": _doing()})
			has_saved_a_throw = has_saved_a_throw or is_first_throw
			frames_left = random.randi_range(1, MOST_FRAMES_BETWEEN_SAVES)
		frames_left -= 1
		await process_frame
	var faults = _batch.faults()
	if saves.size() < 5 or not has_saved_a_throw:
		faults.append("only %d saves, or none during a throw" % saves.size())
	for save in saves:
		faults.append_array(_load_elsewhere(save))
	return faults


func _load_elsewhere(save):
	var path := ProjectSettings.globalize_path("user://saved_mailroom.json")
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_string(JSON.stringify(save))
	file.close()
	var arguments = ["--headless", "--path", ProjectSettings.globalize_path("res://")]
	arguments += ["--fixed-fps", "60", "--script", get_script().resource_path, "--", path]
	var output = []
	var code = OS.execute(OS.get_executable_path(), arguments, output, true)
	DirAccess.remove_absolute(path)
	var moment = "%d items left, %s" % [save.game.loot.size(), save.doing]
	var is_clean = "ERROR" not in output[0] and "WARNING" not in output[0]
	if code != 0 or not is_clean or "sorted %d of" % Batch.size() not in output[0]:
		return ["%s: exit code %d\n%s" % [moment, code, output[0]]]
	print("ok   ", moment)
	return []


func _finish(path):
	var save = JSON.parse_string(FileAccess.get_file_as_string(path))
	var error = _room.load_game(save.game)
	if error != OK:
		return ["loading gave " + error_string(error)]
	root.add_child(_batch)
	var first_steps = {}
	while not _is_over and Engine.get_physics_frames() < FRAME_LIMIT:
		first_steps.merge(_doing())
		await process_frame
	var faults = _batch.faults()
	for goblin in save.doing:
		if first_steps.get(goblin) != save.doing[goblin]:
			faults.append("%s went on with %s" % [goblin, first_steps.get(goblin)])
	print("sorted %d of %d" % [_room.returned_count(), Batch.size()])
	return faults


## The step of each goblin that has one.
func _doing():
	var steps = {}
	for goblin in _room.all(&"goblins"):
		var step = goblin.agent.current_step
		if step:
			steps[str(goblin.name)] = "%s %s" % [step.action.name, step.target.name]
	return steps


func _is_in_the_air(loot):
	return loot.height > 30.0 and not loot.facts.sorted
