@tool
extends "part.gd"
## The scene tree's warnings come and go as the scene is edited.

const AGENT := "Ann/Agent"
## Each is a node, a property, a value for it, the node that is then marked, and its warning.
const EDITS := [
	["Dine", "requires", ["stew", "hunger >"], "Dine", 'requires[1]: "hunger >", column 9'],
	["Dine", "effects", ["fed = true", "fed = false"], "Dine", "effects[1]"],
	["Dine", "cost", "effort(1)", "Dine", "there is no function effort()"],
	["Dinner", "utility", "hungr", "Dinner", 'no fact "hungr". Did you mean "hunger"?'],
	["Dinner", "utility", "world.hunger", "Dinner", 'Did you mean "hunger"?'],
	["Dine", "effects", ["fed = true", "hunegr -= 1"], "Dine", 'reads "hunegr". Did you mean'],
	["Cook", "target_group", "stovs", "Cook", 'group "stovs". Did you mean "stoves"?'],
	["Cook", "cost", "count('ovens')", "Cook", "unless the game does so as it runs"],
	["Cook", "cost", "sum('stovs', 1)", "Cook", 'Did you mean "stoves"?'],
	["Dinner", "conditions", [], "Dinner", "has no conditions"],
	["Dinner", "conditions", ["hunger < 1"], "Dinner", "Nothing can achieve this goal"],
	["Spark", "requires", ["stew"], "Dinner", "Nothing can achieve this goal"],
	[".", "initial_facts", {"flint": false, "hunger": 5}, "Dinner", "Spark needs flint"],
	[".", "initial_facts", {"flint": ^"Gone", "hunger": 5}, "Agent", "leads to no node"],
]


func run():
	await open_kitchen("warned")
	await expect("a sound scene has no warning", get_warnings, {})
	for change in EDITS:
		edit(AGENT.path_join(change[0]), change[1], change[2])
		await expect("%s warns" % [change.slice(0, 3)], warning_of(change[3]), change[4])
		get_history().undo()
		await expect("and undo takes that back", get_warnings, {})
	await _misplace()
	await _leave_room_for_the_game()
	await close()


func warning_of(title):
	return func(): return get_warnings().get(title, "")


func _misplace():
	var strays = [
		add(at("Ann"), GoapAction, "Beside"),
		add(at("Stove/Object"), GoapGoal, "Offered"),
		add(at(AGENT), SpatialAction, "Wander"),
		add(at(AGENT), GoapAction, "Sit", {"target_group": "stools"}),
		add(at("."), Node2D, "Stool"),
		add(at(AGENT), GoapSensor, "Sense", {"effects": ["hunger += delta"]}),
		add(at("."), GoapWorld, "World"),
	]
	at("Stool").add_to_group("stools", true)
	await expect("an action beside its agent", warning_of("Beside"), "No agent uses this action")
	await expect("a goal beneath an object", warning_of("Offered"), "offers only actions")
	await expect("a walk with no target", warning_of("Wander"), "nothing to walk to")
	await expect("a member that is no object", warning_of("Sit"), "Give it a GoapObject child")
	await shoot("warnings")
	for node in strays:
		node.free()
	await expect("freeing them ends that", get_warnings, {})


func _leave_room_for_the_game():
	edit(AGENT, "initial_facts", {"flint": false, "hunger": 5})
	await expect("a goal is out of reach", warning_of("Dinner"), "Nothing can achieve")
	var sensor = add(at(AGENT), GoapSensor, "Search", {"effects": ["flint = true"]})
	await expect("unless a sensor may bring it in reach", get_warnings, {})
	sensor.free()
	edit(AGENT.path_join("Cook"), "target_group", "campfires")
	await expect("a group is unknown too", func(): return get_warnings().size(), 2)
	var source = 'extends Node\nfunc f(it):\n\tit.facts.flint = 1\n\tadd_to_group("campfires")\n'
	FileAccess.open("res://spawner.gd", FileAccess.WRITE).store_string(source)
	EditorInterface.get_resource_filesystem().scan()
	await expect("unless a script may see to both", get_warnings, {})
	DirAccess.remove_absolute("res://spawner.gd")
	EditorInterface.get_resource_filesystem().scan()
	await expect("for as long as it exists", func(): return get_warnings().size(), 2)
	for path in ["res://camp.scn", "res://camp.tscn"]:
		_save_camp(path)
		EditorInterface.get_resource_filesystem().scan()
		await expect("or another scene, such as %s" % path, get_warnings, {})
		DirAccess.remove_absolute(path)
		EditorInterface.get_resource_filesystem().scan()
		await expect("for as long as that exists", func(): return get_warnings().size(), 2)


## A smart object in the group "campfires", whose action gives flint.
func _save_camp(path):
	var fire := Node2D.new()
	fire.add_to_group("campfires", true)
	var marker := GoapObject.new()
	var take := GoapAction.new()
	take.effects = ["flint = true"]
	fire.add_child(marker)
	marker.add_child(take)
	marker.owner = fire
	take.owner = fire
	var scene := PackedScene.new()
	scene.pack(fire)
	ResourceSaver.save(scene, path)
	fire.free()
