extends RefCounted
## Draws the pictures of `things.svg` by name.

const Catalog := preload("../catalog.gd")
const THINGS := preload("../art/things.svg")

const PIXELS := 96
## What each row of the sheet shows.
const ROWS: Array[String] = [
	"Tree Rock Cliff Vein Bush BareBush Stump Rubble",
	"Bed Stove Saw Kiln Furnace Anvil Workshop Cross",
	"log lump berries bowl board block gear Mark",
	"Body Head Hair Hammer",
]

static var _regions: Dictionary[String, Rect2] = {}


static func _static_init() -> void:
	for y in ROWS.size():
		var names := ROWS[y].split(" ")
		for x in names.size():
			_regions[names[x]] = Rect2(Vector2(x, y) * PIXELS, Vector2.ONE * PIXELS)


## A bench or a source that has no picture of its own looks like a workshop.
static func draw(
	canvas: CanvasItem, picture: String, middle: Vector2, size := 32.0, tint := Color.WHITE
) -> void:
	var area := Rect2(middle - Vector2.ONE * size / 2.0, Vector2.ONE * size)
	canvas.draw_texture_rect_region(THINGS, area, _regions.get(picture, _regions.Workshop), tint)


static func draw_item(
	canvas: CanvasItem, kind: String, middle: Vector2, size: float, alpha := 1.0
) -> void:
	var item := Catalog.ITEMS[kind]
	draw(canvas, item.shape, middle, size, Color(item.color, alpha))
