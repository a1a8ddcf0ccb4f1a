extends Control
## Draws an agent's path, targets, claims, beliefs and the places that it tried over the game, and
## finds the agent under a click.

const Palette := preload("palette.gd")
const Projector := preload("projector.gd")

## How near to an actor a click picks it.
const _PICK_RADIUS := 40.0

## An actor's origin is often at its feet, so it is picked along this height: in pixels, in metres.
const _HEIGHT_2D := 32.0
const _HEIGHT_3D := 1.5

const _RING := 15.0
const _SHADOW := Color(0.0, 0.0, 0.0, 0.7)
const _LABEL_LINES := 3

var _actor: Node = null
var _sketch := {}


func _init() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE


## [param sketch] has a [code]path[/code] of points, and [code]targets[/code],
## [code]claims[/code], [code]beliefs[/code] and [code]tried[/code], each a [code]label[/code] and
## the point that it is [code]at[/code].
func show_sketch(actor: Node, sketch: Dictionary) -> void:
	_actor = actor
	_sketch = sketch
	queue_redraw()


## The agent whose actor is drawn nearest to a point of this control, if any is near.
func agent_at(point: Vector2) -> GoapAgent:
	var nearest: GoapAgent = null
	var least := _PICK_RADIUS
	var projectors: Dictionary[Array, Projector] = {}
	for agent: GoapAgent in _GoapTrace.get_agents():
		var actor := agent.actor
		var feet := Projector.position_of(actor)
		if not feet.is_finite() or not actor.is_visible_in_tree():
			continue
		var space := [actor.get_viewport(), null if actor is Node3D else actor.get_canvas()]
		if space not in projectors:
			projectors[space] = Projector.new(actor, self)
		var head := feet + Vector3(0.0, _HEIGHT_3D if actor is Node3D else -_HEIGHT_2D, 0.0)
		var body := projectors[space].project_line(feet, head)
		if not body.is_empty():
			var closest := Geometry2D.get_closest_point_to_segment(point, body[0], body[1])
			if closest.distance_to(point) < least:
				least = closest.distance_to(point)
				nearest = agent
	return nearest


func _draw() -> void:
	if _sketch.is_empty() or not is_instance_valid(_actor) or not _actor.is_inside_tree():
		return
	var projector := Projector.new(_actor, self)
	var accent := Palette.color(self, Palette.Tone.ACCENT)
	var here := Projector.position_of(_actor)
	var path: Array = _sketch.path.map(_point)
	for index: int in range(1, path.size()):
		var ends := projector.project_line(path[index - 1], path[index])
		if not ends.is_empty():
			draw_line(ends[0], ends[1], _SHADOW, 5.0, true)
			draw_line(ends[0], ends[1], accent, 2.5, true)
	var taken: Array[Rect2] = []
	_draw_targets(projector, taken)
	_draw_beliefs(projector, taken)
	_draw_tried(projector, taken)
	for claim: Dictionary in _sketch.claims:
		_draw_claim(projector.project(_point(claim.at)))
	if here.is_finite():
		_draw_ring(projector.project(here), _RING * 1.5, accent)


func _draw_targets(projector: Projector, taken: Array[Rect2]) -> void:
	var color := Palette.color(self, Palette.Tone.GOOD)
	var labels: Dictionary[Vector3, Array] = {}
	var last := Vector3.INF
	for target: Dictionary in _sketch.targets:
		var at := _point(target.at)
		var ends := projector.project_line(last, at) if last.is_finite() else PackedVector2Array()
		if not ends.is_empty():
			# The ends may lie far outside the view, and each dash costs.
			var dash := maxf(7.0, ends[0].distance_to(ends[1]) / 400.0)
			draw_dashed_line(ends[0], ends[1], _SHADOW, 4.0, dash)
			draw_dashed_line(ends[0], ends[1], color, 2.0, dash)
		labels.get_or_add(at, []).append(target.label)
		last = at
	for at: Vector3 in labels:
		var centre := projector.project(at)
		_draw_ring(centre, _RING, color)
		if centre.is_finite():
			_draw_labels(centre, labels[at].slice(0, _LABEL_LINES), taken)


func _draw_beliefs(projector: Projector, taken: Array[Rect2]) -> void:
	var color := Palette.color(self, Palette.Tone.ACCENT)
	for belief: Dictionary in _sketch.get("beliefs", []):
		var centre := projector.project(_point(belief.at))
		if not centre.is_finite():
			continue
		var corners := PackedVector2Array()
		for turn in 5:
			corners.append(centre + Vector2.UP.rotated(turn * TAU / 4.0) * _RING * 0.8)
		if belief.label:
			draw_polyline(corners, _SHADOW, 4.5, true)
			_draw_labels(centre, [belief.label], taken)
		draw_polyline(corners, color, 2.0 if belief.label else 1.0, true)


## A place that would do is a dot, and one that was refused a cross.
func _draw_tried(projector: Projector, taken: Array[Rect2]) -> void:
	var arm := _RING * 0.4
	for place: Dictionary in _sketch.get("tried", []):
		var centre := projector.project(_point(place.at))
		if not centre.is_finite():
			continue
		if not place.label:
			draw_circle(centre, arm + 1.0, _SHADOW, true, -1.0, true)
			draw_circle(centre, arm - 1.0, Palette.color(self, Palette.Tone.GOOD), true, -1.0, true)
			continue
		for way: Vector2 in [Vector2(arm, arm), Vector2(arm, -arm)]:
			draw_line(centre - way, centre + way, _SHADOW, 5.0, true)
			draw_line(centre - way, centre + way, Palette.color(self, Palette.Tone.BAD), 2.5, true)
		_draw_labels(centre, [place.label], taken)


## Labels go above their ring, or beneath it, or where others have [param taken] both, nowhere.
func _draw_labels(centre: Vector2, lines: Array, taken: Array[Rect2]) -> void:
	var font := get_theme_font(&"font", &"Label")
	var font_size := get_theme_font_size(&"font_size", &"Label")
	var text := "\n".join(lines)
	var extent := font.get_multiline_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size)
	for rise: float in [-_RING * 1.6 - extent.y, _RING * 1.6]:
		var box := Rect2(centre + Vector2(-extent.x / 2.0, rise), extent).grow_individual(
			4, 0, 4, 0
		)
		if not taken.any(box.intersects):
			taken.append(box)
			draw_rect(box, _SHADOW)
			var start := box.position + Vector2(4.0, font.get_ascent(font_size))
			draw_multiline_string(font, start, text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size)
			return


func _draw_ring(centre: Vector2, radius: float, color: Color) -> void:
	if centre.is_finite():
		draw_circle(centre, radius, _SHADOW, false, 4.5, true)
		draw_circle(centre, radius, color, false, 2.0, true)


func _draw_claim(centre: Vector2) -> void:
	if centre.is_finite():
		var box := Rect2(centre, Vector2.ZERO).grow(_RING * 1.3)
		draw_rect(box, _SHADOW, false, 4.5)
		draw_rect(box, Palette.color(self, Palette.Tone.WARNING), false, 2.0)


static func _point(coordinates: Array) -> Vector3:
	return Vector3(coordinates[0], coordinates[1], coordinates[2])
