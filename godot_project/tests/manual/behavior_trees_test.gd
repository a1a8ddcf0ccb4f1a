extends "../support/stage.gd"
## The guard of the page for people who come from behaviour trees.


func _guard(crate_at) -> GoapAgent:
	var mind := agent({"intruder": null, "ammo": 0}, {"speed": 400})
	var posts = add(world, Node2D.new(), "Posts")
	add(posts, Marker2D.new(), "Gate", {"position": Vector2(900, 0)})
	thing("Crate", "crates", crate_at)
	add(mind, GoapSightSensor2D.new(), "Eyes", {"group": "intruders", "nearest_fact": "intruder"})
	goal(mind, "Defend", ["intruder.is_down"], {"valid_when": ["intruder != null"]})
	add(mind, GoapPatrol.new(), "Round", {"route": ^"../../../Posts"})
	walk(mind, "Reload", "crates", ["ammo = 6"])
	var shot := {"target_fact": "intruder", "reach": 150, "requires": ["ammo > 0"]}
	walk(mind, "Shoot", "", ["ammo -= 1", "target.is_down = true"], shot)
	return mind


func test_he_leaves_his_round_to_reload_and_shoot():
	var mind := _guard(Vector2(230, 0))
	var thief = thing("Thief", "intruders", Vector2(400, 0), {"is_down": false})
	await happens("achieved Defend")
	var starts := events.filter(func(event): return event.begins_with("start"))
	check_eq(starts.slice(0, 3), ["start Walk(Gate)", "start Reload(Crate)", "start Shoot(Thief)"])
	check(mind.facts_of(thief).is_down)
