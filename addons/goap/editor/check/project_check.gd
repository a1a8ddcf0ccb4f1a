@tool
extends RefCounted
## Finds the faults in all of a project's scenes: those that the scene tree would show, and actions
## that nothing needs. It needs no editor, and puts no scene in the tree.

const ProjectNames := preload("../authoring/project_names.gd")
const Text := preload("../authoring/expression_text.gd")
const Usage := preload("usage.gd")

## A text scene with none of these has nothing of the addon's, and is not worth loading.
const _MARKS: Array[String] = [
	'type="Goap', "\ninitial_facts = ", "\nconditions = ", "\nrequires = ", "\neffects = "
]

## How many scenes were checked.
var scene_count := 0
## Each has the path of a [code]scene[/code], that of a [code]node[/code] in it, and a
## [code]message[/code].
var findings: Array[Dictionary] = []


## Reads the whole project, and reports on the scenes whose paths start with any of [param folders].
func _init(folders: Array = ["res://"]) -> void:
	var names := ProjectNames.new()
	var usage := Usage.new()
	var files := Array(ProjectNames.list_files()).filter(ProjectNames.are_related.bind(folders[0]))
	for path: String in files:
		names.read(path)
	var is_wanted := func(path: String) -> bool:
		return folders.any(func(folder: String) -> bool: return path.begins_with(folder))
	for path: String in files:
		if path.get_extension() not in ["tscn", "scn"]:
			usage.read_script(FileAccess.get_file_as_string(path))
		elif _may_matter(path):
			scene_count += int(is_wanted.call(path))
			_check_scene(path, names, usage)
	for action in usage.find_unneeded():
		_note(action.scene, action.node, action.message)
	findings = findings.filter(func(it: Dictionary) -> bool: return is_wanted.call(it.scene))
	findings.sort_custom(
		func(a: Dictionary, b: Dictionary) -> bool: return [a.scene, a.node] < [b.scene, b.node]
	)


## A sentence on the outcome.
func summarize() -> String:
	var scenes := "1 scene" if scene_count == 1 else "%d scenes" % scene_count
	var faults: String = {0: "no faults", 1: "1 fault"}.get(findings.size(), "%d faults")
	return "Found %s in %s." % [faults.replace("%d", str(findings.size())), scenes]


func _may_matter(path: String) -> bool:
	if path.get_extension() == "scn":
		return true
	var text := FileAccess.get_file_as_string(path)
	return _MARKS.any(func(mark: String) -> bool: return mark in text)


func _check_scene(path: String, names: ProjectNames, usage: Usage) -> void:
	var scene: PackedScene = null
	if ProjectNames.has_dependencies(path):
		scene = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE) as PackedScene
	var root := scene.instantiate() if scene and scene.can_instantiate() else null
	if root == null:
		_note(
			path, ".", "This scene cannot be loaded. It is damaged, or lacks a file that it uses."
		)
		return
	for fault in _GoapAuthoring.find_faults(root, names.get_names_apart_from(path)):
		if Text.is_editable(fault.node, root):
			_note(path, root.get_path_to(fault.node), fault.sentence)
	usage.read_scene(path, root)
	root.free()


func _note(scene: String, node: String, message: String) -> void:
	findings.append({"scene": scene, "node": node, "message": message})
