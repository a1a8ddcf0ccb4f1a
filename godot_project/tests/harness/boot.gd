extends Node
## The main scene of the exported tests. An export takes no script on its command line, so this
## makes the one of `--main=PATH` the main loop, or starts the scene that `GOAP_SCENE` names.

const ScriptFinder := preload("script_finder.gd")


func _ready() -> void:
	_hand_over.call_deferred()


func _hand_over() -> void:
	var tree := get_tree()
	if OS.has_environment("GOAP_SCENE"):
		tree.change_scene_to_file(OS.get_environment("GOAP_SCENE"))
		return
	tree.root.remove_child(self)
	queue_free()
	tree.set_script(load(ScriptFinder.option("main", "")))
	tree.call(&"_initialize")
