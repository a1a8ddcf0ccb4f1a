@tool
extends Node
## Sets up the addon's parts of the editor. The library's own plugin adds it as a child.

const Authoring := preload("authoring/authoring.gd")
const DebuggerPlugin := preload("debugger/debugger_plugin.gd")
const ManualLinks := preload("manual_links.gd")

## Set before this node enters the tree.
var plugin: EditorPlugin

var _debugger: DebuggerPlugin


func _enter_tree() -> void:
	add_child(Authoring.new(plugin))
	add_child(ManualLinks.new(plugin))
	_debugger = DebuggerPlugin.new()
	plugin.add_debugger_plugin(_debugger)


func _exit_tree() -> void:
	plugin.remove_debugger_plugin(_debugger)
	_debugger = null
