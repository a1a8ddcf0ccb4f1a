@icon("../icons/thoughts.svg")
class_name GoapThoughts
extends CanvasLayer
## Shows an agent's goal and the rest of its plan above its actor, in 2D or 3D.
##
## Add it to the actor, beside the [GoapAgent]. It is drawn on the screen, so lights and zoom leave
## it readable, and it makes way for other bubbles. The words come from the names of the nodes, and
## go through the game's translations.
## [br][br]
## In the manual: [url=goap-manual:ready-made]Ready-made behaviours[/url].

const _Bubble := preload("bubble.gd")
const _GROUP := &"_goap_thoughts"
const _GAP := 4.0
# Roughly what an actor's head covers on the screen, from the tip of its bubble's tail.
const _HEAD := Rect2(-22.0, 4.0, 44.0, 44.0)
# The seconds for which a thought outlasts its plan, so that it does not blink between two plans.
const _LINGER := 0.3

## How far above the actor's origin the bubble points. -1 means 48 pixels in 2D, and 2 metres in 3D.
@export_range(-1.0, 200.0, 0.01, "or_greater") var height := -1.0
## How far to the right of that point it floats, to leave the view above the actor clear.
@export_range(-200.0, 200.0, 1.0, "suffix:px") var lean := 0.0
## How far it keeps from the sides of the screen, and from the top and bottom.
@export var screen_margin := Vector2(4.0, 4.0)
## The colour of the border and the goal.
@export var accent := Color("b98cf5")
## What it says when the agent has no goal. If this is empty, the bubble hides.
@export var idle_text := ""
## The most steps to list. With 0 it shows the goal alone.
@export_range(0, 12, 1, "or_greater") var max_steps := 4
## The size of the text.
@export_range(6, 48, 1, "or_greater", "suffix:px") var font_size := 13

## Words a step in place of the default, which is like "Pick up: ruby". It takes a [GoapStep] and
## returns a [String].
var describe_step: Callable

var _agent: GoapAgent
var _bubble := _Bubble.new()
var _lines: PackedStringArray = []
var _idle_time := _LINGER
var _has_complained := false
# Where the bubble is heading on the screen.
var _place := Rect2()


## Returns a node's name as words: "PickUp2" gives "Pick up".
static func name_in_words(node: Node) -> String:
	var text := String(node.name)
	if text.begins_with("@"):
		var script: Script = node.get_script()
		var file := script.resource_path.get_file().get_basename() if script else ""
		text = file.to_pascal_case() if file else node.get_class()
	text = text.trim_prefix("Goap").rstrip("0123456789").capitalize()
	return node.tr(text.left(1) + text.substr(1).to_lower()) if text else String(node.name)


func _init() -> void:
	layer = 5
	var beneath := CanvasLayer.new()
	beneath.add_child(_bubble.tail)
	add_child(beneath, false, INTERNAL_MODE_BACK)
	add_child(_bubble, false, INTERNAL_MODE_BACK)
	add_to_group(_GROUP)


func _process(delta: float) -> void:
	var tip := _find_tip() if visible and _find_agent() else Vector2.INF
	if tip.is_finite():
		_think(delta)
	var is_in_view := get_viewport().get_visible_rect().grow(_HEAD.size.y).has_point(tip)
	_bubble.visible = is_in_view and not _lines.is_empty()
	_bubble.tail.visible = _bubble.visible
	if not _bubble.visible:
		_place = Rect2()
		return
	var usual := tip - Vector2(_bubble.size.x / 2.0, _bubble.size.y + _Bubble.TAIL)
	_place = _free_place(Rect2(usual + Vector2(lean, 0.0), _bubble.size))
	_bubble.shift = _bubble.shift.lerp(_place.position - usual, 1.0 - exp(-14.0 * delta))
	_bubble.position = tip.round()
	_bubble.tail.position = _bubble.position
	(_bubble.tail.get_parent() as CanvasLayer).layer = layer - 1


func _find_agent() -> bool:
	if not is_instance_valid(_agent) or not _agent.is_inside_tree():
		var found := get_parent().find_children("*", "GoapAgent", true, false)
		_agent = get_parent() if get_parent() is GoapAgent else found.pop_front()
		if _agent == null and not _has_complained:
			push_warning("%s: it has no agent to show. Put it beside a GoapAgent." % get_path())
		_has_complained = true
	return _agent != null


func _think(delta: float) -> void:
	_idle_time = 0.0 if _agent.current_step else _idle_time + delta
	if _agent.current_step and _agent.current_goal and _agent.current_plan:
		_lines = PackedStringArray([name_in_words(_agent.current_goal)]) + _steps_left()
	elif _idle_time >= _LINGER:
		_lines = [tr(idle_text)] if idle_text else []
	_bubble.say(_lines, accent, font_size)


func _describe(step: GoapStep) -> String:
	if step.action == null:
		return ""
	if describe_step.is_valid():
		return str(describe_step.call(step))
	if step.target is Node:
		return "%s: %s" % [name_in_words(step.action), name_in_words(step.target).to_lower()]
	return name_in_words(step.action)


# The running step and those after it, with repeats on one line.
func _steps_left() -> PackedStringArray:
	var lines: PackedStringArray = []
	var steps: Array = _agent.current_plan.steps
	var previous := ""
	var repeats := 0
	for step: GoapStep in steps.slice(maxi(steps.find(_agent.current_step), 0)):
		var text := _describe(step)
		repeats = repeats + 1 if text == previous else 1
		previous = text
		if repeats == 1:
			lines.append(text)
		else:
			lines[-1] = "%s ×%d" % [text, repeats]
	if lines.size() > max_steps:
		lines.resize(maxi(max_steps, 0))
		if max_steps > 0:
			lines[-1] += " …"
	return lines


# The point on the screen that the tail points at; infinite if the actor cannot be seen.
func _find_tip() -> Vector2:
	var flat := _agent.actor as CanvasItem
	if flat and flat.is_visible_in_tree():
		var above := Vector2.UP * (height if height >= 0.0 else 48.0)
		return flat.get_canvas_transform() * (flat.get_global_transform().origin + above)
	# No 3D class is named as a type, since a 2D game's export template may have none.
	var solid: Node = _agent.actor
	if solid and solid.is_class("Node3D") and solid.is_visible_in_tree():
		var camera: Node = get_viewport().call(&"get_camera_3d")
		var point: Vector3 = solid.global_position + Vector3.UP * (height if height >= 0.0 else 2.0)
		if camera and not camera.is_position_behind(point):
			return camera.unproject_position(point)
	return Vector2.INF


# The nearest place to `wanted` that is on the screen and covers nothing that matters.
func _free_place(wanted: Rect2) -> Rect2:
	var screen := get_viewport().get_visible_rect()
	screen = screen.grow_individual(
		-screen_margin.x, -screen_margin.y, -screen_margin.x, -screen_margin.y
	)
	wanted.position = wanted.position.clamp(screen.position, screen.end - wanted.size)
	var taken := _taken_near(wanted)
	var options: Array[Vector2] = [wanted.position]
	for area in taken:
		var before := area.position - wanted.size - Vector2(_GAP, _GAP)
		options.append(Vector2(wanted.position.x, before.y))
		for x: float in [before.x, area.end.x + _GAP]:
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


# What it should not cover near `wanted`: any thinker's head, and the earlier bubbles.
func _taken_near(wanted: Rect2) -> Array[Rect2]:
	var taken: Array[Rect2] = []
	var is_earlier := true
	for other: GoapThoughts in get_tree().get_nodes_in_group(_GROUP):
		is_earlier = is_earlier and other != self
		if other._place.has_area() and other.get_viewport() == get_viewport():
			taken.append(Rect2(other._bubble.position + _HEAD.position, _HEAD.size))
			if is_earlier:
				taken.append(other._place)
	return taken.filter(wanted.grow(wanted.size.x * 1.5).intersects)
