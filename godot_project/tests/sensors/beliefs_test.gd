extends "../scenarios/shooter_stage.gd"

const BELIEVER := {"knows_all_objects": false, "uses_beliefs": true}


func medic(properties := {}, facts := {}) -> GoapAgent:
	var mind := soldier(facts.merged({"healed": false}), BELIEVER)
	goal(mind, "Heal", ["healed"])
	var all := properties.merged({"requires": ["target.doses > 0"], "claims_target": true})
	var group := "" if all.has("target_fact") else "kits"
	walk(mind, "Use", group, ["healed = true", "target.doses -= 1"], all)
	return mind


func test_it_walks_to_where_an_object_was_and_only_then_forgets_it():
	var mishaps := [
		func(kit): kit.free(),
		func(kit): kit.position = at(-9, 0),
		func(kit): world.remove_child(kit),
	]
	for mishap in mishaps:
		await in_both(
			func():
				var kit = thing("Kit", "kits", at(8, 0), {"doses": 1})
				var mind := medic()
				mind.notice(kit)
				mishap.call(kit)
				await happens("failed Heal", 60)
				check_near(ground(mind.actor).x, 7.0, 0.2)
				check_eq([mind.facts.healed, mind.get_noticed(), events.size()], [false, [], 3])
				if is_instance_valid(kit):
					kit.free()
		)


func test_an_object_in_a_fact_or_a_smart_object_that_is_freed_aborts_nothing_on_the_way():
	for is_smart in [false, true]:
		var kit = thing("Kit", "kits", at(12, 0), {"doses": 1})
		var mind := medic({"target_fact": "kit", "enabled": not is_smart}, {"kit": kit})
		walk(kit.get_node("Object"), "Take", "", ["healed = true"], {"enabled": is_smart})
		mind.notice(kit)
		await frames(8)
		kit.free()
		await frames(8)
		check_ne(mind.current_step, null)
		await until(func(): return mind.current_goal == null, 60)
		check_near(ground(mind.actor).x, 11.0, 0.2)
		check(not mind.facts.healed)


func test_arriving_shows_what_an_object_really_holds():
	var empty = thing("Empty", "kits", at(4, 0), {"doses": 3})
	var full = thing("Full", "kits", at(9, 0), {"doses": 1})
	var mind := medic()
	[empty, full].map(mind.notice)
	mind.facts_of(empty).doses = 0
	mind.facts_of(full).doses = 5
	await happens("achieved Heal", 90)
	check_eq(events.filter(func(it): return "start" in it), ["start Use(Empty)", "start Use(Full)"])
	check_eq([mind.facts_of(full).doses, value(mind, "sum('kits', it.doses)")], [4, 4.0])


func test_an_effect_from_afar_works_on_the_real_fact_and_tells_of_no_other():
	var foe = thing("Foe", "foes", at(9, 0), {"hp": 9, "ammo": 1})
	var mind := soldier({"foe": foe, "shot": false}, BELIEVER)
	mind.notice(foe)
	mind.facts_of(foe).hp = 5
	mind.facts_of(foe).ammo = 7
	foe.position = at(20, 0)
	goal(mind, "Hurt", ["shot"])
	action(mind, "Shoot", [], ["foe.hp -= 1", "shot = true"])
	await happens("achieved Hurt", 10)
	check_eq(mind.facts_of(foe).hp, 4)
	check_eq(
		["foe.hp", "foe.ammo", "foe.x / m"].map(func(it): return value(mind, it)), [4.0, 1.0, 9.0]
	)
	mind.forget(foe)
	check_eq(value(mind, "1 if distance(actor, foe) > 0 else 1"), -1000.0, "it has no answer")


func test_arriving_from_afar_tells_only_what_can_be_seen():
	wall(Rect2(4, 0.3, 1, 9))
	await frames(2)
	var cases := [[0, 1.5, "no answer"], [1, 2, 1.0], [1, 0, 0.0]]
	for case in cases:
		var foe = thing("Foe", "foes", at(9, case[0]))
		var mind := soldier({"foe": foe, "shot": false}, BELIEVER.merged({"manual": true}))
		goal(mind, "Hurt", ["shot"])
		walk(mind, "Shoot", "", ["shot = true"], {"target_fact": "foe", "reach": 200.0})
		mind.notice(foe)
		foe.position = at(9, case[1])
		mind.advance(0.1)
		check_eq(value(mind, "foe.y / m") if mind.has_noticed(foe) else "no answer", case[2])


func test_claims_are_the_real_ones():
	var kit = thing("Kit", "kits", at(30, 0), {"doses": 2})
	var minds := [medic(), medic()]
	for mind in minds:
		mind.notice(kit)
	await happens("failed Heal", 20)
	check_eq(minds.map(func(it): return it.get_claims().size()).reduce(func(a, b): return a + b), 1)
	await until(func(): return minds.all(func(it): return it.facts.healed), 300)


func test_what_others_have_reserved_is_taken_from_what_it_believes():
	var kit = thing("Kit", "kits", at(30, 0), {"doses": 1})
	kit.get_child(0).capacity = 0
	var minds := [medic({"reserves_amounts": true}), medic({"reserves_amounts": true})]
	minds[0].notice(kit)
	await happens("start Use(Kit)", 10)
	events.clear()
	minds[1].notice(kit)
	await happens("failed Heal", 60)
	check_contains(minds[1].explain(minds[1].get_node("Heal")), "reserved 1")
	await until(func(): return minds[0].facts.healed, 300)
	check("start Use(Kit)" not in events)


func test_the_overlay_is_told_what_it_believes_and_why_each_point_was_refused():
	var foe = thing("Player", "foes", at(10, 0))
	var mind := soldier({"foe": foe, "there": false}, BELIEVER)
	mind.notice(foe)
	foe.position = at(50, 0)
	await frames(125)
	mind.notice(thing("Kit", "kits", at(0, 1)))
	var overlay: GoapOverlay = add(world, GoapOverlay.new(), "Overlay")
	overlay.show()
	overlay.agent = mind
	goal(mind, "There", ["there"])
	var points := {"target_points": "ring(foe, 5 * m, 2)", "requires": ["target.x > foe.x"]}
	walk(mind, "Go", "", ["there = true"], points)
	await until(func(): return not overlay._feed.sketch.get("tried", []).is_empty())
	var sketch: Dictionary = overlay._feed.sketch
	var beliefs: Array = sketch.beliefs.map(func(it): return [it.at[0], it.label.left(8)])
	beliefs.sort()
	check_eq(beliefs, [[0.0, ""], [160.0, "Player, "]])
	var marks: Array = sketch.tried.map(func(it): return [roundi(it.at[0]), it.label])
	marks.sort()
	check_eq(marks, [[80, "needs target.x > foe.x"], [240, ""]])


func test_news_is_passed_on_with_its_age_unless_the_other_has_fresher():
	var foe = thing("Foe", "foes", at(5, 0))
	var minds := [0, 1].map(
		func(_i): return soldier({"foe": foe}, BELIEVER.merged({"manual": true}))
	)
	minds[0].notice(foe)
	minds[0].advance(3.0)
	foe.position = at(9, 0)
	minds[0].share_belief(minds[1], foe)
	check_eq([value(minds[1], "age(foe)"), value(minds[1], "nearest('foes').x / m")], [3.0, 5.0])
	minds[1].notice(foe)
	minds[0].share_belief(minds[1], foe)
	check_eq([value(minds[1], "age(foe)"), value(minds[1], "foe.x / m")], [0.0, 9.0])
	expect_error("share_belief needs a GoapAgent")
	minds[0].share_belief(foe, foe)


func test_a_sensor_keeps_a_belief_fresh_and_lets_a_freed_object_go_in_time():
	await in_both(
		func():
			var foe = thing("Foe", "foes", at(5, 0))
			var mind := soldier({}, BELIEVER)
			var ears = GoapProximitySensor3D.new() if is_3d else GoapProximitySensor2D.new()
			add(mind, ears, "Ears", {"group": "foes", "interval": 0.0, "forget_after": 0.3})
			await frames(3)
			foe.position = at(7, 0)
			await frames(2)
			foe.free()
			await frames(12)
			check_near(value(mind, "nearest('foes').x / m"), 7.0, 1e-4)
			check_near(value(mind, "age(nearest('foes'))"), 0.2, 0.04)
			await frames(12)
			check_eq(value(mind, "count('foes')"), 0.0)
	)


func test_beliefs_survive_a_save():
	var moved = thing("Moved", "kits", at(5, 0), {"doses": 1})
	var freed = thing("Freed", "kits", at(2, 0), {"doses": 2})
	var mind := soldier({"moved": moved, "freed": freed}, BELIEVER.merged({"manual": true}))
	[moved, freed].map(mind.notice)
	moved.position = at(9, 0)
	freed.free()
	mind.advance(2.0)
	var save := JSON.stringify(GoapServer.save_state(world))
	mind.notice(moved)
	check_eq(GoapServer.load_state(world, JSON.parse_string(save)), OK)
	var texts := ["moved.x / m", "freed.x / m", "age(moved)", "sum('kits', it.doses)"]
	check_eq(texts.map(func(it): return value(mind, it)), [5.0, 2.0, 2.0, 3.0])
	check_eq(JSON.stringify(GoapServer.save_state(world)), save)
