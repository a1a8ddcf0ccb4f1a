extends RefCounted
## Where things stand when the game begins.

const CELL := 32
const SIZE := Vector2i(40, 25)
const WATER := "~"
## What each character puts in its cell. A stockpile or a large building begins at its top left.
const LEGEND: Dictionary[String, String] = {
	"T": "Tree",
	"t": "Tree",
	"R": "Rock",
	"C": "Cliff",
	"V": "Vein",
	"b": "Bush",
	"z": "Bed",
	"P": "Stockpile",
	"1": "Stove",
	"2": "Saw",
	"3": "Kiln",
	"4": "Furnace",
	"5": "Anvil",
	"6": "Workshop",
	"#": "Wall",
	"H": "House",
	"M": "Mill",
}
## The trees that nobody has marked yet.
const UNMARKED := "t"
const ROWS: Array[String] = [
	"tt.t.t..T.t...........~~~......R.C.R..V.",
	"t.t.T.T...T..H..H..M..~~~....R..R...V..R",
	".t.T..T.T..............~~......R..R...C.",
	"t..T.T...T.............~~...R...V..R.V..",
	".T..T..T................~.....R...R...R.",
	"t.T...T..T..................R...C...V..R",
	".t..T..T....2.2...3.3.........R..R....V.",
	"t.T..T...................4.4.......R....",
	".t..T...T...P......P....................",
	"t.T...T..................5.6....H..M....",
	"..t.T...................................",
	".t....T.................................",
	"t..T....................................",
	"..t.........1.1...........H..H..........",
	"...................................t..t.",
	".b.b.b...........................t...t..",
	"b.b.b....#######..#######...........t..t",
	".b.b.b...#..............#.....~~~.....t.",
	"b.b.b....#.zzzzz..zzzzz.#....~~~~~..t...",
	".b.b.b...#..............#....~~~~~~...t.",
	"b.b.b....#..............#.....~~~~~.t..t",
	".........#.zzzzz..zzzzz.#......~~~...t..",
	"..t......#..............#...........t.t.",
	"t...t....#######..#######....t...t...t.t",
	".t.t..t....................t...t..t.t.t.",
]
const NAMES: Array[String] = [
	"Ada",
	"Bo",
	"Cleo",
	"Dov",
	"Edda",
	"Finn",
	"Gwen",
	"Hugo",
	"Ines",
	"Jory",
	"Kit",
	"Lars",
	"Mina",
	"Ned",
	"Oona",
	"Pip",
	"Quin",
	"Rhea",
	"Sven",
	"Tess",
]


## The middle of a cell.
static func place_of(cell: Vector2i) -> Vector2:
	return (Vector2(cell) + Vector2(0.5, 0.5)) * CELL


static func cell_at(place: Vector2) -> Vector2i:
	return Vector2i((place / CELL).floor())


## The map repeats, so that a benchmark can make it larger.
static func mark_at(cell: Vector2i) -> String:
	return ROWS[cell.y % SIZE.y][cell.x % SIZE.x]


## Every cell of an area, row by row.
static func cells_of(area: Rect2i) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for y in range(area.position.y, area.end.y):
		for x in range(area.position.x, area.end.x):
			cells.append(Vector2i(x, y))
	return cells


## A grid of this many cells, in which water is solid.
static func make_grid(size: Vector2i) -> AStarGrid2D:
	var grid := AStarGrid2D.new()
	grid.region = Rect2i(Vector2i.ZERO, size)
	grid.cell_size = Vector2(CELL, CELL)
	grid.offset = grid.cell_size / 2.0
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	grid.update()
	for cell in cells_of(grid.region):
		grid.set_point_solid(cell, mark_at(cell) == WATER)
	return grid


## What the colonist with this number begins with. They differ, so not all eat at once.
static func traits_of(number: int) -> Dictionary:
	return {
		"hunger": float(number * 3 % 7),
		"fatigue": float(number * 5 % 8),
		"skill": 1.0 + number % 3 * 0.25,
	}
