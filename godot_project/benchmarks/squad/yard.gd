extends GoapWorld
## The demo's level in a world of its own, with twenty of its soldiers and a player who cannot die.

const Player := preload("res://demos/squad/people/player.gd")
const Soldier := preload("res://demos/squad/people/soldier.gd")

const SOLDIERS := 20
const HIDING_PLACE := Vector3(14.0, 0.0, -6.5)
const IN_THE_OPEN := Vector3(4.5, 0.0, -3.0)
## It takes in the whole level.
const EARSHOT := 40.0

var soldiers: Array[Soldier] = []

var _origin: Vector3
var _player: Player


func _init(origin: Vector3) -> void:
	_origin = origin


func _ready() -> void:
	var level := _add(self, "level/level.tscn", Vector3.ZERO)
	_player = _add(self, "people/player.tscn", HIDING_PLACE)
	var squad := _add(self, "people/squad.tscn", Vector3.ZERO)
	var spots := level.find_children("", "Marker3D")
	for spot: Node3D in spots.slice(0, SOLDIERS):
		soldiers.append(_add(squad, "people/soldier.tscn", spot.global_position - _origin))


func _physics_process(_delta: float) -> void:
	_player.health = Player.FULL_HEALTH


func start_fight() -> void:
	_player.position = _origin + IN_THE_OPEN
	_player.shoot(_player.position + Vector3.BACK)


## Every soldier hears it.
func sound(kind: StringName, at: Vector3) -> void:
	var source := Node3D.new()
	source.position = _origin + at
	add_child(source)
	GoapServer.emit_stimulus(source, kind, EARSHOT)
	source.queue_free()


func _add(parent: Node, scene: String, at: Vector3) -> Node3D:
	var node: Node3D = (load("res://demos/squad/" + scene) as PackedScene).instantiate()
	node.position = at + (_origin if parent == self else Vector3.ZERO)
	parent.add_child(node)
	return node
