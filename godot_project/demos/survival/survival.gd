extends Node2D
## Ari's day: four goals compete by utility, and her day follows from them.
##
## Her goals and actions are the nodes under `Agent` in `ari/ari.tscn`, and none has a script.
## This script only lays the trail, ends the night and lets the player meddle.

const Clock := preload("land/clock.gd")
const DemoHud := preload("../common/demo_hud.gd")
const DemoLook := preload("../common/demo_look.gd")
const Home := preload("land/home.gd")
const UtilityPlot := preload("panels/utility_plot.gd")

## What crossing the Wolf Den adds to a walk, in pixels: 2 units of 100.
const DEN_DETOUR := 200.0
const FAST_FORWARD := 4.0

@onready var _agent: GoapAgent = %Ari.get_node("Agent")
@onready var _bubble: GoapThoughts = %Ari.get_node("Thoughts")
@onready var _clock: Clock = %Clock
@onready var _home: Home = %House
@onready var _hud: DemoHud = $Hud


func _ready() -> void:
	_agent.waypoints = _trail()
	_agent.goal_changed.connect(_on_goal_changed)
	_clock.dawned.connect(_on_dawned)
	_agent.facts.home = _home
	_bubble.describe_step = func(step: GoapStep) -> String:
		return GoapThoughts.name_in_words(step.action)
	_hud.add_button("Hunger +3", _worsen.bind("hunger"), KEY_H)
	_hud.add_button("Thirst +3", _worsen.bind("thirst"), KEY_T)
	_hud.add_button("Steal her wood", _steal_wood, KEY_W)
	_hud.add_button("Fast forward", _toggle_speed, KEY_F).toggle_mode = true


func _exit_tree() -> void:
	Engine.time_scale = 1.0


func _process(_delta: float) -> void:
	_hud.status = "Day %d   ·   %s" % [_clock.day, _clock.text()]


## The places in a row, as a waypoint graph. A step's `distance` is measured along it.
func _trail() -> AStar2D:
	var trail := AStar2D.new()
	var places: Array[Node] = %Places.get_children()
	for index in places.size():
		trail.add_point(index, places[index].position)
		if index > 0:
			trail.connect_points(index - 1, index)
	# A weight multiplies the leg that enters its point, and the Den is midway between two places.
	var leg: float = %WolfDen.position.distance_to(%River.position)
	trail.set_point_weight_scale(%WolfDen.get_index(), (leg + DEN_DETOUR) / leg)
	return trail


func _worsen(need: String) -> void:
	_agent.facts[need] = minf(_agent.facts[need] + 3.0, 10.0)


func _steal_wood() -> void:
	_agent.facts.load -= _agent.facts.wood
	_agent.facts.wood = 0
	_home.clear_hearth()


func _toggle_speed() -> void:
	Engine.time_scale = FAST_FORWARD if Engine.time_scale == 1.0 else 1.0


func _on_goal_changed(goal: GoapGoal) -> void:
	_bubble.accent = UtilityPlot.COLORS[goal.name] if goal else DemoLook.VIOLET


func _on_dawned() -> void:
	_home.clear_hearth()
	_worsen("hunger")
	_worsen("thirst")
