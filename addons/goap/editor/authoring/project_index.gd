@tool
extends Node
## Gathers the names of facts and groups from the text of the project's scenes and scripts.
##
## It loads nothing, reads only files that have changed, and spreads the work over frames.

## Names have come or gone.
signal changed

const _USEC_PER_FRAME := 6000
const _HOLDERS: Dictionary[String, String] = {
	"GoapAgent": "own", "GoapObject": "objects", "GoapWorld": "world"
}

var _quoted := RegEx.create_from_string(r"""["']([^"'\n]{1,80})["']""")
var _quoted_key := RegEx.create_from_string(r"""(?|(?:\[|[sS]et\()&?["'](\w+)|["'](\w+)["']\s*:)""")
var _variable_key := RegEx.create_from_string(r"(?i)(facts|world)[\w()]*(\[|\.set\()\s*\w")
var _member_write := RegEx.create_from_string(r"(*UCP)(\w+)\s*[-+*/]?=(?!=)")
var _fact_write := RegEx.create_from_string(r"(*UCP)\.(\w+)\s*[-+*/]?=(?!=)")
var _literal := RegEx.create_from_string(r"\{[^{}]*\}")
var _type := RegEx.create_from_string(r'^[^\n]* type="(\w+)"')
var _groups := RegEx.create_from_string(r"^[^\n]* groups=\[([^\]]*)\]")
var _declared := RegEx.create_from_string(r"(?s)\ninitial_facts = [^{]*\{(.*?)\n?\}\)?(\n|$)")
var _key := RegEx.create_from_string(r'(?m)^&?"([^"]+)":')
var _effects := RegEx.create_from_string(r"\neffects = PackedStringArray\(([^\n]*)")
var _written := RegEx.create_from_string(r'(*UCP)(?:^|, )"\s*([\w.]+)\s*[-+*=]')
var _fact_property := RegEx.create_from_string(r'\n(?!target_)\w+_fact = &?"([^"]+)"')
var _built_in_script := RegEx.create_from_string(r'(?s)\nscript/source = "((?:[^"\\]++|\\.)*+)"')

## For each file, when it was changed, and for each kind of name a set of them.
var _times: Dictionary[String, int] = {}
var _names: Dictionary[String, Dictionary] = {}
var _queue: Array[String] = []
var _has_listed := false


func _init(plugin: EditorPlugin) -> void:
	plugin.scene_saved.connect(_on_saved)
	plugin.resource_saved.connect(_on_resource_saved)


func _ready() -> void:
	var files := EditorInterface.get_resource_filesystem()
	files.filesystem_changed.connect(_list_files)
	if not files.is_scanning():
		_list_files()


func _process(_delta: float) -> void:
	var end := Time.get_ticks_usec() + _USEC_PER_FRAME
	while not _queue.is_empty() and Time.get_ticks_usec() < end:
		_read(_queue.pop_back())


## Whether every file has been read.
func is_complete() -> bool:
	return _has_listed and _queue.is_empty()


## For each kind of name, those of all files but one, which is being edited and so may differ.
func get_names_apart_from(edited: String) -> Dictionary:
	var sets := {}
	for setting: Dictionary in ProjectSettings.get_property_list():
		if setting.name.begins_with("global_group/"):
			_add(sets, "groups", [setting.name.trim_prefix("global_group/")])
	for path: String in _names:
		for kind: String in _names[path]:
			if path != edited or kind in ["scripted", "scripted_groups", "behaviors"]:
				sets.get_or_add(kind, {}).merge(_names[path][kind])
	for kind: String in sets:
		sets[kind] = PackedStringArray(sets[kind].keys())
	return sets


func _list_files() -> void:
	var addon: String = get_script().resource_path.get_base_dir().get_base_dir().get_base_dir()
	var listed := {}
	var folders := [EditorInterface.get_resource_filesystem().get_filesystem()]
	while not folders.is_empty():
		var folder: EditorFileSystemDirectory = folders.pop_back()
		if folder.get_path().trim_suffix("/") == addon:
			continue
		for index: int in folder.get_subdir_count():
			folders.append(folder.get_subdir(index))
		for index: int in folder.get_file_count():
			if folder.get_file(index).get_extension() in ["tscn", "gd", "cs"]:
				listed[folder.get_file_path(index)] = true
	for path: String in _times.keys():
		if path not in listed:
			_times.erase(path)
			_names.erase(path)
	_queue.assign(listed.keys())
	_has_listed = true
	changed.emit()


func _on_resource_saved(resource: Resource) -> void:
	_on_saved(resource.resource_path)


## A file's time counts whole seconds, and so may not show a second save.
func _on_saved(path: String) -> void:
	if _times.erase(path):
		_queue.append(path)
		changed.emit()


func _read(path: String) -> void:
	if not FileAccess.file_exists(path) or _times.get(path) == FileAccess.get_modified_time(path):
		return
	_times[path] = FileAccess.get_modified_time(path)
	var found := {}
	if path.get_extension() == "tscn":
		_read_scene(FileAccess.get_file_as_string(path), found)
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
	if text.contains("add_to_group") or text.contains("AddToGroup"):
		_add(found, "scripted_groups", _find(_quoted, text))
	if text.contains(".behaviors") or text.contains('"behaviors"'):
		_add(found, "behaviors", ["behaviors"])


func _read_scene(text: String, found: Dictionary) -> void:
	if text.contains('type="GDScript"'):
		for source: String in _find(_built_in_script, text):
			_read_script(source.c_unescape(), found)
	var marks: Array[String] = [" groups=[", "\ninitial_facts = ", "\neffects = ", "_fact = "]
	if not marks.any(func(mark: String) -> bool: return text.contains(mark)):
		return
	# An agent's own actions serve no other agent.
	var is_private := text.contains('type="GoapAgent"') and not text.contains('type="GoapObject"')
	for node: String in text.split("\n[node ").slice(1):
		_add(found, "groups", _find(_quoted, "".join(_find(_groups, node))))
		_add(found, "scripted", _find(_fact_property, node))
		var declared := _find(_key, "".join(_find(_declared, node)))
		var type := "".join(_find(_type, node))
		# A node with no type overrides one of an instance, which may be of any kind.
		for kind: String in (
			[_HOLDERS[type]] if type in _HOLDERS else _HOLDERS.values() + ["foreign"]
		):
			_add(found, kind, declared)
		for fact: String in _find(_written, "".join(_find(_effects, node))):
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
