extends Node
## Hauls by script alone: each takes the nearest free stack by path, to the nearest depot by path.

const Warehouse := preload("warehouse.gd")

var _warehouse: Warehouse
var _jobs: Array[Job] = []
var _reserved: Dictionary[Node2D, bool] = {}


class Job:
	var hauler: Node2D
	var target: Node2D
	var path: PackedVector2Array = []
	var is_loaded := false


func _init(warehouse: Warehouse, count: int) -> void:
	_warehouse = warehouse
	for index in count:
		_jobs.append(Job.new())
		_jobs[-1].hauler = warehouse.add_hauler()


func _physics_process(delta: float) -> void:
	for job in _jobs:
		if job.path.is_empty() or _is_solid(job.path[0]):
			_choose(job)
		var left := Warehouse.SPEED * delta
		while left > 0.0 and not job.path.is_empty():
			var length := job.hauler.position.distance_to(job.path[0])
			job.hauler.position = job.hauler.position.move_toward(job.path[0], left)
			left -= length
			if left >= 0.0:
				job.path.remove_at(0)
		if job.target and job.hauler.position.distance_to(job.target.position) <= Warehouse.CELL:
			_finish(job)


func _finish(job: Job) -> void:
	if job.is_loaded:
		_warehouse.hauls += 1
	else:
		_warehouse.take(job.target)
	_reserved.erase(job.target)
	job.is_loaded = not job.is_loaded
	job.target = null
	job.path.clear()


## Tries targets by their straight lines, until none can beat the shortest path.
func _choose(job: Job) -> void:
	_reserved.erase(job.target)
	var here := job.hauler.position
	var sites := (_warehouse.depots if job.is_loaded else _warehouse.stacks).values()
	var order: Array[Vector2] = []
	for index in sites.size():
		if sites[index] not in _reserved:
			order.append(Vector2(here.distance_to(sites[index].position), index))
	order.sort()
	var least := INF
	job.target = null
	job.path.clear()
	for entry in order:
		if entry.x >= least:
			break
		var site: Node2D = sites[int(entry.y)]
		var path := _warehouse.grid.get_point_path(
			_warehouse.cell_of(job.hauler), _warehouse.cell_of(site)
		)
		if not path.is_empty() and _length(path) < least:
			least = _length(path)
			job.target = site
			job.path = path
	if job.target and not job.is_loaded:
		_reserved[job.target] = true


func _length(path: PackedVector2Array) -> float:
	var length := 0.0
	for index in range(1, path.size()):
		length += path[index - 1].distance_to(path[index])
	return length


func _is_solid(point: Vector2) -> bool:
	return _warehouse.grid.is_point_solid(Vector2i((point / Warehouse.CELL).round()))
