@tool
extends "part.gd"
## Typing in the inspector: completion, faults in place, undo, and the rows of initial facts.

const COOK := "Ann/Agent/Cook"


func run():
	await open_kitchen("typed")
	await select(COOK)
	await expect("showing a node edits nothing", get_history().has_undo, false)
	await _complete_a_group()
	await _complete_a_condition()
	await _mark_a_fault()
	await _edit_facts()
	await _type_values()
	await close()


func field(property):
	for editor in EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false):
		if editor.get_edited_property() == property:
			return editor
	return null


func suggested(property):
	var list = Cast.view(field(property), "suggestions")
	return func(): return range(list.item_count).map(list.get_item_text) if list.visible else []


func enter(property):
	var box = Cast.view(field(property), "expression_edit")
	box.grab_focus()
	await press(KEY_END, 0, true)
	return box


func _complete_a_group():
	EditorInterface.get_inspector().propagate_call("unfold")
	await get_tree().process_frame
	await enter("target_group")
	await expect("groups are suggested at once", suggested("target_group"), '"stoves"')
	await type("sto")
	await expect("typing narrows them", suggested("target_group"), ["stoves"])
	await press(KEY_ENTER)
	await expect("Enter takes one", func(): return at(COOK).target_group, "stoves")
	await settle()


func _complete_a_condition():
	await enter("requires")
	await press(KEY_ENTER)
	await type("fl")
	await expect("facts come before functions", suggested("requires"), ["flame", "flint", "floor("])
	await shoot("completion", EditorInterface.get_inspector())
	await press(KEY_DOWN)
	await press(KEY_TAB)
	await type(" and target.is_c")
	await expect("a target has objects' facts", suggested("requires"), ["is_clean"])
	await press(KEY_ENTER)
	var typed = PackedStringArray(["flame", "flint and target.is_clean"])
	await expect("each line is a condition", func(): return at(COOK).requires, typed)
	var box = await enter("requires")
	while at(COOK).requires.size() > 1 and get_history().undo():
		pass
	await expect("undo restores the field", func(): return box.text.split("\n").size(), 1)
	while get_history().redo():
		pass
	await expect("and redo the edit", func(): return box.text, "\n".join(typed))


func _mark_a_fault():
	await enter("effects")
	await press(KEY_ENTER)
	await press(KEY_ENTER)
	await type("hunger -= [b]")
	await expect("an error shows by its line", Cast.words.bind(field("effects")), "2: ")
	await enter("cost")
	await type("1 + hungr ")
	await expect("blank lines go", Cast.words.bind(field("effects")), "1: ")
	await expect("a slip shows", Cast.words.bind(field("cost")), 'Did you mean "hunger"?')
	await shoot("faults")


func _edit_facts():
	await select("Ann/Agent")
	var facts = func(): return at("Ann/Agent").initial_facts
	var before = facts.call().duplicate()
	Cast.button(field("initial_facts"), "Add Fact").pressed.emit()
	await type("home")
	await press(KEY_ENTER)
	await expect("a fact is added and named", func(): return facts.call().get("home"), false)
	var rows = field("initial_facts").find_children("*", "MenuButton", true, false)
	rows[-1].get_popup().id_pressed.emit(TYPE_NODE_PATH)
	rows[-1].get_parent()._on_node_picked(^"Stove")
	await expect("it can hold a node", func(): return at("Ann/Agent").facts.home, at("Stove"))
	var boxes = rows[2].get_parent().find_children("*", "LineEdit", true, false)
	boxes = boxes.filter(func(box): return box.get_window() == base.get_window())
	boxes[1].edit()
	boxes[1].select_all()
	await type("2.5")
	await press(KEY_ENTER)
	await expect("a number is typed", func(): return facts.call().hunger, 2.5)
	boxes[0].edit()
	boxes[0].select_all()
	await type("fed")
	await press(KEY_ENTER)
	await expect("a name is not given twice", Cast.words.bind(field("initial_facts")), "is taken")
	await shoot("facts", EditorInterface.get_inspector())
	rows[0].get_popup().id_pressed.emit(TYPE_MAX)
	await expect(
		"a fact is removed", func(): return facts.call().keys(), ["flint", "hunger", "home"]
	)
	while facts.call() != before and get_history().undo():
		pass
	await expect("undo brings all back", facts, before)
	edit("Stove/Object", "initial_facts", {})
	await expect(
		"an object's fact is gone", func(): return at("Stove/Object").facts.to_dictionary(), {}
	)


func _type_values():
	await select("Stove/Object")
	var stock = func(): return at("Stove/Object").initial_facts.get("stock")
	Cast.button(field("initial_facts"), "Add Fact").pressed.emit()
	await type("stock")
	await press(KEY_ENTER)
	await _type_value(TYPE_DICTIONARY, '{"log": 2, "ash": 0.5}')
	await expect("a table is typed", stock, {"log": 2, "ash": 0.5})
	await expect("and is a fact", func(): return at("Stove/Object").facts.stock.log, 2)
	await settle()
	await _type_value(TYPE_DICTIONARY, "{log 3")
	await expect("a slip is refused", Cast.words.bind(field("initial_facts")), "Write a table")
	await expect("and changes nothing", stock, {"log": 2, "ash": 0.5})
	var box = await _type_value(TYPE_ARRAY, '[ "log","a\\nb" ]')
	await expect("a list is typed", stock, ["log", "a\nb"])
	await expect("and shown on one line", func(): return box.text, '["log", "a\\nb"]')
	await _type_value(TYPE_NODE_PATH, "../../..")
	await expect("a typed path may leave the scene", stock, ^"../../..")


func _type_value(kind, text):
	var row = Cast.view(field("initial_facts"), "fact_row")
	row.get_child(1).get_popup().id_pressed.emit(kind)
	await get_tree().process_frame
	var box = row.get_child(2).get_child(0)
	box.edit()
	box.select_all()
	await type(text)
	await press(KEY_ENTER)
	return box
