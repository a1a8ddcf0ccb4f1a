extends Node
## Runs the demo's colony beside a job-giver script, until every blueprint is built.
##
## The colony of 200 is ten of the demo's maps side by side, in one world with one grid. Arguments
## name the numbers of colonists to run; by default, both. A frame's time is the main thread's,
## without the wait that keeps game time from outrunning the workers.

const JobGiver := preload("job_giver.gd")
const Map := preload("res://demos/colony/map.gd")
const Pacer := preload("res://demos/colony/pacer.gd")
const Settlement := preload("res://demos/colony/settlement.gd")

const MAPS: Dictionary[int, Vector2i] = {20: Vector2i(1, 1), 200: Vector2i(5, 2)}
const MOST_SECONDS := 1200.0
## Ours is stopped when it has had this many times the job giver's time.
const MOST_RATIO := 1.25
const SOURCES: Dictionary[String, String] = {
	"ours, as data": "demos/colony/work.tscn",
	"ours, as script": "demos/colony/settlement.gd",
	"the job giver": "benchmarks/colony/job_giver.gd",
}


func _ready() -> void:
	print("%s, %d cores" % [OS.get_processor_name(), OS.get_processor_count()])
	var wanted := OS.get_cmdline_user_args()
	var is_later := false
	for colonists in MAPS:
		if not wanted.is_empty() and str(colonists) not in wanted:
			continue
		print("\n== %d colonists" % colonists)
		var giver := JobGiver.new(Map.SIZE * MAPS[colonists])
		add_child(giver)
		var theirs := await _run("job giver", giver, giver.sites, MOST_SECONDS)
		var settlement := Settlement.new(Map.SIZE * MAPS[colonists])
		add_child(settlement)
		settlement.found()
		var sites := settlement.members("sites")
		settlement.built.connect(func(site: Node2D, _area: Rect2i) -> void: sites.erase(site))
		var ours := await _run("ours", settlement, sites, theirs.seconds * MOST_RATIO)
		var verdict := "ok" if ours.seconds <= theirs.seconds else "MISSED"
		var ratio := "%.2f" % (ours.seconds / theirs.seconds)
		ratio = ratio if sites.is_empty() else "more than " + ratio
		print("time to finish / the job giver's: %s %s" % [ratio, verdict])
		print("mean frame / the job giver's: %.2f" % (ours.mean / theirs.mean))
		is_later = is_later or verdict != "ok"
	print("\n== lines, without blanks and comments")
	for what in SOURCES:
		print("%s: %d" % [what, _count_lines(SOURCES[what])])
	get_tree().quit(int(is_later))


## [param sites] empties as they are built.
func _run(title: String, colony: Node, sites: Array, most_seconds: float) -> Dictionary:
	var count := sites.size()
	var frames: PackedInt64Array = []
	await get_tree().physics_frame
	var total := 0
	while not sites.is_empty() and frames.size() < most_seconds * Engine.physics_ticks_per_second:
		var began := Time.get_ticks_usec()
		await get_tree().process_frame
		var spent := Time.get_ticks_usec() - began
		Pacer.wait_for_workers()
		began = Time.get_ticks_usec()
		await get_tree().physics_frame
		frames.append(spent + Time.get_ticks_usec() - began)
		total += frames[-1]
	colony.queue_free()
	frames.sort()
	var seconds := frames.size() / float(Engine.physics_ticks_per_second)
	var mean := total / float(frames.size())
	print("%s: built %d of %d in %.0f s" % [title, count - sites.size(), count, seconds])
	var figures := [mean, frames[frames.size() >> 1], frames[int(frames.size() * 0.99)], frames[-1]]
	print("  a frame: mean %d µs, median %d µs, 99th percentile %d µs, longest %d µs" % figures)
	return {"seconds": seconds, "mean": mean}


## An export holds no source text, so it is read from the project that `just bench` names.
func _count_lines(path: String) -> int:
	var project := OS.get_environment("GOAP_PROJECT") if OS.has_feature("template") else "res://"
	var count := 0
	for line in FileAccess.get_file_as_string(project.path_join(path)).split("\n"):
		count += int(not line.strip_edges().is_empty() and not line.strip_edges().begins_with("#"))
	return count
