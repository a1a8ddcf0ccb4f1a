@tool
extends VBoxContainer
## Shows a property's faults beneath its field, as plain text.

const _MOST_SHOWN := 4


func _init() -> void:
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	add_theme_constant_override(&"separation", 0)
	hide()


## Each fault has a [code]message[/code], [code]is_error[/code], and the [code]index[/code] of its
## line, which is shown if [param is_numbered].
func show_faults(faults: Array[Dictionary], is_numbered: bool) -> void:
	for label: Node in get_children():
		label.free()
	for fault: Dictionary in faults.slice(0, _MOST_SHOWN):
		var label := Label.new()
		label.text = ("%d: " % fault.index if is_numbered else "") + fault.message
		label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
		label.add_theme_color_override(&"font_color", get_color(fault))
		add_child(label)
	visible = not faults.is_empty()


## The editor's colour for an error or for a warning.
static func get_color(fault: Dictionary) -> Color:
	var color := &"error_color" if fault.is_error else &"warning_color"
	return EditorInterface.get_editor_theme().get_color(color, &"Editor")
