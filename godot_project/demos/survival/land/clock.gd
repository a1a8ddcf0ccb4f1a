extends Node
## The time of day. It keeps the world's facts `is_evening` and `is_night`.

## A new day has begun.
signal dawned

const DAWN := 6.0
const EVENING := 18.5
const NIGHT := 20.0
const MIDNIGHT := 24.0
const SECONDS_PER_HOUR := 6.0
## How much faster the night passes, and the hours after midnight.
const NIGHT_HASTE := 3.0
const SMALL_HOURS_HASTE := 10.0

## From [constant DAWN] to the next dawn, so 25 is one in the morning.
var hour := DAWN
var day := 1

@onready var _facts: GoapFacts = %World.facts


func _physics_process(delta: float) -> void:
	var haste := SMALL_HOURS_HASTE if hour >= MIDNIGHT else NIGHT_HASTE if hour >= NIGHT else 1.0
	hour += delta * haste / SECONDS_PER_HOUR
	if hour >= DAWN + 24.0:
		hour = DAWN
		day += 1
		dawned.emit()
	_facts.is_evening = hour >= EVENING
	_facts.is_night = hour >= NIGHT


## The time as a clock shows it, to ten minutes.
func text() -> String:
	return "%02d:%d0" % [int(hour) % 24, int(fmod(hour, 1.0) * 6.0)]
