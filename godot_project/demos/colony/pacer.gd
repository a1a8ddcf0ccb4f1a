extends RefCounted
## With no display, frames run many times faster than real time, and a search on a worker thread
## would seem to take seconds. This holds a frame as a real one would be held.


## Waits until no colonist's search is with a worker, for one frame's length at most.
static func wait_for_workers() -> void:
	var end := Time.get_ticks_usec() + 1e6 / Engine.physics_ticks_per_second
	while GoapServer.get_stats()["running_searches"] > 0 and Time.get_ticks_usec() < end:
		OS.delay_usec(100)
