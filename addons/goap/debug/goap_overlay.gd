@icon("../icons/overlay.svg")
class_name GoapOverlay
extends CanvasLayer
## Shows, inside the running game, what an agent is doing and why.
##
## Add one anywhere in a scene, press [member toggle_key] and click an actor. A panel shows its
## goals, plan, facts and past decisions. Its path, targets and claims are drawn over the game, in
## 2D or 3D. The overlay starts hidden, records nothing while it is, and works in a paused game.
## [method CanvasLayer.show] and [method CanvasLayer.hide] do what the key does.

# Without their underscores these would be public members.
# gdlint: disable=load-constant-name
const _AgentPanel := preload("agent_panel.gd")
const _Feed := preload("feed.gd")
const _WorldMarks := preload("world_marks.gd")

const _FOLDER := "user://goap"
const _PANEL_WIDTH := 420.0
const _FONT_SIZE := 13

# The least room, in the panel's own units, that the window is made to have.
const _LEAST_ROOM := Vector2(900.0, 600.0)

## The key that shows and hides the overlay. With [constant KEY_NONE], no key does.
## The default works only in a debug build, since the overlay can edit facts. A key that the game
## sets works in a release export too.
@export var toggle_key := KEY_F3:
	set(value):
		toggle_key = value
		_is_key_enabled = true

## The agent that is shown, or [code]null[/code]. A click sets it, and so may script.
var agent: GoapAgent = null:
	get:
		return agent if is_instance_valid(agent) else null
	set(value):
		agent = value
		_follow()

var _feed: _Feed
var _frame: PanelContainer
var _marks: _WorldMarks
var _polled_at := 0
var _is_on_left := false
var _is_key_enabled := OS.is_debug_build()


func _init() -> void:
	visible = false
	layer = 120
	process_mode = PROCESS_MODE_ALWAYS
	# After the game has moved its cameras.
	process_priority = 1000
	visibility_changed.connect(_follow)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE, NOTIFICATION_READY:
			_follow.call_deferred()
		NOTIFICATION_EXIT_TREE:
			if _feed != null:
				_feed.unwatch()


func _process(_delta: float) -> void:
	if _feed == null or not visible:
		return
	_fit()
	# Real time, since the game's may stand still.
	var now := Time.get_ticks_usec()
	_feed.poll(maxf((now - _polled_at) / 1e6, get_process_delta_time()))
	_polled_at = now
	if _feed.agent != "":
		_feed.request_sketch()
	_marks.show_sketch(null if agent == null else agent.actor, _feed.sketch)


func _input(event: InputEvent) -> void:
	var key := event as InputEventKey
	var click := event as InputEventMouseButton
	if key != null and key.pressed and not key.echo:
		if _is_key_enabled and toggle_key != KEY_NONE and key.keycode == toggle_key:
			visible = not visible
			get_viewport().set_input_as_handled()
	elif click != null and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		if visible and _feed != null:
			_pick(transform.affine_inverse() * click.position)


# Clicks are taken before the game's controls get them, since a HUD often covers the whole view.
func _pick(point: Vector2) -> void:
	if _frame.get_rect().has_point(point):
		return
	var focused := get_viewport().gui_get_focus_owner()
	if focused != null and _frame.is_ancestor_of(focused):
		focused.release_focus()
	var picked := _marks.agent_at(point)
	if picked != null:
		agent = picked
		get_viewport().set_input_as_handled()


# Records the agent while the overlay is shown, and only then.
func _follow() -> void:
	var is_shown := visible and is_inside_tree()
	set_process(is_shown)
	if is_shown and _feed == null:
		_build()
	if is_shown and agent != null:
		_feed.watch(str(agent.get_instance_id()))
	elif _feed != null:
		_feed.unwatch()


func _build() -> void:
	_feed = _Feed.new()
	_feed.requested.connect(_serve)
	_feed.subject_changed.connect(_on_subject_changed)
	var theme := _make_theme()
	_marks = _WorldMarks.new()
	_frame = PanelContainer.new()
	_frame.mouse_force_pass_scroll_events = false
	var panel := _AgentPanel.new(_feed, true)
	panel.save_requested.connect(_save)
	panel.add_button("Move", "Move this panel to the other side.", _change_sides)
	_frame.add_child(panel)
	for part: Control in [_marks, _frame]:
		part.theme = theme
		part.texture_filter = CanvasItem.TEXTURE_FILTER_LINEAR
		add_child(part, false, INTERNAL_MODE_BACK)
	panel.hint = "Click an agent in the game, or in the list."
	_fit()


## The game's own theme may not suit dense tables.
static func _make_theme() -> Theme:
	var theme := Theme.new()
	theme.merge_with(ThemeDB.get_default_theme())
	theme.default_font = ThemeDB.get_default_theme().default_font
	theme.default_font_size = _FONT_SIZE
	var backing := StyleBoxFlat.new()
	backing.bg_color = Color(0.15, 0.16, 0.19)
	backing.set_content_margin_all(8.0)
	theme.set_stylebox(&"panel", &"PanelContainer", backing)
	var card: StyleBoxFlat = backing.duplicate()
	card.content_margin_left = 12.0
	card.content_margin_top = 4.0
	theme.set_stylebox(&"panel", &"GraphNode", card)
	var page: StyleBox = theme.get_stylebox(&"panel", &"TabContainer").duplicate()
	page.set_content_margin_all(5.0)
	theme.set_stylebox(&"panel", &"TabContainer", page)
	var pressed: StyleBoxFlat = theme.get_stylebox(&"pressed", &"Button").duplicate()
	pressed.bg_color = Color(0.22, 0.36, 0.52)
	theme.set_stylebox(&"pressed", &"Button", pressed)
	return theme


# Keeps text near its size in pixels, however the game stretches its canvas.
func _fit() -> void:
	var view := get_viewport().get_visible_rect().size
	var stretch := get_viewport().get_final_transform().get_scale().y
	var pixels := view * stretch
	var fit := minf(pixels.x / _LEAST_ROOM.x, pixels.y / _LEAST_ROOM.y)
	var factor := maxf(minf(fit, maxf(1.0, pixels.y / 900.0)), 0.01) / stretch
	scale = Vector2(factor, factor)
	_frame.position = Vector2(0.0 if _is_on_left else view.x / factor - _PANEL_WIDTH, 0.0)
	_frame.size = Vector2(_PANEL_WIDTH, view.y / factor)


func _change_sides() -> void:
	_is_on_left = not _is_on_left


func _on_subject_changed() -> void:
	agent = instance_from_id(_feed.agent.to_int()) as GoapAgent


func _serve(request: String) -> void:
	for report: String in _GoapTrace.serve(get_instance_id(), request):
		_feed.receive(report)


func _save(file_name: String, text: String) -> void:
	DirAccess.make_dir_recursive_absolute(_FOLDER)
	_feed.save(_FOLDER.path_join(file_name), text)
