@tool
extends HBoxContainer
## One initial fact: its name, a menu of types, and a field that suits its value.

## A new name has been entered.
signal name_edited(new_name: String)
## The value or its type has been changed.
signal value_edited(value: Variant)
## What has been typed is no value of the fact's type.
signal refused(why: String)
## Remove has been picked.
signal removed

## Each type's name in the menu, its icon and its first value.
const _TYPES: Dictionary[Variant.Type, Array] = {
	TYPE_BOOL: ["bool", &"bool", false],
	TYPE_INT: ["int", &"int", 0],
	TYPE_FLOAT: ["float", &"float", 0.0],
	TYPE_STRING: ["String", &"String", ""],
	TYPE_NODE_PATH: ["Node", &"NodePath", ^""],
	TYPE_VECTOR2: ["Vector2", &"Vector2", Vector2.ZERO],
	TYPE_VECTOR3: ["Vector3", &"Vector3", Vector3.ZERO],
	TYPE_DICTIONARY: ["Table", &"Dictionary", {}],
	TYPE_ARRAY: ["List", &"Array", []],
	TYPE_NIL: ["null", &"Nil", null],
}
const _HOW_TO_TYPE: Dictionary[Variant.Type, String] = {
	TYPE_DICTIONARY: 'Write a table like {"log": 2, "plank": 4}.',
	TYPE_ARRAY: 'Write a list like ["log", "plank"].',
}
## Their fields take more of the row than the name.
const _WIDE_TYPES: Array[Variant.Type] = [
	TYPE_NODE_PATH, TYPE_VECTOR2, TYPE_VECTOR3, TYPE_DICTIONARY, TYPE_ARRAY
]
const _REMOVE := TYPE_MAX

## The fact's key in the dictionary.
var key: Variant

var _holder: Node
var _value: Variant
var _name := LineEdit.new()
var _menu := MenuButton.new()
var _fields := HBoxContainer.new()


## Paths lead from [param holder].
func _init(holder: Node) -> void:
	_holder = holder
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_name.editing_toggled.connect(_on_name_toggled)
	_menu.tooltip_text = "Change the type, or remove the fact"
	_menu.focus_mode = FOCUS_ALL
	for type: Variant.Type in _TYPES:
		_menu.get_popup().add_icon_item(_get_icon(_TYPES[type][1]), _TYPES[type][0], type)
	_menu.get_popup().add_separator("", _REMOVE + 1)
	_menu.get_popup().add_icon_item(_get_icon(&"Remove"), "Remove", _REMOVE)
	_menu.get_popup().id_pressed.connect(_on_menu_picked)
	for part: Control in [_name, _menu, _fields]:
		part.size_flags_horizontal = SIZE_FILL if part == _menu else SIZE_EXPAND_FILL
		add_child(part)
	add_theme_constant_override(&"separation", 0)


## Shows a fact, and keeps the field that is being typed in if its type stays.
func show_fact(fact_key: Variant, value: Variant, is_read_only: bool) -> void:
	var is_new_type := typeof(value) != typeof(_value) or _fields.get_child_count() == 0
	var is_same_fact := is_same(key, fact_key) and is_same(value, _value)
	key = fact_key
	_value = value
	if _name.text != str(key) and not (is_same_fact and _name.is_editing()):
		_name.text = str(key)
	_name.tooltip_text = str(key)
	_name.size_flags_stretch_ratio = 0.7 if typeof(value) in _WIDE_TYPES else 1.7
	_name.editable = not is_read_only
	_menu.disabled = is_read_only
	_menu.icon = _get_icon(_TYPES.get(typeof(value), [null, type_string(typeof(value))])[1])
	if is_new_type:
		for field: Node in _fields.get_children():
			_fields.remove_child(field)
			field.queue_free()
		for field: Control in _make_fields():
			if field.get_class() != "Button":
				field.size_flags_horizontal = SIZE_EXPAND_FILL
			_fields.add_child(field)
	for field: Control in _fields.get_children():
		if not (is_same_fact and field is LineEdit and field.is_editing()):
			_fill(field, is_read_only)


## Starts typing over the name.
func edit_name() -> void:
	_name.edit()
	_name.select_all()


func _make_fields() -> Array[Control]:
	match typeof(_value):
		TYPE_BOOL:
			var box := CheckBox.new()
			box.toggled.connect(value_edited.emit)
			return [box]
		TYPE_STRING, TYPE_STRING_NAME:
			var line := LineEdit.new()
			line.text_changed.connect(value_edited.emit)
			return [line]
		TYPE_DICTIONARY, TYPE_ARRAY:
			var line := LineEdit.new()
			line.select_all_on_focus = true
			line.editing_toggled.connect(_on_collection_toggled.bind(line))
			return [line]
		TYPE_NODE_PATH:
			# Only a typed path can lead out of the scene.
			var line := LineEdit.new()
			line.placeholder_text = "Path"
			line.add_theme_constant_override(&"minimum_character_width", 1)
			line.editing_toggled.connect(_on_path_toggled.bind(line))
			var button := Button.new()
			button.icon = _get_icon(&"ListSelect")
			button.pressed.connect(
				func() -> void: EditorInterface.popup_node_selector(_on_node_picked)
			)
			return [line, button]
		TYPE_INT, TYPE_FLOAT, TYPE_VECTOR2, TYPE_VECTOR3:
			var fields: Array[Control] = []
			for axis: int in {TYPE_VECTOR2: 2, TYPE_VECTOR3: 3}.get(typeof(_value), 1):
				var number := LineEdit.new()
				number.add_theme_constant_override(&"minimum_character_width", 1)
				number.select_all_on_focus = true
				number.editing_toggled.connect(_on_number_toggled.bind(number))
				fields.append(number)
			return fields
	var label := Label.new()
	label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	return [label]


func _fill(field: Control, is_read_only: bool) -> void:
	var text := str(_value[field.get_index()] if _is_vector() else _value)
	if _is_vector():
		text = String.num(text.to_float(), 3).trim_suffix(".0")
	elif typeof(_value) in _HOW_TO_TYPE:
		text = _spell(_value)
	if field is CheckBox:
		field.set_pressed_no_signal(_value)
	elif field is Button:
		text = "Pick a node"
	elif field.text != text:
		field.text = "null" if _value == null else text
	field.tooltip_text = text
	if field is LineEdit:
		field.editable = not is_read_only
	elif field is Button:
		field.disabled = is_read_only


## What [method @GlobalScope.str_to_var] reads, on one line.
func _spell(value: Variant) -> String:
	if value is Array:
		return "[%s]" % ", ".join(value.map(_spell))
	if value is Dictionary:
		var entry := func(it: Variant) -> String: return "%s: %s" % [_spell(it), _spell(value[it])]
		return "{%s}" % ", ".join(value.keys().map(entry))
	return var_to_str(value).replace("\n", "\\n")


func _is_vector() -> bool:
	return _value is Vector2 or _value is Vector3


func _on_name_toggled(is_editing: bool) -> void:
	if not is_editing and is_inside_tree() and _name.text != str(key):
		if _name.text.strip_edges() == str(key):
			_name.text = str(key)
		else:
			name_edited.emit(_name.text.strip_edges())


## A fraction makes a float of an int. Text that is no number changes nothing.
func _on_number_toggled(is_editing: bool, field: LineEdit) -> void:
	if is_editing or not field.is_inside_tree():
		return
	var text := field.text.strip_edges()
	_fill(field, false)
	if text == field.text or not text.is_valid_float() or not is_finite(text.to_float()):
		return
	var value: Variant = _value
	if _is_vector():
		value[field.get_index()] = text.to_float()
	elif _value is int and text.is_valid_int() and text.length() < 19:
		value = text.to_int()
	else:
		value = text.to_float()
	value_edited.emit(value)


## Text that cannot be read stays in the field, to be mended.
func _on_collection_toggled(is_editing: bool, field: LineEdit) -> void:
	if is_editing or not field.is_inside_tree() or field.text == _spell(_value):
		return
	var value: Variant = str_to_var(field.text)
	if typeof(value) == typeof(_value):
		value_edited.emit(value)
	else:
		refused.emit('"%s" was not changed. %s' % [key, _HOW_TO_TYPE[typeof(_value)]])


func _on_path_toggled(is_editing: bool, field: LineEdit) -> void:
	if not is_editing and field.is_inside_tree() and field.text != str(_value):
		value_edited.emit(NodePath(field.text.strip_edges()))


func _on_node_picked(path: NodePath) -> void:
	var node := EditorInterface.get_edited_scene_root().get_node_or_null(path)
	if not path.is_empty() and node != null:
		value_edited.emit(_holder.get_path_to(node))


func _on_menu_picked(id: int) -> void:
	if id == _REMOVE:
		removed.emit()
	elif id != typeof(_value):
		var is_plain := id in range(TYPE_BOOL, TYPE_STRING + 1)
		var converts := is_plain and typeof(_value) in range(TYPE_BOOL, TYPE_STRING + 1)
		# The constant's own table and list are read-only, and no scene may share them.
		var first: Variant = _TYPES[id][2].duplicate() if id in _HOW_TO_TYPE else _TYPES[id][2]
		value_edited.emit(type_convert(_value, id) if converts else first)


func _get_icon(icon: StringName) -> Texture2D:
	return EditorInterface.get_editor_theme().get_icon(icon, &"EditorIcons")
