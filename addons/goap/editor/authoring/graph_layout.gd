@tool
extends RefCounted
## Puts goals in the first column, and each action one column past the nearest card that it helps.
##
## Columns that would not fit the width turn back in a new band beneath, so a long chain snakes.

## For each card, its corner, in units of one cell.
var cells: Array[Vector2] = []
## For each action that helps a goal, the next card on its shortest way there.
var leads_to: Dictionary[int, int] = {}

## For each card, how many links lie between it and a goal, or -1 if it helps none.
var _depths: Array[int] = []


## Each card has [code]is_goal[/code], and the indices of its [code]helpers[/code]. A column is
## split if it has over [param most_rows] cards.
func _init(cards: Array, across: int, most_rows: int) -> void:
	cells.resize(cards.size())
	_depths.resize(cards.size())
	_depths.fill(-1)
	var layers := _find_layers(cards)
	var columns := _split(layers, most_rows)
	# Taller columns are better than a second band that holds only what was split off.
	while columns.size() > across and columns.size() > layers.size():
		most_rows += 1
		columns = _split(layers, most_rows)
	var top := 0
	for first: int in range(0, columns.size(), across):
		var band := columns.slice(first, first + across)
		var is_backward := first % (across * 2) != 0
		for place: int in band.size():
			for row: int in band[place].size():
				cells[band[place][row]] = Vector2(
					across - 1 - place if is_backward else place, top + row
				)
		top += band.map(func(column: Array) -> int: return column.size()).max()


## The last layer holds the actions that help no goal.
func _find_layers(cards: Array) -> Array[Array]:
	var layers: Array[Array] = []
	var layer := range(cards.size()).filter(func(index: int) -> bool: return cards[index].is_goal)
	for index: int in layer:
		_depths[index] = 0
	while not layer.is_empty():
		layers.append(layer)
		layer = []
		for index: int in layers[-1]:
			for helper: int in cards[index].helpers:
				if _depths[helper] < 0:
					_depths[helper] = layers.size()
					leads_to[helper] = index
					layer.append(helper)
	layers.append(range(cards.size()).filter(func(index: int) -> bool: return _depths[index] < 0))
	return layers


func _split(layers: Array[Array], most_rows: int) -> Array[Array]:
	var columns: Array[Array] = []
	for layer: Array in layers:
		var rows := ceili(layer.size() / maxf(ceilf(float(layer.size()) / most_rows), 1.0))
		for first: int in range(0, layer.size(), maxi(rows, 1)):
			columns.append(layer.slice(first, first + rows))
	return columns
