@tool
extends Node
## Has the library read the edited scene again shortly after each change, which renews its warnings.

## The library's answers are now those of the scene as it is.
signal reviewed

const ProjectIndex := preload("project_index.gd")

## How long edits must pause before a review, so that dragging and fast typing cost none.
const _PAUSE_MSEC := 200

## Answers from the last review.
var library := _GoapAuthoring.new()

var _index: ProjectIndex
var _edit_count := 0
## When the next review is due, or -1 for never.
var _due_msec := 0


func _init(plugin: EditorPlugin) -> void:
	_index = ProjectIndex.new(plugin)
	add_child(_index)
	_index.changed.connect(review_soon)
	plugin.scene_changed.connect(review_soon.unbind(1))


func _ready() -> void:
	EditorInterface.get_editor_undo_redo().history_changed.connect(review_soon)
	EditorInterface.get_editor_undo_redo().version_changed.connect(review_soon)
	for event: Signal in [get_tree().node_added, get_tree().node_removed, get_tree().node_renamed]:
		event.connect(_on_node_changed)


func _exit_tree() -> void:
	library.review(null, {})


func _process(_delta: float) -> void:
	if _edit_count != _GoapAuthoring.get_edit_count():
		_edit_count = _GoapAuthoring.get_edit_count()
		review_soon()
	if _due_msec >= 0 and Time.get_ticks_msec() >= _due_msec and _index.is_complete():
		_due_msec = -1
		var root := EditorInterface.get_edited_scene_root()
		library.review(
			root, _index.names.get_names_apart_from(root.scene_file_path if root else "")
		)
		reviewed.emit()


## Asks for a review.
func review_soon() -> void:
	_due_msec = Time.get_ticks_msec() + _PAUSE_MSEC


## Whether the last review still holds.
func is_fresh() -> bool:
	return _due_msec < 0 and _edit_count == _GoapAuthoring.get_edit_count()


## Nodes that tool scripts make and free as they draw have no owner, and do not count.
func _on_node_changed(node: Node) -> void:
	if node.owner != null and node.owner == EditorInterface.get_edited_scene_root():
		review_soon()
