extends SceneTree
## Row 21: with no workers no thread is started. Then it quits in the middle of a search, a walk and
## an await, which must leave a clean log.

const Crowds := preload("res://benchmarks/crowd/crowds.gd")
const Quarry := preload("res://demos/crowd/quarry.gd")


class Waiting:
	extends GoapAction
	var starts := 0

	func _perform(_step, _delta):
		starts += 1
		await get_tree().create_timer(600.0).timeout
		return SUCCESS


func _initialize():
	GoapServer.worker_threads = 0
	var quarry := Quarry.new()
	root.add_child(quarry)
	quarry.set_count(20)
	await _frames(30)
	var is_threadless: bool = _workers() == 0 and GoapServer.get_stats().running_steps > 0
	GoapServer.worker_threads = 2
	var seeker := Crowds.hopeless()
	seeker.max_expansions = 1_000_000_000
	quarry.add_child(seeker)
	var waiting := Waiting.new()
	waiting.effects = ["delivered += 1"]
	quarry.agents[0].add_child(waiting)
	quarry.agents[0].replan()
	await _frames(30)
	var is_busy := waiting.starts == 1 and _workers() == 2
	print("no thread with 0 workers: %s; busy at the exit: %s" % [is_threadless, is_busy])
	quit(0 if is_threadless and is_busy else 1)


func _frames(count):
	for frame in count:
		await physics_frame


## Only Linux shows a process's threads as files. Elsewhere the server is taken at its word.
func _workers() -> int:
	if OS.get_name() != "Linux":
		return GoapServer.worker_threads
	var count := 0
	for task in DirAccess.get_directories_at("/proc/self/task"):
		var file := FileAccess.open("/proc/self/task/%s/comm" % task, FileAccess.READ)
		count += int(file != null and file.get_line().begins_with("goap-worker"))
	return count
