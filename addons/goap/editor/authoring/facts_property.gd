@tool
extends EditorProperty
## The inspector's field for initial facts: a row for each, with its name, type and value.

const FactRow := preload("fact_row.gd")
const FaultList := preload("fault_list.gd")
const Reviewer := preload("reviewer.gd")

var _reviewer: Reviewer
var _rows := VBoxContainer.new()
var _faults := FaultList.new()
var _add := Button.new()


func _init(reviewer: Reviewer) -> void:
	_reviewer = reviewer
	reviewer.reviewed.connect(_show_faults)
	_add.text = "Add Fact"
	_add.icon = EditorInterface.get_editor_theme().get_icon(&"Add", &"EditorIcons")
	_add.pressed.connect(_add_fact)
	var box := VBoxContainer.new()
	for part: Control in [_rows, _faults, _add]:
		box.add_child(part)
	add_child(box)
	set_bottom_editor(box)


func _update_property() -> void:
	var facts := _get_facts()
	while _rows.get_child_count() > facts.size():
		var last := _rows.get_child(-1)
		_rows.remove_child(last)
		last.queue_free()
	while _rows.get_child_count() < facts.size():
		var row := FactRow.new(get_edited_object())
		row.name_edited.connect(_rename.bind(row))
		row.value_edited.connect(_set_value.bind(row))
		row.refused.connect(_refuse)
		row.removed.connect(_remove.bind(row))
		_rows.add_child(row)
	var keys := facts.keys()
	for index: int in keys.size():
		_rows.get_child(index).show_fact(keys[index], facts[keys[index]], read_only)
	_add.disabled = read_only
	_show_faults()


## An untyped copy, since undo keeps the old one.
func _get_facts() -> Dictionary:
	var facts := {}
	facts.merge(get_edited_object().get(get_edited_property()))
	return facts


func _store(facts: Dictionary) -> void:
	emit_changed(get_edited_property(), facts)
	update_property()


func _add_fact() -> void:
	var facts := _get_facts()
	var key := "new_fact"
	var number := 1
	while key in facts:
		number += 1
		key = "new_fact_%d" % number
	facts[key] = false
	_store(facts)
	_rows.get_child(-1).edit_name()


func _rename(new_name: String, row: FactRow) -> void:
	var old := _get_facts()
	if new_name.is_empty() or new_name in old:
		var why := "A fact needs a name." if new_name == "" else '"%s" is taken.' % new_name
		update_property()
		_refuse(why)
		return
	var facts := {}
	for key: Variant in old:
		facts[new_name if is_same(key, row.key) else key] = old[key]
	_store(facts)


func _refuse(why: String) -> void:
	_faults.show_faults([{"message": why, "is_error": true}], false)


func _set_value(value: Variant, row: FactRow) -> void:
	var facts := _get_facts()
	facts[row.key] = value
	_store(facts)


func _remove(row: FactRow) -> void:
	var facts := _get_facts()
	facts.erase(row.key)
	_store(facts)


func _show_faults() -> void:
	var is_live := is_instance_valid(get_edited_object()) and is_instance_valid(_reviewer)
	if is_live and _reviewer.is_fresh():
		var faults := _reviewer.library.get_faults(get_edited_object(), get_edited_property())
		_faults.show_faults(faults, false)
