extends RefCounted
## The global settings that a test may change, as they were when this was made.

const ENGINE_PROPERTIES := ["time_scale", "physics_ticks_per_second", "max_physics_steps_per_frame"]

var _properties: Array[Array] = []
var _settings := {}


func _init(tree: SceneTree) -> void:
	_keep(tree, "paused")
	for property: String in ENGINE_PROPERTIES:
		_keep(Engine, property)
	if Engine.has_singleton("GoapServer"):
		var server := Engine.get_singleton("GoapServer")
		for property in ClassDB.class_get_property_list(server.get_class(), true):
			if property.type in [TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_STRING]:
				_keep(server, property.name)
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with("goap/"):
			_settings[setting.name] = ProjectSettings.get_setting(setting.name)


func restore() -> void:
	for setting: String in _settings:
		if ProjectSettings.get_setting(setting) != _settings[setting]:
			ProjectSettings.set_setting(setting, _settings[setting])
	for kept in _properties:
		var object: Object = kept[0]
		if object.get(kept[1]) != kept[2]:
			object.set(kept[1], kept[2])


func _keep(object: Object, property: String) -> void:
	_properties.append([object, property, object.get(property)])
