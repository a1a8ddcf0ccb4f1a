@tool
extends "part.gd"
## Renaming a fact, a group or a node takes its uses along.

const AGENT := "Ann/Agent"

var _dialog


func run():
	_dialog = Cast.view(get_tree().root, "rename_dialog")
	await open_kitchen("renamed")
	await _rename_a_fact()
	await _rename_a_group()
	await _rename_a_node()
	await close()


func _accept():
	await expect("renaming is offered", func(): return _dialog.visible)
	_dialog.get_ok_button().pressed.emit()
	await settle()


func _rename_a_fact():
	var tricky = "flint + actor.flint + world.flint + target.flint + flinty if kind != 'flint' else 1"
	edit(AGENT + "/Spark", "cost", tricky)
	var source = "extends Node\nfunc f(it):\n\treturn it.facts.flint\n"
	FileAccess.open("res://reader.gd", FileAccess.WRITE).store_string(source)
	await select(AGENT)
	var rows = Cast.view(base, "facts_property")._rows
	rows.get_child(1).name_edited.emit("lighter")
	await expect("a script is named", Cast.words.bind(_dialog), "reader.gd")
	await shoot("rename")
	await _accept()
	DirAccess.remove_absolute("res://reader.gd")
	var texts = func(): return [at(AGENT + "/Spark").requires[0], at(AGENT + "/Spark").cost]
	var renamed = tricky.replace("flint + actor.flint", "lighter + actor.lighter")
	await expect("only the agent's own fact is renamed", texts, ["lighter", renamed])
	get_history().undo()
	await expect("one undo takes all that back", texts, ["flint", tricky])
	get_history().undo()
	get_history().undo()
	await settle()
	await expect("and nothing more is offered", func(): return _dialog.visible, false)

	edit("Stove/Object", "initial_facts", {"is_clean": true, "fed": false})
	edit(AGENT + "/Cook", "requires", ["target.fed", "fed"])
	edit(AGENT + "/Cook", "effects", ["target.fed = true"])
	await settle()
	edit("Stove/Object", "initial_facts", {"is_clean": true, "fuelled": false})
	await wait(func(): return _dialog.visible)
	_dialog._list.get_root().get_child(1).set_checked(0, false)
	await _accept()
	var cook = func(): return Array(at(AGENT + "/Cook").requires + at(AGENT + "/Cook").effects)
	var wanted = ["target.fuelled", "fed", "target.fed = true"]
	await expect("an object's fact is renamed where it is ticked", cook, wanted)


func _rename_a_group():
	edit(AGENT + "/Cook", "target_group", "stoves")
	edit(AGENT + "/Dinner", "utility", "count('stoves') + stoves")
	await settle()
	var history = EditorInterface.get_editor_undo_redo()
	history.create_action("Rename Group", UndoRedo.MERGE_DISABLE, at("."))
	history.add_do_method(at("Stove"), "remove_from_group", "stoves")
	history.add_do_method(at("Stove"), "add_to_group", "ovens", true)
	history.commit_action()
	await _accept()
	var texts = func(): return [at(AGENT + "/Cook").target_group, at(AGENT + "/Dinner").utility]
	await expect("a group's uses are renamed", texts, ["ovens", "count('ovens') + stoves"])


func _rename_a_node():
	edit(AGENT, "initial_facts", at(AGENT).initial_facts.merged({"home": ^"../../Stove"}))
	await select("Stove")
	var dock = base.find_children("*", "SceneTreeDock", true, false)[0]
	var editors = dock.find_children("*", "SceneTreeEditor", true, false)
	var editor = editors.filter(func(it): return it.get_window() == base.get_window())[0]
	var tree = editor.find_children("*", "Tree", true, false)[0]
	tree.edit_selected(true)
	var field = tree.find_children("*", "LineEdit", true, false)[0]
	field.text = "Oven"
	field.text_submitted.emit("Oven")
	var home = func(): return str(at(AGENT).initial_facts.home)
	await expect("a fact follows its node", home, "../../Oven")
	get_history().undo()
	await expect("and back", home, "../../Stove")
