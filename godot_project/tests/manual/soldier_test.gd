extends "../support/stage.gd"
## Holds docs/soldier.md to the soldier and the door of the squad demo.

const Soldier := preload("res://demos/squad/people/soldier.tscn")
const Door := preload("res://demos/squad/level/door.tscn")

var page := FileAccess.get_file_as_string(
	ProjectSettings.globalize_path("res://../docs/soldier.md")
)


## For each node on the page, its type and the lines of each property.
func shown() -> Dictionary:
	var nodes := {}
	var node: Dictionary
	var lines: Array
	for block in Array(page.split("```text\n")).slice(1):
		for line: String in block.get_slice("```", 0).split("\n", false):
			if not line.begins_with(" "):
				var type := [line.get_slice("(", 1).trim_suffix(")")]
				node = nodes.get_or_add(line.get_slice(" ", 0), {"type": type})
			elif line[4] != " ":
				lines = node.get_or_add(line.get_slice(":", 0).strip_edges(), [])
				lines.append(line.split(": ", true, 1)[1])
			else:
				lines.append(line.strip_edges())
	for it in nodes.values():
		it.get("initial_facts", []).sort()
	return nodes


## The same for a node, with each property that differs from a new one's.
func built(node: Node) -> Dictionary:
	var script: Script = node.get_script()
	while script and not script.get_global_name():
		script = script.get_base_script()
	var fresh: Node = script.new() if script else ClassDB.instantiate(node.get_class())
	var properties := {"type": [str(script.get_global_name()) if script else node.get_class()]}
	for property in fresh.get_property_list():
		var value = node.get(property.name)
		if property.usage & PROPERTY_USAGE_STORAGE and property.name != "script":
			if value != fresh.get(property.name):
				properties[property.name] = typed(value, property)
	fresh.free()
	return properties


func typed(value, property: Dictionary) -> Array:
	match typeof(value):
		TYPE_BOOL:
			return ["on" if value else "off"]
		TYPE_INT when property.hint == PROPERTY_HINT_ENUM:
			return [property.hint_string.split(",")[value].get_slice(":", 0)]
		TYPE_FLOAT:
			return [str(value).trim_suffix(".0")]
		TYPE_DICTIONARY:
			var facts = value.keys().map(func(it): return "%s = %s" % [it, var_to_str(value[it])])
			facts.sort()
			return facts.map(func(it): return it.replace('NodePath("../..")', '^"../.."'))
	return Array(value) if value is PackedStringArray else [str(value)]


func test_the_pages_nodes_are_the_scenes():
	var nodes := shown()
	for scene: Node in [Soldier.instantiate(), Door.instantiate()]:
		for node in scene.find_children("*").filter(func(it): return "Goap" in it.get_class()):
			check_eq(nodes.get(str(node.name)), built(node))
			nodes.erase(str(node.name))
		scene.free()
	check_eq(nodes, {})


func test_the_pages_script_fires_with_nothing_of_the_demo():
	var script := GDScript.new()
	script.source_code = page.get_slice("```gdscript\n", 1).get_slice("```", 0)
	if not check_eq(script.reload(), OK):
		return
	var mind := agent({"seen_at": Vector2.ZERO, "foe": thing("Foe", "players")})
	goal(mind, "Attack", ["has_fired"])
	add(mind, script.new(), "Shoot", {"target_fact": "foe", "effects": ["has_fired = true"]})
	await frames(30)
	check("achieved Attack" not in events, "a burst takes time")
	await happens("achieved Attack")
