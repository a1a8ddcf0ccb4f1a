extends SpatialAction
## An action that reports to the chaos, and lets it strike from inside every hook.

var chaos


func _start(step):
	chaos.ledger.started(step)
	chaos.strike_from(self)


func _perform(step, _delta):
	var host = chaos
	var roll: float = host.random.randf()
	if roll < 0.15:
		await host.get_tree().create_timer(host.random.randf() * 0.3, true, true).timeout
	elif roll < 0.2:
		step.succeed()
	host.strike_from(self)
	var outcome = [SUCCESS, SUCCESS, RUNNING, RUNNING, RUNNING, FAILURE][host.random.randi() % 6]
	# The strike may have told it to succeed.
	if roll < 0.15 and (outcome == SUCCESS or not step.is_active()):
		host.ledger.succeeded_early(step)
	return outcome


func _stop(step, outcome):
	chaos.ledger.stopped(step, outcome, chaos.facts)
	chaos.strike_from(self)
