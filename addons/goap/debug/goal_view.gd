@tool
extends VBoxContainer
## Shows one goal: a sentence on how it stands, over its plan or else its why-not tree.

const Caption := preload("caption.gd")
const PlanGraph := preload("plan_graph.gd")
const WhyNotTree := preload("why_not_tree.gd")

var _caption := Caption.new()
var _graph := PlanGraph.new()
var _tree := WhyNotTree.new()


func _init() -> void:
	name = "Plan"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	size_flags_horizontal = SIZE_EXPAND_FILL
	resized.connect(func() -> void: _caption.limit_height(size.y / 3.0))
	_graph.hide()
	for part: Control in [_caption, _graph, _tree]:
		add_child(part)


## [param plan] is as the plan graph takes it, and is shown if it has steps. Otherwise
## [param causes] are, as the why-not tree takes them.
func show_goal(caption: String, plan: Dictionary, causes: Array) -> void:
	_caption.say(caption)
	_graph.visible = not plan.get("steps", []).is_empty()
	_tree.visible = not _graph.visible
	_graph.show_plan(plan if _graph.visible else {})
	_tree.show_causes(causes if _tree.visible else [])
