extends Node
## An hour of chaos over a hundred scenes, after which objects and memory must be flat.
## Arguments: the seed, and the number of scenes.

const Chaos := preload("chaos.gd")
const FRAMES_PER_SCENE := 2160
## Caches and pools fill during the first scenes.
const SETTLING := 0.3
const MEMORY_SLACK := 1.03


func _ready():
	# The chaos changes scenes, so this node must not be one.
	await get_tree().process_frame
	get_tree().current_scene = null
	var arguments := Array(OS.get_cmdline_user_args()).map(func(it): return it.to_int())
	var chaos := Chaos.new()
	chaos.random.seed = arguments[0] if arguments else 1
	add_child(chaos)
	var scenes: int = arguments[1] if arguments.size() > 1 else 100
	var objects := []
	var memory := []
	for scene in scenes:
		await chaos.play_scene(FRAMES_PER_SCENE)
		await get_tree().create_timer(1.0).timeout
		objects.append(int(Performance.get_monitor(Performance.OBJECT_COUNT)))
		memory.append(_resident_kb())
		print(
			(
				"scene %d: %d steps, %d objects, %d KB"
				% [scene + 1, chaos.ledger.starts, objects[-1], memory[-1]]
			)
		)
	var settled := int(scenes * SETTLING)
	# A few timers are still running at any one count.
	var most: int = objects.slice(0, settled + 1).max()
	chaos.ledger.require(objects[-1] <= most, "the object count grows")
	chaos.ledger.require(memory[-1] <= memory[settled] * MEMORY_SLACK, "memory grows")
	print("breaches: ", chaos.ledger.breaches)
	get_tree().quit(0 if chaos.ledger.breaches.is_empty() else 1)


func _resident_kb() -> int:
	var output := []
	OS.execute("ps", ["-o", "rss=", "-p", str(OS.get_process_id())], output)
	return output[0].to_int()
