extends Node
## Compares planning crowds with a scripted one that does not think.
##
## Each trial runs in a process of its own, so that none inherits another's memory. Arguments name
## the sections to run; by default, all.

const TRIAL := "res://benchmarks/crowd/trial.tscn"
const AGENTS := 10000
const MESH_AGENTS := 2000

var _missed := 0


func _ready() -> void:
	print("%s, %d cores" % [OS.get_processor_name(), OS.get_processor_count()])
	var sections: Dictionary[String, Callable] = {
		"open": _open,
		"mesh": _mesh,
		"grid": _grid,
		"sensing": _sensing,
		"fast": _fast,
		"storm": _storm,
		"growth": _growth,
		"workers": _workers,
	}
	var wanted := OS.get_cmdline_user_args()
	for section in sections:
		if wanted.is_empty() or section in wanted:
			print("\n== ", section)
			sections[section].call()
	get_tree().quit(mini(_missed, 1))


func _open() -> void:
	var baseline := _trial("scripted", {"agents": AGENTS})
	var crowd := _trial("open", {"agents": AGENTS})
	_compare(baseline, crowd)
	_judge("median frame / baseline's", crowd.median / baseline.median, 0.45)
	_judge("99th percentile / baseline's median", crowd.p99 / baseline.median, 2.0)
	_judge("share that has not delivered in 25 s", 1.0 - crowd.delivered, 0.01)
	var idle := _trial("idle", {"agents": AGENTS})
	print("idle agents: %.2f of the baseline" % (idle.median / baseline.median))


func _mesh() -> void:
	var baseline := _trial("scripted", {"agents": MESH_AGENTS})
	var crowd := _trial("mesh", {"agents": MESH_AGENTS})
	_compare(baseline, crowd)
	print("%d polygons, %.1f path queries a frame" % [crowd.polygons, crowd.paths])
	_judge("median frame / baseline's", crowd.median / baseline.median, 2.0)
	_judge("share that has not delivered in 25 s", 1.0 - crowd.delivered, 0.01)


func _grid() -> void:
	var script := _trial("job_giver", {"agents": 200})
	var ours := _trial("grid", {"agents": 200})
	print("hauls in %d s: %d, and the script's %d" % [ours.seconds, ours.hauls, script.hauls])
	print("median frame %d µs, 99th percentile %d µs" % [ours.median, ours.p99])
	_judge("share of the time idle", ours.idle, 0.03)
	_judge("share of the script's hauls that are missing", 1.0 - ours.hauls / script.hauls, 0.1)
	_judge("frames until an urgent step starts, 99th percentile", ours.urgent, 3.0)
	_judge("frames spent in a wall", ours.in_walls, 0.0)


func _sensing() -> void:
	var baseline := _trial("scripted", {"agents": 1000})
	var crowd := _trial("sensing", {"agents": 1000})
	_compare(baseline, crowd)
	_judge("median frame / baseline's", crowd.median / baseline.median, 3.0)


func _fast() -> void:
	var work := [1, 10].map(func(it: int) -> float: return _trial("busy", {"scale": it}).work)
	print("jobs of 1,000 agents in a game minute: %d, and %d at time_scale 10" % work)
	_judge("share of the work that is lost", 1.0 - work[1] / work[0], 0.05)


func _storm() -> void:
	var storm := _trial("storm", {"agents": AGENTS})
	print("budget %d µs; thinking took %d µs at the median" % [storm.budget, storm.median])
	var waits: Array = [storm.last_high, storm.first_low, storm.last]
	print("frames until the last high priority %d, the first low %d, the last of all %d" % waits)
	_judge("90th percentile of thinking / budget", storm.p90 / storm.budget, 1.05)
	_judge("agents that never replanned", storm.starved, 0.0)


func _growth() -> void:
	var few := _trial("open", {"agents": 1000, "frames": 600})
	var many := _trial("open", {"agents": AGENTS, "frames": 600})
	var plain := _trial("plain", {"agents": AGENTS})
	_judge("frame time, 10,000 agents / 1,000", many.median / few.median, 10.0)
	_judge("memory, 10,000 agents / 1,000", many.bytes / few.bytes, 10.0)
	_judge("KB that the addon adds to an agent", (many.bytes - plain.bytes) / AGENTS / 1024, 8.0)
	var small := _trial("busy", {"sites": 1000})
	var large := _trial("busy", {"sites": 10000})
	print(
		"median frame: %d µs among 2,000 objects, %d µs among 20,000" % [small.median, large.median]
	)
	_judge("frame time, 20,000 objects / 2,000", large.median / small.median, 1.5)
	_judge("share of the work that is lost", 1.0 - large.work / small.work, 0.02)
	_judge("memory, 20,000 objects / 2,000", large.bytes / small.bytes, 10.0)


func _workers() -> void:
	for workers in 3:
		var trial := _trial("planning", {"agents": 2000, "workers": workers})
		print("%d workers: %d plans a second, of %d steps" % [workers, trial.rate, trial.steps])


func _compare(baseline: Dictionary, crowd: Dictionary) -> void:
	print("baseline: median %d µs, 99th percentile %d µs" % [baseline.median, baseline.p99])
	print("crowd:    median %d µs, 99th percentile %d µs" % [crowd.median, crowd.p99])
	print("          thinking %d µs, %.0f plans a frame" % [crowd.thinking, crowd.plans])


func _judge(what: String, figure: float, limit: float) -> void:
	_missed += int(figure > limit)
	print("%s: %.3f (at most %s) %s" % [what, figure, limit, "MISSED" if figure > limit else "ok"])


func _trial(kind: String, settings: Dictionary) -> Dictionary:
	var arguments: PackedStringArray = ["--headless", "--fixed-fps", "60", "--no-header"]
	OS.set_environment("GOAP_SCENE", TRIAL)
	if not OS.has_feature("template"):
		arguments.append_array(["--path", ProjectSettings.globalize_path("res://"), TRIAL])
	arguments.append_array(["--", kind])
	for key: String in settings:
		arguments.append("%s=%d" % [key, settings[key]])
	var output: Array[String] = []
	OS.execute(OS.get_executable_path(), arguments, output, true)
	var lines := output[0].strip_edges().split("\n")
	if "ERROR" in output[0] or not lines[-1].begins_with("{"):
		push_error("The trial %s failed:\n%s" % [kind, output[0]])
	return JSON.parse_string(lines[-1])
