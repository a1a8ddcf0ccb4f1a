extends RefCounted
## Hears the signal that a hook awaits, on whichever thread, and passes it to the main one.

var listener: Callable


func hear(...arguments: Array) -> void:
	if OS.get_thread_caller_id() == OS.get_main_thread_id():
		listener.call(arguments)
	else:
		listener.call_deferred(arguments)
