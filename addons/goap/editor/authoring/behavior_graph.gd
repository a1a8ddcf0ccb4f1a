@tool
extends ScrollContainer
## Draws an agent's goals and actions, with an arrow from each action to what it can help.
##
## Each action has one arrow that is always drawn, on its shortest way to a goal. The card under the
## pointer, or else the selected one, shows all of its own.

## A card has been clicked.
signal node_picked(node: Node)

const Layout := preload("graph_layout.gd")
const Palette := preload("../../debug/palette.gd")

## At a text size of 14.
const _LEAST_WIDTH := 130.0
const _MOST_WIDTH := 250.0
const _HEIGHT := 38.0
const _GAP := Vector2(34.0, 8.0)

var _cards: Array = []
var _plan := {}
var _layout: Layout
var _rects: Array[Rect2] = []
var _selected := -1
var _hovered := -1
var _canvas := Control.new()


func _init() -> void:
	name = "Graph"
	horizontal_scroll_mode = SCROLL_MODE_SHOW_NEVER
	_canvas.size_flags_horizontal = SIZE_EXPAND_FILL
	_canvas.size_flags_vertical = SIZE_EXPAND_FILL
	_canvas.mouse_filter = MOUSE_FILTER_PASS
	_canvas.draw.connect(_draw_graph)
	_canvas.gui_input.connect(_on_canvas_input)
	_canvas.mouse_exited.connect(_hover.bind(-1))
	add_child(_canvas)
	resized.connect(_arrange)


## Each card has the [code]id[/code] and [code]name[/code] of its node, [code]is_goal[/code],
## [code]is_offered[/code], [code]is_disabled[/code], the texts of its [code]needs[/code],
## [code]effects[/code] and [code]faults[/code], and the indices of its [code]helpers[/code].
func show_cards(cards: Array, plan: Dictionary, selected_id: String) -> void:
	var before := _selected
	_cards = cards
	_plan = plan
	_selected = cards.find_custom(func(card: Dictionary) -> bool: return card.id == selected_id)
	_hovered = -1
	_arrange()
	if _selected >= 0 and _selected != before:
		var rect := _rects[_selected].grow(_GAP.y)
		scroll_vertical = mini(
			maxi(scroll_vertical, int(rect.end.y - size.y)), int(rect.position.y)
		)


func _arrange() -> void:
	var unit := Palette.scale_of(self)
	var gap := _GAP * unit
	var room := size.x - gap.y * 3.0 + gap.x
	var across := maxi(int(room / (_get_least_width() + gap.x)), 2)
	var height := _HEIGHT * unit + gap.y
	_layout = Layout.new(_cards, across, maxi(int(size.y / height), 4))
	var extent := Vector2.ONE
	for cell: Vector2 in _layout.cells:
		extent = extent.max(cell + Vector2.ONE)
	var pitch := Vector2(minf(room / extent.x, _MOST_WIDTH * unit + gap.x * 2.0), height)
	var card := Vector2(clampf(pitch.x - gap.x, gap.x, _MOST_WIDTH * unit), height - gap.y)
	_rects.clear()
	for cell: Vector2 in _layout.cells:
		_rects.append(Rect2((cell * pitch + Vector2(gap.y, gap.y)).floor(), card.floor()))
	_canvas.custom_minimum_size.y = extent.y * height + gap.y
	_canvas.queue_redraw()


## The width at which every card's name is whole beside its badge, within bounds.
func _get_least_width() -> float:
	var unit := Palette.scale_of(self)
	var font := get_theme_font(&"font", &"Label")
	var width := _LEAST_WIDTH * unit
	for card: Dictionary in _cards:
		var text := "%s %s" % [card.name, _get_badge(card)]
		var extent := font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, roundi(13 * unit))
		width = maxf(width, extent.x + 18.0 * unit)
	return minf(width, _MOST_WIDTH * unit)


func _draw_graph() -> void:
	var focus := _hovered if _hovered >= 0 else _selected
	var faint := Color(Palette.color(self, Palette.Tone.PLAIN), 0.15 if focus >= 0 else 0.35)
	var strong: Array[Vector2i] = []
	for index: int in _cards.size():
		for helper: int in _cards[index].helpers:
			if focus in [index, helper]:
				strong.append(Vector2i(helper, index))
			elif _layout.leads_to.get(helper) == index:
				_draw_arrow(helper, index, faint)
	for link: Vector2i in strong:
		_draw_arrow(link.x, link.y, Palette.color(self, Palette.Tone.ACCENT))
	for index: int in _cards.size():
		var is_linked := strong.any(func(it: Vector2i) -> bool: return index in [it.x, it.y])
		_draw_card(index, index == focus or index == _selected, is_linked)


func _draw_arrow(from: int, to: int, color: Color) -> void:
	var unit := Palette.scale_of(self)
	var side := signf(_rects[to].position.x - _rects[from].position.x)
	var out := Vector2(side if side != 0.0 else 1.0, 0.0)
	var into := out if side != 0.0 else -out
	# Within a column, it loops out on the side that has room.
	if side == 0.0 and _rects[from].end.x + _GAP.x * unit > size.x:
		out = -out
		into = -into
	var start := _rects[from].get_center() + out * _rects[from].size.x / 2.0
	var tip := _rects[to].get_center() - into * _rects[to].size.x / 2.0
	if side == 0.0:
		start.y += 8.0 * unit * signf(tip.y - start.y)
		tip.y -= 8.0 * unit * signf(tip.y - start.y)
	var end := tip - into * 6.0 * unit
	var bend := _GAP.x * unit * 0.5
	var points := PackedVector2Array()
	for step: int in 17:
		points.append(
			start.bezier_interpolate(start + out * bend, end - into * bend, end, step / 16.0)
		)
	_canvas.draw_polyline(points, color, unit, true)
	var wing := Vector2(0.0, 3.5 * unit)
	_canvas.draw_colored_polygon([tip, end + wing, end - wing], color)


func _draw_card(index: int, is_focus: bool, is_linked: bool) -> void:
	var card: Dictionary = _cards[index]
	var unit := Palette.scale_of(self)
	var badge := _get_badge(card)
	var style := StyleBoxFlat.new()
	var tint := Palette.color(self, Palette.Tone.PLAIN if badge == "" else _get_tone(card))
	var ground := get_theme_color(&"base_color", &"Editor")
	style.bg_color = ground.lerp(Color(tint, 1.0), 0.08 if badge == "" else 0.16)
	var is_lit := is_focus or is_linked
	style.border_color = Palette.color(self, Palette.Tone.ACCENT) if is_lit else Color(tint, 0.3)
	style.set_border_width_all(roundi(unit * (2.0 if is_focus else 1.0)))
	style.set_corner_radius_all(roundi(unit * (12.0 if card.is_goal else 3.0)))
	_canvas.draw_style_box(style, _rects[index])
	var inner := _rects[index].grow_individual(-8.0 * unit, -2.0 * unit, -8.0 * unit, 0.0)
	var badge_width := _draw_text(badge, inner, 12, _get_tone(card), HORIZONTAL_ALIGNMENT_RIGHT)
	var tone := Palette.Tone.FAINT if card.is_disabled else Palette.Tone.PLAIN
	_draw_text(card.name, inner.grow_side(SIDE_RIGHT, -badge_width), 13, tone)
	var detail := ", ".join(card.needs if card.is_goal else card.effects)
	_draw_text(detail, inner.grow_side(SIDE_TOP, -17.0 * unit), 11, Palette.Tone.FAINT)


## Returns the width that it took.
func _draw_text(
	text: String,
	area: Rect2,
	font_size: int,
	tone: Palette.Tone,
	alignment := HORIZONTAL_ALIGNMENT_LEFT
) -> float:
	var line := TextLine.new()
	var font := get_theme_font(&"font", &"Label")
	line.add_string(text.left(200), font, roundi(font_size * Palette.scale_of(self)))
	var width := line.get_size().x
	line.width = area.size.x
	line.alignment = alignment
	line.text_overrun_behavior = Palette.trimming(width, area.size.x)
	line.draw(_canvas.get_canvas_item(), area.position, Palette.color(self, tone))
	return width


## A card's fault, its places in the plan, or what else sets it apart.
func _get_badge(card: Dictionary) -> String:
	if not card.faults.is_empty():
		return "!"
	if card.is_disabled:
		return "off"
	if card.is_goal:
		return "goal" if card.name == _plan.get("goal") else ""
	var places := PackedStringArray()
	var steps: Array = _plan.get("steps", [])
	for index: int in steps.size():
		if steps[index].action == card.name:
			places.append(str(index + 1))
	return ", ".join(places.slice(0, 2)) + ("…" if places.size() > 2 else "")


func _get_tone(card: Dictionary) -> Palette.Tone:
	if not card.faults.is_empty():
		return Palette.Tone.WARNING
	if card.is_disabled:
		return Palette.Tone.FAINT
	return Palette.Tone.GOOD if _plan.get("status") in ["found", "partial"] else Palette.Tone.BAD


func _on_canvas_input(event: InputEvent) -> void:
	if event is not InputEventMouse:
		return
	_hover(_rects.find_custom(func(rect: Rect2) -> bool: return rect.has_point(event.position)))
	var is_click: bool = event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT
	if is_click and event.is_pressed() and _hovered >= 0:
		var node := instance_from_id(_cards[_hovered].id.to_int()) as Node
		if node != null and node.is_inside_tree():
			node_picked.emit(node)


func _hover(index: int) -> void:
	if index == _hovered:
		return
	_hovered = index
	_canvas.queue_redraw()
	var lines: Array = []
	if index >= 0:
		var card: Dictionary = _cards[index]
		lines.append(card.name + (", offered by an object" if card.is_offered else ""))
		lines += card.needs.map(func(text: String) -> String: return "needs " + text)
		lines += card.effects + card.faults
	_canvas.tooltip_text = "\n".join(lines.map(Palette.tip))
