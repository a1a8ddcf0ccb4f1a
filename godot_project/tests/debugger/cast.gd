@tool
extends RefCounted
## Agents for the debugger's tests, and ways to read its views.

const MARKUP := "[b]bold[/b] %s <i>&amp;"


## Wants dinner in three steps, if it has flint, and has other goals in other standings.
static func cook(parent, title, has_flint):
	var facts = {"flint": has_flint, "hunger": 0.6, "mood": "calm", "rested": true, "afraid": false}
	var agent = new_agent(parent, title, Node2D.new(), facts)
	goal(agent, "Dinner", ["fed"], "hunger")
	goal(agent, "Sleep", ["rested"], "0.3")
	goal(agent, "Flee", ["safe"], "0.9").valid_when = ["hunger > 0", "afraid"]
	action(agent, "Dine", ["stew", "hunger > 0"], ["fed = true", "stew = false"])
	action(agent, "Cook", ["flame"], ["stew = true"]).cost = "2"
	action(agent, "Spark", ["flint"], ["flame = true"])
	agent.facts.merge({"fed": false, "stew": false, "flame": false, "safe": false})
	return agent


## Wants what takes sixty actions, of which the first needs ore.
static func smith(parent, title, has_ore):
	var agent = new_agent(parent, title, Node2D.new(), {"ore": has_ore})
	goal(agent, "Masterpiece", ["part_60"], "1")
	for number in range(1, 61):
		var need = "ore" if number == 1 else "part_%d" % (number - 1)
		action(agent, "Forge%d" % number, [need], ["part_%d = true" % number]).duration = 0.5
	return agent


## Walks from the origin of its parent to a bed, which it claims, and then to a desk.
static func walker(parent, title, bed_at, desk_at):
	var make = func(): return Node3D.new() if bed_at is Vector3 else Node2D.new()
	for place in [["Bed", "beds", bed_at], ["Desk", "desks", desk_at]]:
		var thing = make.call()
		thing.name = place[0]
		thing.position = place[2]
		thing.add_to_group(place[1])
		thing.add_child(GoapObject.new())
		parent.add_child(thing)
	var agent = new_agent(parent, title, make.call(), {})
	goal(agent, "Write", ["written"], "1")
	var nap = action(agent, "Nap", [], ["rested = true"], SpatialAction.new())
	nap.target_group = "beds"
	nap.claims_target = true
	action(agent, "Sit", ["rested"], ["written = true"], SpatialAction.new()).target_group = "desks"
	return agent


static func new_agent(parent, title, actor, facts):
	var agent = GoapAgent.new()
	agent.initial_facts = facts
	actor.name = title
	actor.add_child(agent)
	parent.add_child(actor)
	return agent


static func goal(agent, title, conditions, utility):
	var node = GoapGoal.new()
	node.name = title
	node.conditions = conditions
	node.utility = utility
	agent.add_child(node)
	return node


static func action(agent, title, requires, effects, node = GoapAction.new()):
	node.name = title
	node.requires = requires
	node.effects = effects
	node.duration = 30.0
	agent.add_child(node)
	return node


## The view beneath a node whose script has this file name.
static func view(root, script_name):
	for node in root.find_children("*", "", true, false):
		if node.get_script() and node.get_script().resource_path.get_file() == script_name + ".gd":
			return node
	return null


static func button(root, text):
	var buttons = root.find_children("", "Button", true, false)
	return buttons.filter(func(it): return it.text == text).front()


## The visible text of the labels beneath a node.
static func words(root):
	var labels = root.find_children("", "Label", true, false)
	var shown = labels.filter(func(label): return label.is_visible_in_tree())
	return "\n".join(shown.map(func(label): return label.text))


## The rows of a tree, by their columns joined with "|".
static func rows(tree):
	var found = {}
	var row = tree.get_root().get_next_in_tree()
	while row != null:
		found["|".join(range(tree.columns).map(row.get_text))] = row
		row = row.get_next_in_tree()
	return found


## The first row that starts with a text.
static func row(tree, start):
	var found = rows(tree)
	for text in found:
		if text.begins_with(start):
			return found[text]
	return null


## The texts in a tree's column that are wider than the room which the tree draws them in.
static func cut_texts(tree, column):
	var constant = tree.get_theme_constant
	var cut = []
	for item in rows(tree).values():
		var room = tree.get_column_width(column)
		room -= constant.call("inner_item_margin_left") + constant.call("inner_item_margin_right")
		if column > 0 or tree.hide_folding:
			room -= constant.call("h_separation")
		else:
			room -= (
				constant.call("item_margin") * (1 if item.get_parent() == tree.get_root() else 2)
			)
		if item.get_icon(column) != null:
			room -= item.get_icon(column).get_width() + constant.call("icon_h_separation")
		if item.get_expand_right(column):
			room += tree.get_column_width(column + 1)
		var text = item.get_text(column)
		var font_size = tree.get_theme_font_size("font_size")
		if tree.get_theme_font("font").get_string_size(text, 0, -1, font_size).x > room:
			cut.append(text)
	return cut


## Types a value into a facts table, as a user would.
static func type_fact(table, fact, text):
	row(table, fact + "|").select(1)
	table.edit_selected(true)
	for editor in table.find_children("", "LineEdit", true, false):
		editor.text = text
		editor.text_submitted.emit(text)


static func is_red(item):
	var color = item.get_custom_color(0)
	return color.r > 0.7 and color.g < 0.55 and color.b < 0.55
