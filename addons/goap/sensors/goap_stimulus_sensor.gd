@icon("icons/stimulus.svg")
class_name GoapStimulusSensor
extends GoapSensor
## Hears the noises and the like that the game makes with [method GoapServer.emit_stimulus].
##
## When its actor is within the radius of a stimulus of its [member kind], it writes the place to
## [member position_fact], and then applies its [member GoapSensor.effects]. It runs at no other
## time, so [member GoapSensor.interval] does nothing. It works in 2D and 3D.
##
## In the manual: [url=goap-manual:sensors]Sensors[/url].

## The kind of stimulus that it hears.
@export var kind := &"noise":
	set(value):
		kind = value
		_listen(kind, position_fact)
## A fact of the agent that holds where the last such stimulus was. The sensor never clears it.
@export var position_fact := "":
	set(value):
		position_fact = value
		_listen(kind, position_fact)


func _init() -> void:
	_listen(kind, position_fact)
