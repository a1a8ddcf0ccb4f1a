@tool
extends RefCounted
## Finds the names in the expressions of a node, even in those that do not parse.

## Whose fact a name is, or that it is a group.
enum Kind { OWN, MEMBER, WORLD, GROUP }

const _NO_EXPRESSIONS: Array[String] = ["algorithm", "target_group"]

static var _token := RegEx.create_from_string(
	r"""(*UCP)"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w++(?!\s*\()"""
)
static var _holder := RegEx.create_from_string(r"(*UCP)(?:(?<![\w.])(world|actor)\s*)?\.\s*$")
static var _takes_group := RegEx.create_from_string(r"\b(count|sum|nearest)\s*\(\s*&?$")


## The properties of one of the addon's nodes that hold expressions, or the name of a fact.
static func list_properties(node: Node) -> PackedStringArray:
	var found := PackedStringArray()
	for property in ClassDB.class_get_property_list(node.get_class(), true):
		var is_text: bool = property.type in [TYPE_STRING, TYPE_PACKED_STRING_ARRAY]
		if is_text and property.name not in _NO_EXPRESSIONS:
			found.append(property.name)
	for property in node.get_property_list():
		if property.name.ends_with("_fact") and property.name not in found:
			found.append(property.name)
	return found


## The lines of a property's value, which is one text or several.
static func lines_of(value: Variant) -> PackedStringArray:
	return value if value is PackedStringArray else PackedStringArray([str(value)])


## Each has the [code]name[/code], its [code]kind[/code] and its [code]start[/code] in the text.
static func find_names(text: String) -> Array[Dictionary]:
	var names: Array[Dictionary] = []
	for token in _token.search_all(text):
		var word := token.get_string()
		var before := text.left(token.get_start())
		if word[0] not in "\"'":
			var holder := _holder.search(before)
			var kind := Kind.OWN
			if holder and holder.get_string(1) != "actor":
				kind = Kind.WORLD if holder.get_string(1) == "world" else Kind.MEMBER
			names.append({"name": word, "kind": kind, "start": token.get_start()})
		elif _takes_group.search(before):
			var group := word.substr(1, word.length() - 2)
			names.append({"name": group, "kind": Kind.GROUP, "start": token.get_start() + 1})
	return names


## The text with another name for each fact or group of these kinds that is called [param old].
static func rename(text: String, kinds: Array, old: String, new: String) -> String:
	var names := find_names(text)
	names.reverse()
	for found in names:
		if found.name == old and found.kind in kinds:
			text = text.left(found.start) + new + text.substr(found.start + old.length())
	return text


## The addon's nodes in a scene, with those that it hides.
static func list_nodes(root: Node) -> Array[Node]:
	var nodes := root.find_children("*", "", true, false)
	nodes.push_front(root)
	return nodes.filter(func(node: Node) -> bool: return node.get_class().begins_with("Goap"))


## Whether a node's properties are stored in this scene, and not only in one that it instances.
static func is_editable(node: Node, root: Node) -> bool:
	var holder := node.owner
	return node == root or holder == root or holder != null and root.is_editable_instance(holder)
