@tool
extends "column_table.gd"
## Shows facts by their holder, highlights those that have changed, and lets them be edited.

## A value has been typed in. The table shows it only once it is given the new facts.
signal fact_edited(owner_id: String, fact: String, text: String)

## Whether a click on a value edits it.
var is_editable := true:
	set(value):
		if value != is_editable:
			is_editable = value
			_refresh()

var _sets: Array = []
var _earlier: Dictionary[String, Dictionary] = {}
var _rows_by_key: Dictionary[String, TreeItem] = {}


func _init() -> void:
	super(2)
	select_mode = SELECT_SINGLE
	item_edited.connect(_on_item_edited)


## Each set is a Dictionary: [code]owner[/code] (an id), [code]title[/code] and [code]facts[/code],
## an Array of Dictionaries with the texts [code]name[/code] and [code]value[/code]. A fact is
## highlighted if its set is in [param earlier], and there it differs or is missing.
func show_facts(sets: Array, earlier: Array = []) -> void:
	_sets = sets
	_earlier.clear()
	for fact_set: Dictionary in earlier:
		var values := {}
		for fact: Dictionary in fact_set.facts:
			values[fact.name] = fact.value
		_earlier[fact_set.owner] = values
	_refresh()


## Each fact keeps its row, so that an edit under way lands on the fact that was clicked.
func _refresh() -> void:
	var unused := _rows_by_key
	_rows_by_key = {}
	var last_heading: TreeItem = null
	for fact_set: Dictionary in _sets:
		if fact_set.facts.is_empty():
			continue
		var heading := _take_row(unused, fact_set.owner, get_root(), last_heading)
		last_heading = heading
		_write(heading, 0, fact_set.title, Palette.Tone.ACCENT)
		heading.set_expand_right(0, true)
		var row: TreeItem = null
		for fact: Dictionary in fact_set.facts:
			row = _take_row(unused, "%s/%s" % [fact_set.owner, fact.name], heading, row)
			_fill(row, fact_set.owner, fact)
	for key: String in unused:
		if is_instance_valid(unused[key]):
			unused[key].free()
	_fit_columns()


func _take_row(unused: Dictionary, key: String, parent: TreeItem, after: TreeItem) -> TreeItem:
	var row: TreeItem = unused.get(key)
	unused.erase(key)
	if row == null:
		row = create_item(parent, 0 if after == null else after.get_index() + 1)
		row.set_selectable(0, false)
	_rows_by_key[key] = row
	return row


func _fill(row: TreeItem, owner_id: String, fact: Dictionary) -> void:
	var before: Variant = _earlier[owner_id].get(fact.name) if owner_id in _earlier else fact.value
	var has_changed: bool = before != fact.value
	_write(row, 0, fact.name)
	_write(row, 1, fact.value, Palette.Tone.WARNING if has_changed else Palette.Tone.PLAIN)
	row.set_editable(1, is_editable)
	row.set_metadata(0, owner_id)
	row.set_metadata(1, fact.value)
	for column: int in columns:
		if has_changed:
			row.set_custom_bg_color(column, Color(Palette.color(self, Palette.Tone.WARNING), 0.16))
		else:
			row.clear_custom_bg_color(column)
	if has_changed:
		row.set_tooltip_text(1, Palette.tip("It was %s" % ("absent" if before == null else before)))


func _on_item_edited() -> void:
	var row := get_edited()
	var text := row.get_text(1)
	if text != row.get_metadata(1):
		row.set_text(1, row.get_metadata(1))
		fact_edited.emit.call_deferred(row.get_metadata(0), row.get_text(0), text)
