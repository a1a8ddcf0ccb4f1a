extends Node
## The game that the editor debugs: the Mailroom, and beside it agents of 3 actions and of 60.

const Cast := preload("cast.gd")


func _ready():
	Engine.max_fps = 60
	process_mode = PROCESS_MODE_ALWAYS
	var mailroom = load("res://demos/mailroom/mailroom.tscn").instantiate()
	mailroom.process_mode = PROCESS_MODE_PAUSABLE
	add_child(mailroom)
	var world = GoapWorld.new()
	world.process_mode = PROCESS_MODE_PAUSABLE
	world.initial_facts = {"is_paused": false}
	add_child(world)
	for agent in [Cast.cook(world, "Ann", false), Cast.cook(world, "Bob", true)]:
		var sensor = GoapSensor.new()
		sensor.effects = ["hunger += delta / 100"]
		sensor.interval = 2.0
		agent.add_child(sensor)
	Cast.smith(world, "Sam", true)
	Cast.smith(world, "Tess", false)
	get_tree().process_frame.connect(func(): get_tree().paused = world.facts.is_paused)
