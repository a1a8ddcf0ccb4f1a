@tool
extends "part.gd"
## Icons, script templates, help and project settings.

const TEMPLATES := {
	"GoapAction": "func _start(",
	"SpatialAction": "func _move(",
	"GoapGoal": "func _get_utility(",
	"GoapSensor": "func _sense(",
}


func run():
	await open_kitchen("extras")
	await _check_icons()
	await _check_templates()
	await _check_help()
	var listed = ProjectSettings.get_property_list().map(func(it): return it.name)
	for setting in ["worker_threads", "frame_budget_usec", "deterministic"]:
		await expect("goap/%s is a setting" % setting, func(): return "goap/" + setting in listed)
	await close()


func _get_native_classes():
	var is_public = func(it): return it.begins_with("Goap") and _is_exposed(it)
	return Array(ClassDB.get_class_list()).filter(is_public)


func _is_exposed(type):
	return not type in ["GoapEditorPlugin", "GoapCallbacks", "GoapView"]


func _get_script_classes():
	var classes = ProjectSettings.get_global_class_list()
	return classes.filter(func(it): return it.path.begins_with("res://addons/goap/"))


func _check_icons():
	var manifest = ConfigFile.new()
	manifest.load("res://addons/goap/goap.gdextension")
	var icons = {}
	for type in _get_native_classes():
		if ClassDB.is_parent_class(type, "Node"):
			icons[type] = "res://addons/goap/" + manifest.get_value("icons", type, "")
	for type in _get_script_classes():
		if not type.is_abstract:
			icons[type["class"]] = type.icon
	for type in icons:
		var settings = ConfigFile.new()
		settings.load(icons[type] + ".import")
		var follows = func(key): return settings.get_value("params", "editor/" + key, false)
		var keys = ["scale_with_editor_scale", "convert_colors_with_editor_theme"]
		await expect("%s has an icon that follows the editor" % type, keys.all.bind(follows))


func _check_templates():
	DirAccess.make_dir_recursive_absolute("res://script_templates/Node")
	FileAccess.open("res://script_templates/.gdignore", FileAccess.WRITE).close()
	FileAccess.open("res://script_templates/Node/my_own.gd", FileAccess.WRITE).close()
	var dock = base.find_children("*", "SceneTreeDock", true, false)[0]
	var dialog = dock.find_children("*", "ScriptCreateDialog", true, false)[0]
	var menus = dialog.find_children("*", "OptionButton", true, false)
	var items = func():
		return menus.map(func(it): return range(it.item_count).map(it.get_item_text))
	for type in TEMPLATES:
		var path = "res://made_%s.gd" % type.to_snake_case()
		dialog.config(type, path)
		dialog.popup_centered()
		await expect("%s has a template" % type, items, type + ": ")
		await expect("beside the project's own", items, "My Own")
		ProjectSettings.save()
		dialog.get_ok_button().pressed.emit()
		await expect(
			"which is the default",
			func(): return FileAccess.get_file_as_string(path),
			TEMPLATES[type]
		)
		await expect("and compiles", func(): return load(path).reload(), OK)
	var settings = FileAccess.get_file_as_string("res://project.godot")
	await expect("no setting is saved", func(): return "templates" in settings, false)


func _check_help():
	# An editor with no window does not gather the help of scripts by itself.
	for type in _get_script_classes():
		EditorInterface.get_script_editor().update_docs_from_script(load(type.path))
	var types = _get_native_classes() + _get_script_classes().map(func(it): return it["class"])
	for type in types:
		EditorInterface.get_script_editor().goto_help("class_name:" + type)
		await expect("%s has help" % type, _read_help, type + "\nInherits")
		var text = _read_help()
		var gaps = RegEx.create_from_string(
			r"no description|\[(member|method|param|/?code)|`|= \d+\s+(●|\w+ Desc)"
		)
		var found = gaps.search_all(text).map(
			func(it): return text.substr(it.get_start() - 60, 120)
		)
		await expect("on every member, with no stray markup", func(): return found, [])
	await shoot("help")
	EditorInterface.set_main_screen_editor("2D")


func _read_help():
	for page in EditorInterface.get_script_editor().find_children("*", "EditorHelp", true, false):
		if page.is_visible_in_tree():
			return page.find_children("*", "RichTextLabel", true, false)[0].get_parsed_text()
	return ""
