extends Node2D
## A grid with walls, stacks to carry to depots, and a new wall each second. It has no haulers.

const SIDE := 256
const CELL := 16.0
const STACKS := 2000
const DEPOTS := 16
const WALLS := 500
const SPEED := 80.0
const SECONDS := 60

var grid := AStarGrid2D.new()
var stacks: Dictionary[Vector2i, Node2D] = {}
var depots: Dictionary[Vector2i, Node2D] = {}
var haulers: Array[Node2D] = []
var hauls := 0

var _random := RandomNumberGenerator.new()


func _ready() -> void:
	_random.seed = 1
	grid.region = Rect2i(0, 0, SIDE, SIDE)
	grid.cell_size = Vector2.ONE * CELL
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	grid.update()
	for index in WALLS:
		_build_wall()
	for index in DEPOTS:
		_add_site(depots, "depots")
	for index in STACKS:
		_add_site(stacks, "stacks")


func _physics_process(_delta: float) -> void:
	if Engine.get_physics_frames() % 60 == 0:
		_build_wall()


func add_hauler() -> Node2D:
	var hauler := Node2D.new()
	hauler.position = Vector2(_free_cell()) * CELL
	haulers.append(hauler)
	add_child(hauler)
	return hauler


## A stack is picked up, and another turns up somewhere.
func take(stack: Node2D) -> void:
	stacks.erase(cell_of(stack))
	stack.queue_free()
	_add_site(stacks, "stacks")


func cell_of(node: Node2D) -> Vector2i:
	return Vector2i((node.position / CELL).round())


func _add_site(sites: Dictionary[Vector2i, Node2D], group: String) -> void:
	var cell := _free_cell()
	sites[cell] = Node2D.new()
	sites[cell].position = Vector2(cell) * CELL
	sites[cell].add_to_group(group)
	sites[cell].add_child(GoapObject.new())
	add_child(sites[cell])


func _is_free(cell: Vector2i) -> bool:
	var is_open := grid.is_in_boundsv(cell) and not grid.is_point_solid(cell)
	return is_open and cell not in stacks and cell not in depots


func _any_cell() -> Vector2i:
	return Vector2i(_random.randi() % SIDE, _random.randi() % SIDE)


func _free_cell() -> Vector2i:
	var cell := _any_cell()
	return cell if _is_free(cell) else _free_cell()


func _build_wall() -> void:
	var first := _any_cell()
	var way := Vector2i.RIGHT if _random.randf() < 0.5 else Vector2i.DOWN
	var taken := haulers.map(cell_of)
	for index in _random.randi_range(4, 20):
		if _is_free(first + way * index) and first + way * index not in taken:
			grid.set_point_solid(first + way * index)
