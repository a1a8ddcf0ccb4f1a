extends RefCounted
## Lists what the addon offers to a script, one member a line.
##
## Only the addon's own members are listed, in this file's own words, so that the version of Godot
## makes no difference. A default has a line of its own, so that an optional argument can be added.
## A property's getter and setter are left out: the property is what is promised.

## Other names that start with an underscore are private.
const HOOKS := ["_start", "_perform", "_stop", "_move", "_get_utility", "_sense"]
const SETTINGS := "goap/"
## Registered with Godot, but hidden from users.
const INTERNAL := ["GoapView", "GoapEditorPlugin", "GoapCallbacks"]


static func list() -> PackedStringArray:
	var lines := PackedStringArray()
	for type in ClassDB.get_class_list():
		if _is_public_class(type):
			lines.append_array(_list_native(type))
	for entry in _script_classes():
		lines.append_array(_list_script(entry["class"], entry.base, load(entry.path)))
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with(SETTINGS):
			var default = ProjectSettings.property_get_revert(setting.name)
			lines.append("setting %s: %s = %s" % [setting.name, _type(setting), _show(default)])
	var stats = GoapServer.get_stats()
	for key in stats:
		lines.append("GoapServer stat %s: %s" % [key, type_string(typeof(stats[key]))])
	lines.sort()
	return lines


static func _is_public_class(type):
	var is_ours = ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
	return is_ours and type.begins_with("Goap") and type not in INTERNAL


static func _script_classes():
	var classes = ProjectSettings.get_global_class_list()
	return classes.filter(func(entry): return entry.path.begins_with("res://addons/goap/"))


static func _list_native(type):
	var lines = ["%s extends %s" % [type, ClassDB.get_parent_class(type)]]
	var sample = ClassDB.instantiate(type) if ClassDB.is_parent_class(type, "Node") else null
	var properties = ClassDB.class_get_property_list(type, true)
	for property in properties.filter(_is_property):
		var is_writable = ClassDB.class_get_property_setter(type, property.name) != ""
		lines.append_array(_property(type, property, sample, is_writable))
	for constant in ClassDB.class_get_integer_constant_list(type, true):
		var value = ClassDB.class_get_integer_constant(type, constant)
		lines.append("%s const %s = %d" % [type, constant, value])
	var accessors = []
	for property in properties:
		accessors.append(ClassDB.class_get_property_getter(type, property.name))
		accessors.append(ClassDB.class_get_property_setter(type, property.name))
	var methods = ClassDB.class_get_method_list(type, true)
	var is_own = func(method): return StringName(method.name) not in accessors
	lines.append_array(_calls(type, "func", methods.filter(is_own)))
	lines.append_array(_calls(type, "signal", ClassDB.class_get_signal_list(type, true)))
	if sample != null:
		sample.free()
	return lines


## A script's lists include the members of the scripts that it extends. A scene names a script by
## its path and its uid.
static func _list_script(type, base, script):
	var uid = ResourceUID.id_to_text(ResourceLoader.get_resource_uid(script.resource_path))
	var lines = ["%s extends %s" % [type, base], "%s at %s, %s" % [type, script.resource_path, uid]]
	var sample = null if script.is_abstract() else script.new()
	for property in script.get_script_property_list().filter(_is_property):
		lines.append_array(_property(type, property, sample, true))
	var constants = script.get_script_constant_map()
	for constant in constants:
		if not constant.begins_with("_") and constants[constant] is not Script:
			lines.append("%s const %s = %s" % [type, constant, _show(constants[constant])])
	lines.append_array(_calls(type, "func", script.get_script_method_list()))
	lines.append_array(_calls(type, "signal", script.get_script_signal_list()))
	if sample != null:
		sample.free()
	return lines


static func _is_property(property):
	var heading = PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP | PROPERTY_USAGE_CATEGORY
	return not property.usage & heading and not property.name.begins_with("_")


static func _property(type, property, sample, is_writable):
	var start = "%s var %s" % [type, property.name]
	var lines = ["%s: %s" % [start, _type(property)]]
	if is_writable:
		lines.append(start + " can be set")
	if sample != null and property.usage & PROPERTY_USAGE_STORAGE:
		lines.append("%s is stored unless %s" % [start, _show(sample.get(property.name))])
	return lines


## A line for each number of arguments that it can be called with.
static func _calls(type, keyword, calls):
	var lines = []
	for found in calls:
		if found.name[0] in "_@" and found.name not in HOOKS:
			continue
		var arguments = found.args.map(func(it): return "%s: %s" % [it.name, _type(it)])
		var result = " -> " + _type(found["return"]) if keyword == "func" else ""
		var required = arguments.size() - found.default_args.size()
		var start = "%s %s %s" % [type, keyword, found.name]
		for count in range(required, arguments.size() + 1):
			lines.append("%s(%s)%s" % [start, ", ".join(arguments.slice(0, count)), result])
		for index in found.default_args.size():
			var default = _show(found.default_args[index])
			lines.append("%s assumes %s = %s" % [start, arguments[required + index], default])
	return lines


static func _type(info):
	if info.type == TYPE_NIL:
		return "Variant" if info.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	if info.type == TYPE_OBJECT and info["class_name"] != "":
		return info["class_name"]
	if info.type == TYPE_ARRAY and info.hint_string != "":
		return "Array[%s]" % info.hint_string.split(":")[-1]
	return type_string(info.type)


static func _show(value):
	return "null" if value is Object or value == null else JSON.stringify(value)
