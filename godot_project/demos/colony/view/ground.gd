extends TileMapLayer
## The tiles: grass, water, floors, and the walls that have been built.

enum Tile { GRASS, TUFTS, FLOWERS, WATER, BOARDS, EARTH, WALL }

const Map := preload("../map.gd")
const TILES := preload("../art/tiles.svg")

## The art has this many pixels to a cell, so that it stays sharp in a large window.
const TILE_PIXELS := 64
const DORMITORY := Rect2i(9, 16, 16, 8)


func _init() -> void:
	var source := TileSetAtlasSource.new()
	source.texture = TILES
	source.texture_region_size = Vector2i.ONE * TILE_PIXELS
	for tile: int in Tile.values():
		source.create_tile(Vector2i(tile, 0))
	tile_set = TileSet.new()
	tile_set.tile_size = source.texture_region_size
	tile_set.add_source(source, 0)
	scale = Vector2.ONE * Map.CELL / TILE_PIXELS


## Lays the bare land.
func reset() -> void:
	for cell in Map.cells_of(Rect2i(Vector2i.ZERO, Map.SIZE)):
		var grass: Tile = [Tile.GRASS, Tile.GRASS, Tile.TUFTS, Tile.FLOWERS][hash(cell) % 7 % 4]
		lay(Rect2i(cell, Vector2i.ONE), Tile.WATER if Map.mark_at(cell) == Map.WATER else grass)
	lay(DORMITORY, Tile.BOARDS)


func lay(area: Rect2i, tile: Tile) -> void:
	for cell in Map.cells_of(area):
		set_cell(cell, 0, Vector2i(tile, 0))
