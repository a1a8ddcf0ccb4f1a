@tool
extends RefCounted
## Shares a width among columns or panes.


## Each part gets its [param least] first, and then all grow alike towards what they have
## [param wanted]. The result never sums to more than [param room].
static func share(room: float, least: Array[float], wanted: Array[float]) -> Array[float]:
	var lacking := 0.0
	for index: int in least.size():
		lacking += maxf(wanted[index] - least[index], 0.0)
	var squeeze := clampf(room / maxf(sum(least), 1.0), 0.0, 1.0)
	var growth := clampf((room - sum(least)) / maxf(lacking, 1.0), 0.0, 1.0)
	var widths: Array[float] = []
	for index: int in least.size():
		widths.append(lerpf(least[index] * squeeze, maxf(wanted[index], least[index]), growth))
	return widths


## The width of parts side by side.
static func sum(widths: Array[float]) -> float:
	var total := 0.0
	for width: float in widths:
		total += width
	return total
