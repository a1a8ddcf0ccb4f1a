extends Panel
## The side panel: a colonist's plan and work priorities, or a stockpile's filter.

const Catalog := preload("../catalog.gd")
const DemoLook := preload("../../common/demo_look.gd")

const MARGIN := 12.0
const BUTTON_HEIGHT := 32.0
const MOST_PRIORITY := 4
const WELCOME := """Nobody hands out jobs here. Each colonist plans its own way to the next brick \
or meal, through any number of recipes.

Click a colonist to see its plan, set its priorities or draft it. Then right-click a thing or a \
place to give it an order.

Click a stockpile to edit its filter. Click a tree to mark it."""

## What came of the selected colonist's last order.
var news := ""

var _agent: GoapAgent
var _title := Label.new()
var _text := Label.new()
var _buttons: Array[Button] = []
var _refresh := Timer.new()


func _ready() -> void:
	theme = DemoLook.theme()
	add_theme_stylebox_override("panel", DemoLook.box(DemoLook.INK, Color.TRANSPARENT, 0))
	_title.add_theme_font_size_override("font_size", 20)
	_title.add_theme_color_override("font_color", DemoLook.GOLD)
	_title.position = Vector2(MARGIN, 8.0)
	_text.add_theme_font_size_override("font_size", 14)
	_text.autowrap_mode = TextServer.AUTOWRAP_WORD
	_text.clip_text = true
	_text.position = Vector2(MARGIN, 42.0)
	_refresh.wait_time = 0.5
	_refresh.ignore_time_scale = true
	_refresh.autostart = true
	_refresh.timeout.connect(_describe)
	for child: Node in [_title, _text, _refresh]:
		add_child(child)
	show_welcome()


func show_welcome() -> void:
	_begin("The Colony", WELCOME, 0)


func show_colonist(agent: GoapAgent) -> void:
	_begin(agent.actor.name, "", Catalog.WORK.size() + 2)
	_agent = agent
	for work in Catalog.WORK:
		var button := _add_button("")
		button.pressed.connect(_step_priority.bind(button, work, 1))
		_step_priority(button, work, 0)
	var draft := _add_button("Drafted")
	draft.toggle_mode = true
	draft.button_pressed = agent.facts.drafted
	draft.toggled.connect(func(is_on: bool) -> void: agent.facts.drafted = is_on)
	_add_button("Cancel order").pressed.connect(agent.cancel_order)
	_describe()


func show_stockpile(facts: GoapFacts) -> void:
	var words := "It takes the items that are lit. Haulers carry the rest to another stockpile."
	_begin("Stockpile", words, Catalog.ITEMS.size())
	for kind in Catalog.ITEMS:
		var button := _add_button(kind.capitalize())
		button.toggle_mode = true
		button.button_pressed = kind in facts.accepts
		button.toggled.connect(_set_accepted.bind(facts, kind))


func _begin(title: String, text: String, button_count: int) -> void:
	_agent = null
	news = ""
	_title.text = title
	_text.text = text
	var foot := ceili(button_count / 2.0) * (BUTTON_HEIGHT + 6.0) + MARGIN
	_text.size = size - _text.position - Vector2(MARGIN, foot)
	for button in _buttons:
		button.queue_free()
	_buttons.clear()


func _add_button(text: String) -> Button:
	var button := Button.new()
	button.text = text
	button.focus_mode = Control.FOCUS_NONE
	var width := (size.x - MARGIN * 2.0 - 6.0) / 2.0
	var place := Vector2(_buttons.size() % 2, _buttons.size() >> 1)
	button.position = Vector2(MARGIN, _text.get_rect().end.y + 6.0)
	button.position += place * Vector2(width + 6.0, BUTTON_HEIGHT + 6.0)
	button.custom_minimum_size = Vector2(width, BUTTON_HEIGHT)
	add_child(button)
	_buttons.append(button)
	return button


func _step_priority(button: Button, work: String, by: int) -> void:
	var priority: int = (_agent.facts.work[work] + by) % (MOST_PRIORITY + 1)
	_agent.facts.work[work] = priority
	button.text = "%s: %s" % [work.capitalize(), str(priority) if priority > 0 else "never"]


func _set_accepted(is_on: bool, facts: GoapFacts, kind: String) -> void:
	var others: Array = facts.accepts.filter(func(it: String) -> bool: return it != kind)
	facts.accepts = others + [kind] if is_on else others


func _describe() -> void:
	if _agent == null:
		return
	var facts := _agent.facts
	var carried: PackedStringArray = []
	for kind: String in facts.bag:
		if facts.bag[kind] > 0:
			carried.append("%d %s" % [facts.bag[kind], kind])
	var lines: PackedStringArray = [
		"Hunger %d    Fatigue %d    Skill %.2f" % [facts.hunger, facts.fatigue, facts.skill],
		"Carries " + (", ".join(carried) if carried else "nothing"),
		news,
	]
	lines.append_array(_plan_lines() if _agent.current_plan else _reasons())
	_text.text = "\n".join(lines)


func _plan_lines() -> PackedStringArray:
	var goal := _agent.current_goal
	var lines: PackedStringArray = [goal.name.capitalize() if goal else "On your order"]
	for step in _agent.current_plan.steps:
		lines.append("%s %s" % ["  >" if step == _agent.current_step else "     ", step])
	return lines


func _reasons() -> PackedStringArray:
	var lines: PackedStringArray = ["No plan:"]
	for goal in _agent.get_goals():
		if _agent.get_cause(goal) not in [&"met", &"invalid", &"unwanted"]:
			lines.append(_agent.explain(goal))
	return lines
