@tool
extends GraphEdit
## Shows a plan as a chain of steps that ends in its goal, in rows that fit the view's width.

const Palette := preload("palette.gd")

## The bounds of a card's width, and the gap between two, at a text size of 14.
const _LEAST_WIDTH := 100.0
const _MOST_WIDTH := 215.0
const _GAP := 24.0

## The most cards. A longer plan is shown from just before its running step.
const _MOST_STEPS := 120

var _plan := {}
var _cards: Array[GraphNode] = []
var _focus: GraphNode = null
## The index of the step on the first card.
var _first := 0
var _widest_text := 0.0


func _init() -> void:
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	size_flags_horizontal = SIZE_EXPAND_FILL
	size_flags_vertical = SIZE_EXPAND_FILL
	show_menu = false
	show_grid = false
	minimap_enabled = false
	snapping_enabled = false
	panning_scheme = SCROLL_PANS
	connection_lines_thickness = 2.0
	# The rows fit the width, so this bar would only lie over a card.
	for bar: Control in find_children("", "HScrollBar", true, false):
		bar.modulate.a = 0.0
		bar.mouse_filter = MOUSE_FILTER_IGNORE
	resized.connect(_arrange, CONNECT_DEFERRED)
	theme_changed.connect(_rebuild, CONNECT_DEFERRED)


## The plan is a Dictionary: [code]goal[/code], its [code]conditions[/code], [code]status[/code]
## ("found" or "partial"), [code]cost[/code], [code]next[/code] (the running step's index, or null)
## and [code]steps[/code]. Each step has [code]action[/code], [code]target[/code] (or empty),
## [code]cost[/code], [code]distance[/code], the texts that it [code]requires[/code], and the facts
## that it [code]predicts[/code], each a [code]name[/code] and a [code]value[/code].
func show_plan(plan: Dictionary) -> void:
	if plan == _plan:
		return
	var has_moved_on := plan.merged({"next": 0}, true) == _plan.merged({"next": 0}, true)
	_plan = plan
	if has_moved_on and _cards.size() <= _MOST_STEPS:
		_show_progress()
		_reveal_focus()
	else:
		_rebuild()


func _rebuild() -> void:
	clear_connections()
	for card: GraphNode in _cards:
		remove_child(card)
		card.queue_free()
	_cards.clear()
	_focus = null
	_widest_text = 0.0
	if _plan.is_empty():
		return
	var steps: Array = _plan.steps
	_first = clampi(_next() - 2, 0, maxi(steps.size() - _MOST_STEPS, 0))
	var end := mini(_first + _MOST_STEPS, steps.size())
	for index: int in range(_first, end):
		_add_step(steps[index], index)
	_add_goal(steps.size() - end)
	for index: int in range(1, _cards.size()):
		connect_node(_cards[index - 1].name, 0, _cards[index].name, 0)
	_show_progress()
	_arrange()


func _add_step(step: Dictionary, index: int) -> void:
	var card := _add_card("%d. %s" % [index + 1, step.action])
	if step.target != "":
		_add_line(card, "at " + step.target, Palette.Tone.ACCENT)
	var figures := "cost " + Palette.figure(step.cost)
	if step.distance > 0.0:
		figures += ", distance " + Palette.figure(snappedf(step.distance, 0.1))
	_add_line(card, figures, Palette.Tone.FAINT)
	for condition: String in step.requires:
		_add_line(card, "needs " + condition, Palette.Tone.PLAIN)
	for fact: Dictionary in step.predicts:
		_add_line(card, "%s = %s" % [fact.name, fact.value], Palette.Tone.GOOD)
	_add_ports(card, true)


func _next() -> int:
	return -1 if _plan.get("next") == null else int(_plan.next)


func _show_progress() -> void:
	if _focus != null:
		_focus.remove_theme_stylebox_override(&"titlebar")
		_focus = null
	for index: int in _cards.size() - 1:
		_cards[index].modulate.a = 0.5 if _first + index < _next() else 1.0
		if _first + index == _next():
			_focus = _cards[index]
			_tint(_focus, Palette.Tone.ACCENT)


func _add_goal(steps_left_out: int) -> void:
	var card := _add_card(_plan.goal)
	var is_partial: bool = _plan.status != "found"
	if steps_left_out > 0:
		_add_line(card, "after %d more steps" % steps_left_out, Palette.Tone.WARNING)
	_add_line(card, "total cost " + Palette.figure(_plan.cost), Palette.Tone.FAINT)
	if is_partial:
		_add_line(card, "comes only closer to", Palette.Tone.WARNING)
	for condition: String in _plan.conditions:
		_add_line(card, condition, Palette.Tone.PLAIN)
	_add_ports(card, false)
	_tint(card, Palette.Tone.WARNING if is_partial else Palette.Tone.GOOD)


func _add_card(title: String) -> GraphNode:
	var card := GraphNode.new()
	card.name = "Card%d" % _cards.size()
	card.title = title
	card.draggable = false
	card.selectable = false
	card.mouse_filter = MOUSE_FILTER_PASS
	card.tooltip_text = Palette.tip(title)
	card.add_theme_constant_override(&"separation", 0)
	var label: Label = card.get_titlebar_hbox().get_child(0)
	label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	# The editor's shadow smears dark text.
	label.add_theme_color_override(&"font_shadow_color", Color.TRANSPARENT)
	add_child(card)
	_cards.append(card)
	_measure(label)
	return card


func _add_line(card: GraphNode, text: String, tone: Palette.Tone) -> void:
	var label := Label.new()
	label.text = text
	label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	label.add_theme_color_override(&"font_color", Palette.color(self, tone))
	label.add_theme_font_size_override(&"font_size", roundi(13 * Palette.scale_of(self)))
	label.add_theme_stylebox_override(&"normal", StyleBoxEmpty.new())
	card.add_child(label)
	card.tooltip_text += "\n" + Palette.tip(text)
	_measure(label)


func _measure(label: Label) -> void:
	var font := label.get_theme_font(&"font")
	var font_size := label.get_theme_font_size(&"font_size")
	var extent := font.get_string_size(label.text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size)
	_widest_text = maxf(_widest_text, extent.x)


func _add_ports(card: GraphNode, has_output: bool) -> void:
	var color := Color(Palette.color(self, Palette.Tone.ACCENT), 0.9)
	card.set_slot(0, _cards.size() > 1, 0, color, has_output, 1, color)


func _tint(card: GraphNode, tone: Palette.Tone) -> void:
	var style := card.get_theme_stylebox(&"titlebar").duplicate() as StyleBoxFlat
	if style != null:
		style.bg_color = style.bg_color.lerp(Palette.color(self, tone), 0.4)
		card.add_theme_stylebox_override(&"titlebar", style)


func _arrange() -> void:
	var gap := _GAP * Palette.scale_of(self)
	var bounds := Vector2(_LEAST_WIDTH, _MOST_WIDTH) * Palette.scale_of(self)
	var least_width := clampf(_widest_text + gap * 1.2, bounds.x, bounds.y)
	var room := size.x - gap * 0.6
	var across := clampi(int(room / (least_width + gap)), 1, maxi(_cards.size(), 1))
	var width := clampf(room / across - gap, bounds.x, bounds.y * 2.0)
	var corner := Vector2(gap * 0.6, gap * 0.3)
	var bottom := corner.y
	for index: int in _cards.size():
		if index > 0 and index % across == 0:
			corner = Vector2(gap * 0.6, bottom + gap * 0.7)
		var card := _cards[index]
		card.custom_minimum_size.x = floorf(width)
		card.reset_size()
		card.position_offset = corner.floor()
		corner.x += width + gap
		bottom = maxf(bottom, corner.y + card.size.y)
	_reveal_focus.call_deferred()


func _reveal_focus() -> void:
	var top := 0.0
	if _focus != null and _focus.position_offset.y + _focus.size.y > size.y / zoom:
		top = _focus.position_offset.y - _GAP * 0.5 * Palette.scale_of(self)
	scroll_offset = Vector2(0.0, top * zoom)


## A line from the end of a row runs back through the gap above the next.
func _get_connection_line(from: Vector2, to: Vector2) -> PackedVector2Array:
	if to.x > from.x:
		return PackedVector2Array([from, to])
	var gap := _GAP * Palette.scale_of(self) * zoom
	var port_height := 0.0 if _cards.is_empty() else _cards[0].get_output_port_position(0).y
	var lane := to.y - port_height * zoom - gap * 0.35
	var right := from.x + gap * 0.35
	var left := to.x - gap * 0.35
	var turns: Array[Vector2] = [
		Vector2(right, from.y), Vector2(right, lane), Vector2(left, lane), Vector2(left, to.y)
	]
	return PackedVector2Array([from] + turns + [to])
