@tool
extends VBoxContainer
## Shows one goal: a sentence on how it stands, over its plan or else its why-not tree.

const Palette := preload("palette.gd")
const PlanGraph := preload("plan_graph.gd")
const WhyNotTree := preload("why_not_tree.gd")

var _caption := Label.new()
var _graph := PlanGraph.new()
var _tree := WhyNotTree.new()


func _init() -> void:
	name = "Plan"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	size_flags_horizontal = SIZE_EXPAND_FILL
	_caption.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_caption.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_caption.mouse_filter = MOUSE_FILTER_PASS
	_caption.max_lines_visible = 3
	_caption.resized.connect(_fit_caption)
	_graph.hide()
	for part: Control in [_caption, _graph, _tree]:
		add_child(part)


## [param plan] is as the plan graph takes it, and is shown if it has steps. Otherwise
## [param causes] are, as the why-not tree takes them.
func show_goal(caption: String, plan: Dictionary, causes: Array) -> void:
	_caption.text = caption
	_caption.visible = caption != ""
	_caption.tooltip_text = Palette.tip(caption)
	_fit_caption()
	_graph.visible = not plan.get("steps", []).is_empty()
	_tree.visible = not _graph.visible
	_graph.show_plan(plan if _graph.visible else {})
	_tree.show_causes(causes if _tree.visible else [])


## A label that both wraps and trims asks for no height.
func _fit_caption() -> void:
	var lines := clampi(_caption.get_line_count(), 1, _caption.max_lines_visible)
	var line := _caption.get_line_height() + _caption.get_theme_constant(&"line_spacing")
	var margins := _caption.get_theme_stylebox(&"normal").get_minimum_size().y
	_caption.custom_minimum_size.y = lines * line + margins
