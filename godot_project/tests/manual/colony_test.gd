extends "../support/stage.gd"
## Builds the colony of docs/colony.md from the page's own listings.

const GOALS := ["Supply", "Build"]

var work: Node


func _read_page():
	work = add(world, Node.new(), "Work")
	var path := ProjectSettings.globalize_path("res://../docs/colony.md")
	var row := RegEx.create_from_string(r"^(\w*) +(?:([a-z_]+): )?(.+)$")
	for block in FileAccess.get_file_as_string(path).split("```text\n").slice(2):
		var node: Node
		var property := ""
		for line in block.get_slice("```", 0).split("\n", false):
			var parts := row.search(line).strings
			if parts[1]:
				node = GoapGoal.new() if parts[1] in GOALS else SpatialAction.new()
				add(work, node, parts[1])
			property = parts[2] if parts[2] else property
			_write(node, property, parts[3])


func _write(node, property, text):
	match typeof(node.get(property)):
		TYPE_PACKED_STRING_ARRAY:
			node.set(property, node.get(property) + PackedStringArray([text]))
		TYPE_STRING:
			node.set(property, text)
		TYPE_ARRAY:
			node.set(property, [work.get_node(text)])
		_:
			var words := {"on": true, "After Goal": GoapGoal.TAKEOVER_AFTER_GOAL}
			check(property in node, property)
			node.set(property, words.get(text, str_to_var(text)))


func test_three_of_five_supply_the_house_and_two_raise_it():
	_read_page()
	var facts := {"bag": {}, "kind": "log", "skill": 1, "work": {"supply": 1, "build": 2}}
	var minds := range(5).map(func(_at): return agent(facts, {"behaviors": [work], "speed": 400}))
	for at in 4:
		thing("Tree", "stacks", Vector2(100, at * 40), {"kind": "log", "n": 0, "yields": 6})
	var saw := {"needs": {"log": 2}, "makes": "plank", "count": 4, "time": 3}
	thing("Saw", "benches", Vector2(0, 100), saw)
	var site := {"needs": {"plank": 12}, "got": 0, "total": 12, "built": false}
	var house: Node2D = thing("House", "sites", Vector2(-100, 0), site)
	await happens("achieved Build", 1200)
	await frames(2)
	check_eq([events.count("achieved Supply"), events.count("achieved Build")], [3, 2])
	check_eq(minds[0].facts_of(house).got, 12)
