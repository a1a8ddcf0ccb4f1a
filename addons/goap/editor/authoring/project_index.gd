@tool
extends Node
## Keeps the project's names up to date as files change, and spreads the work over frames.

## Names have come or gone.
signal changed

const ProjectNames := preload("project_names.gd")

const _USEC_PER_FRAME := 6000

var names := ProjectNames.new()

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
	# A scene cannot be loaded before what it uses has been imported.
	if EditorInterface.get_resource_filesystem().is_scanning():
		return
	var end := Time.get_ticks_usec() + _USEC_PER_FRAME
	while not _queue.is_empty() and Time.get_ticks_usec() < end:
		names.read(_queue.pop_back())


## Whether every file has been read.
func is_complete() -> bool:
	return _has_listed and _queue.is_empty()


func _list_files() -> void:
	var listed := ProjectNames.list_files()
	names.keep_only(listed)
	_queue.assign(listed)
	_has_listed = true
	changed.emit()


func _on_resource_saved(resource: Resource) -> void:
	_on_saved(resource.resource_path)


## A file's time counts whole seconds, and so may not show a second save.
func _on_saved(path: String) -> void:
	if names.doubt(path):
		_queue.append(path)
		changed.emit()
