@tool
extends RefCounted
## The names of facts and groups in the project's scenes and scripts. It instances nothing, and
## needs no editor.

const Spatial := preload("../../spatial_action.gd")

const _EXTENSIONS: Array[String] = ["tscn", "scn", "gd", "cs"]
const _HOLDERS: Dictionary[String, String] = {
	"GoapAgent": "own", "GoapObject": "objects", "GoapWorld": "world"
}
## A text scene with none of these has nothing to give, and is not worth loading.
const _MARKS: Array[String] = [
	" groups=[", "\ninitial_facts = ", "\neffects = ", "_fact = ", 'type="GDScript"'
]

var _quoted := RegEx.create_from_string(r"""["']([^"'\n]{1,80})["']""")
var _quoted_key := RegEx.create_from_string(r"""(?|(?:\[|[sS]et\()&?["'](\w+)|["'](\w+)["']\s*:)""")
var _entry_key := RegEx.create_from_string(r"""["'](\w+)["']\s*:""")
var _variable_key := RegEx.create_from_string(r"(?i)(facts|world)[\w()]*(\[|\.set\()\s*\w")
var _member_write := RegEx.create_from_string(r"(*UCP)(\w+)\s*[-+*/]?=(?!=)")
var _fact_write := RegEx.create_from_string(r"(*UCP)\.(\w+)\s*[-+*/]?=(?!=)")
var _literal := RegEx.create_from_string(r"\{[^{}]*\}")
var _written := RegEx.create_from_string(r"(*UCP)^\s*([\w.]+)\s*[-+*=]")

## For each file, when it was changed, and for each kind of name a set of them.
var _times: Dictionary[String, int] = {}
var _names: Dictionary[String, Dictionary] = {}


## The addon's own folder, with a slash at its end.
static func get_addon() -> String:
	return (Spatial as Script).resource_path.get_base_dir() + "/"


## The scenes and scripts beneath a folder. Of the addon's, only the demos count.
static func list_files(folder := "res://") -> PackedStringArray:
	var files := PackedStringArray()
	if not DirAccess.dir_exists_absolute(folder) or FileAccess.file_exists(folder + ".gdignore"):
		return files
	if folder == get_addon():
		return list_files(folder + "demos/")
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() in _EXTENSIONS:
			files.append(folder + file)
	for inner in DirAccess.get_directories_at(folder):
		if not inner.begins_with("."):
			files.append_array(list_files(folder + inner + "/"))
	return files


## Whether two files are of one game. The addon's demos and the project around them are not.
static func are_related(path: String, other: String) -> bool:
	return path.begins_with(get_addon()) == other.begins_with(get_addon())


## For each kind of name, those of all files but one, which is being edited and so may differ.
func get_names_apart_from(edited: String) -> Dictionary:
	var sets := {}
	for setting: Dictionary in ProjectSettings.get_property_list():
		if setting.name.begins_with("global_group/"):
			_add(sets, "groups", [setting.name.trim_prefix("global_group/")])
	for path: String in _names.keys().filter(are_related.bind(edited)):
		for kind: String in _names[path]:
			if path != edited or kind in ["scripted", "scripted_groups", "behaviors"]:
				sets.get_or_add(kind, {}).merge(_names[path][kind])
	for kind: String in sets:
		sets[kind] = PackedStringArray(sets[kind].keys())
	return sets


## Forgets all files but these.
func keep_only(listed: PackedStringArray) -> void:
	var is_listed := {}
	for path in listed:
		is_listed[path] = true
	for path: String in _times.keys():
		if path not in is_listed:
			_times.erase(path)
			_names.erase(path)


## Makes [method read] read a file again, and returns whether it has been read before.
func doubt(path: String) -> bool:
	return _times.erase(path)


## Reads a file, unless it has not changed.
func read(path: String) -> void:
	if not FileAccess.file_exists(path) or _times.get(path) == FileAccess.get_modified_time(path):
		return
	_times[path] = FileAccess.get_modified_time(path)
	var found := {}
	if path.get_extension() in ["tscn", "scn"]:
		_read_scene(path, found)
	else:
		_read_script(FileAccess.get_file_as_string(path), found)
	_names[path] = found


## It errs towards too many names, which costs a warning and never raises a false one.
func _read_script(text: String, found: Dictionary) -> void:
	if text.containsn("facts") or text.contains("Goap") or text.contains(".world"):
		_add(found, "scripted", _find(_fact_write, text))
		var has_variable_keys := _variable_key.search(text) != null
		_add(found, "scripted", _find(_quoted if has_variable_keys else _quoted_key, text))
		for dictionary: RegExMatch in _literal.search_all(text):
			_add(found, "scripted", _find(_member_write, dictionary.get_string()))
	else:
		# It may hold data that another script writes as facts.
		_add(found, "scripted", _find(_entry_key, text))
	if text.contains("add_to_group") or text.contains("AddToGroup"):
		_add(found, "scripted_groups", _find(_quoted, text))
	if text.contains(".behaviors") or text.contains('"behaviors"'):
		_add(found, "behaviors", ["behaviors"])


func _read_scene(path: String, found: Dictionary) -> void:
	var state := _load_state(path)
	if state == null:
		return
	var types := range(state.get_node_count()).map(state.get_node_type)
	# An agent's own actions serve no other agent.
	var is_private := &"GoapAgent" in types and &"GoapObject" not in types
	for node: int in types.size():
		_add(found, "groups", state.get_node_groups(node))
		for index: int in state.get_node_property_count(node):
			var property := String(state.get_node_property_name(node, index))
			var value: Variant = state.get_node_property_value(node, index)
			if property == "initial_facts" and value is Dictionary:
				_read_declared(value, state.get_node_type(node), found)
			elif property == "effects" and value is PackedStringArray:
				_read_effects(value, is_private, found)
			elif property.ends_with("_fact") and not property.begins_with("target_"):
				_add(found, "scripted", [str(value)])
			elif value is GDScript and value.is_built_in():
				_read_script(value.source_code, found)


## Gives null for a scene that has no names, or that could not be loaded without errors.
func _load_state(path: String) -> SceneState:
	if path.get_extension() == "tscn":
		var text := FileAccess.get_file_as_string(path)
		if not _MARKS.any(func(mark: String) -> bool: return text.contains(mark)):
			return null
	if not has_dependencies(path):
		return null
	var scene := ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE) as PackedScene
	return scene.get_state() if scene else null


## Whether all the files that a scene needs exist.
static func has_dependencies(path: String, seen := {}) -> bool:
	for dependency: String in ResourceLoader.get_dependencies(path):
		# It is a path, or else a UID, a type and the path to fall back on.
		var parts := dependency.split("::")
		var file := parts[2] if parts.size() > 2 else parts[0]
		if ResourceUID.has_id(ResourceUID.text_to_id(parts[0])):
			file = ResourceUID.uid_to_path(parts[0])
		if file not in seen:
			seen[file] = true
			if not ResourceLoader.exists(file) or not has_dependencies(file, seen):
				return false
	return true


func _read_declared(facts: Dictionary, type: String, found: Dictionary) -> void:
	# A node with no type overrides one of an instance, which may be of any kind.
	for kind: String in [_HOLDERS[type]] if type in _HOLDERS else _HOLDERS.values() + ["foreign"]:
		_add(found, kind, PackedStringArray(facts.keys()))


func _read_effects(effects: PackedStringArray, is_private: bool, found: Dictionary) -> void:
	for effect: String in effects:
		for fact: String in _find(_written, effect):
			var parts := fact.trim_prefix("actor.").split(".")
			var kind := "own" if parts.size() == 1 else "objects"
			_add(found, "world" if fact.begins_with("world.") else kind, parts.slice(-1))
			if not is_private or parts.size() > 1:
				_add(found, "foreign", parts.slice(-1))


func _find(pattern: RegEx, text: String) -> PackedStringArray:
	var texts := PackedStringArray()
	for hit: RegExMatch in pattern.search_all(text):
		texts.append(hit.get_string(1))
	return texts


func _add(found: Dictionary, kind: String, names: PackedStringArray) -> void:
	for text: String in names:
		found.get_or_add(kind, {})[text] = true
