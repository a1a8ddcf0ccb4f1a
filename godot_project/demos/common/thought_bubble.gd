class_name ThoughtBubble
extends CanvasLayer
## Shows an agent's goal and the rest of its plan above its actor, in 2D or 3D.
##
## Add it to the actor, beside the [GoapAgent]. It is drawn in screen space, so lights and zoom
## leave it readable, and it makes way for other bubbles.

const GROUP := &"thought_bubbles"
const PADDING := Vector2(9.0, 5.0)
const TAIL := 12.0
const INDENT := 12.0
const GAP := 4.0
## Roughly what an actor's head covers on the screen, from the tip of its bubble's tail.
const HEAD := Rect2(-22.0, 4.0, 44.0, 44.0)
## The seconds for which a thought outlasts its plan, so that it does not blink between two plans.
const LINGER := 0.3

## How far above the actor's origin the bubble points: pixels in 2D, metres in 3D.
@export var height := 48.0
## How far to the right of that point it floats, in pixels, to leave the view above the actor clear.
@export var lean := 0.0
## The colour of the border and the goal.
@export var accent := DemoLook.VIOLET
## What it says when the agent has no goal. If this is empty, the bubble hides.
@export var idle_text := ""
## The most steps to list. With 0 it shows the goal alone.
@export var max_steps := 4
@export var font_size := 13

## Words a step: [code]func(step: GoapStep) -> String[/code]. By default, its action and target.
var describe_step := describe

var _agent: GoapAgent
var _canvas := Node2D.new()
var _tail := Node2D.new()
var _bold := DemoLook.bold_font()
var _heading := ""
var _lines: PackedStringArray = []
var _idle_time := LINGER
var _size := Vector2.ZERO
## Where the bubble is heading on the screen, and how far it now is from its usual place.
var _place := Rect2()
var _shift := Vector2.ZERO


## A node's name as words: "PickUp2" gives "Pick up".
static func words(node: Node) -> String:
	var text := String(node.name).rstrip("0123456789").capitalize()
	return text.left(1) + text.substr(1).to_lower()


## The usual wording of a step, such as "Pick up: ruby".
static func describe(step: GoapStep) -> String:
	var target: Variant = step.target
	if is_instance_valid(target) and target is Node:
		return "%s: %s" % [words(step.action), words(target).to_lower()]
	return words(step.action)


func _init() -> void:
	layer = 5
	add_child(_canvas)
	_canvas.draw.connect(_draw_bubble)
	# Tails pass behind every bubble.
	var beneath := CanvasLayer.new()
	beneath.layer = layer - 1
	add_child(beneath)
	beneath.add_child(_tail)
	_tail.draw.connect(_draw_tail)
	_canvas.draw.connect(_tail.queue_redraw)


func _ready() -> void:
	add_to_group(GROUP)
	for sibling in get_parent().get_children():
		if sibling is GoapAgent:
			_agent = sibling
	set_process(_agent != null and DisplayServer.get_name() != "headless")


func _process(delta: float) -> void:
	_idle_time = 0.0 if _agent.current_step else _idle_time + delta
	if _agent.current_step and _agent.current_goal:
		_say(words(_agent.current_goal), _steps_left())
	elif _idle_time >= LINGER:
		_say(idle_text, [])
	var tip := _tip()
	_canvas.visible = visible and not _heading.is_empty() and tip.is_finite()
	_tail.visible = _canvas.visible
	if not _canvas.visible:
		_place = Rect2()
		return
	var usual := tip - Vector2(_size.x / 2.0, _size.y + TAIL)
	_place = _free_place(Rect2(usual + Vector2(lean, 0.0), _size))
	var shift := _shift.lerp(_place.position - usual, 1.0 - exp(-14.0 * delta))
	if not shift.is_equal_approx(_shift):
		_shift = shift
		_canvas.queue_redraw()
	_canvas.position = tip.round()
	_tail.position = _canvas.position


func _say(heading: String, lines: PackedStringArray) -> void:
	if heading == _heading and lines == _lines:
		return
	_heading = heading
	_lines = lines
	var width := _bold.get_string_size(heading, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size + 1).x
	for line in lines:
		width = maxf(
			width,
			(
				INDENT
				+ DemoLook.font().get_string_size(line, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x
			)
		)
	_size = Vector2(width, _line_height() * (lines.size() + 1)) + PADDING * 2.0
	_canvas.queue_redraw()


## The running step and those after it, with repeats on one line.
func _steps_left() -> PackedStringArray:
	var lines: PackedStringArray = []
	var steps: Array = _agent.current_plan.steps
	var previous := ""
	var repeats := 0
	for step: GoapStep in steps.slice(maxi(steps.find(_agent.current_step), 0)):
		var text: String = describe_step.call(step)
		repeats = repeats + 1 if text == previous else 1
		previous = text
		if repeats == 1:
			lines.append(text)
		else:
			lines[-1] = "%s ×%d" % [text, repeats]
	if lines.size() > max_steps:
		lines.resize(max_steps)
		if max_steps > 0:
			lines[-1] += " …"
	return lines


## The point on the screen that the tail points at; infinite if it is out of sight.
func _tip() -> Vector2:
	var flat := get_parent() as Node2D
	if flat and flat.is_visible_in_tree():
		return flat.get_canvas_transform() * (flat.global_position + Vector2.UP * height)
	var solid := get_parent() as Node3D
	var camera := get_viewport().get_camera_3d()
	if solid and camera and solid.is_visible_in_tree():
		var point := solid.global_position + Vector3.UP * height
		if not camera.is_position_behind(point):
			return camera.unproject_position(point)
	return Vector2.INF


## The nearest place to [param wanted] that is on the screen and covers nothing that matters.
func _free_place(wanted: Rect2) -> Rect2:
	var screen := get_viewport().get_visible_rect()
	if not screen.intersects(wanted.grow(TAIL)):
		return wanted
	screen = screen.grow_individual(-4.0, -DemoHud.BAR_HEIGHT - 4.0, -4.0, -DemoHud.BAR_HEIGHT)
	wanted.position = wanted.position.clamp(screen.position, screen.end - wanted.size)
	var taken := _taken_near(wanted)
	var options: Array[Vector2] = [wanted.position]
	for area in taken:
		var before := area.position - wanted.size - Vector2(GAP, GAP)
		options.append(Vector2(wanted.position.x, before.y))
		for x: float in [before.x, area.end.x + GAP]:
			options.append(Vector2(x, wanted.position.y))
			options.append(Vector2(x, area.position.y))
	var best := wanted
	var least := INF
	for option in options:
		var place := Rect2(option, wanted.size)
		# Staying put counts too, so that it does not flit between two equal places.
		var way := option.distance_to(wanted.position) + option.distance_to(_place.position) / 2.0
		if way < least and screen.encloses(place) and not taken.any(place.intersects):
			best = place
			least = way
	return best


## What it should not cover near [param wanted]: any thinker's head, and the earlier bubbles.
func _taken_near(wanted: Rect2) -> Array[Rect2]:
	var taken: Array[Rect2] = []
	var is_earlier := true
	for other: ThoughtBubble in get_tree().get_nodes_in_group(GROUP):
		is_earlier = is_earlier and other != self
		if other._place.has_area():
			taken.append(Rect2(other._canvas.position + HEAD.position, HEAD.size))
			if is_earlier:
				taken.append(other._place)
	return taken.filter(wanted.grow(wanted.size.x * 1.5).intersects)


func _line_height() -> float:
	return font_size + 4.0


## The bubble's box, from the tip of its tail.
func _body() -> Rect2:
	return Rect2((_shift - Vector2(_size.x / 2.0, _size.y + TAIL)).round(), _size)


func _draw_tail() -> void:
	var body := _body().grow_individual(-12.0, 0.0, -12.0, 0.0)
	var root := Vector2.ZERO.clamp(body.position, body.end)
	var puffs := maxi(roundi(root.length() / 12.0), 2)
	for index in puffs:
		var share := float(index) / puffs
		_tail.draw_circle(root * share, 3.0 + share * 2.5, accent, true, -1.0, true)
		_tail.draw_circle(root * share, 1.5 + share * 2.5, DemoLook.PAPER, true, -1.0, true)


func _draw_bubble() -> void:
	var body := _body()
	var style := DemoLook.box(DemoLook.PAPER, accent, 10)
	style.shadow_size = 4
	style.shadow_color = Color(0.0, 0.0, 0.0, 0.25)
	style.shadow_offset = Vector2(0.0, 2.0)
	_canvas.draw_style_box(style, body)
	var pen := body.position + PADDING + Vector2(0.0, font_size)
	_canvas.draw_string(
		_bold, pen, _heading, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size + 1, accent.darkened(0.45)
	)
	for index in _lines.size():
		pen.y += _line_height()
		var ink := DemoLook.INK if index == 0 else DemoLook.INK.lerp(DemoLook.PAPER, 0.35)
		var dot := pen + Vector2(4.0, -font_size * 0.36)
		if index == 0:
			_canvas.draw_circle(dot, 3.5, accent.darkened(0.2), true, -1.0, true)
		else:
			_canvas.draw_circle(dot, 2.5, ink, false, 1.0, true)
		var start := pen + Vector2(INDENT, 0.0)
		_canvas.draw_string(
			DemoLook.font(), start, _lines[index], HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, ink
		)
