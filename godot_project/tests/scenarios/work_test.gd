extends "../support/stage.gd"
## What a colony asks for, through the binding. The rules themselves are tested in Rust.


func test_a_goal_takes_over_at_once_and_an_unknown_mode_is_refused():
	var mind := agent({"scared": false})
	goal(mind, "Work", ["done"])
	action(mind, "Toil", [], ["done = true"], {"duration": 9.0, "interruptible": false})
	var calm := goal(mind, "Calm", ["not scared"], {"utility": "1.01"})
	action(mind, "Duck", [], ["scared = false"])
	calm.takeover_mode = GoapGoal.TAKEOVER_AT_ONCE
	expect_error("there is no takeover_mode 3")
	calm.takeover_mode = 3
	await happens("start Toil")
	mind.facts.scared = true
	await happens("achieved Calm", 5)


func test_local_values_and_numbers_from_facts_reach_the_step():
	var mind := agent({"skill": 4, "carried": 0})
	var pile: Node2D = thing("Pile", "piles", Vector2(500, 0), {"n": 3})
	var properties := {
		"local_values": ["n = min(target.n, 5)"],
		"duration_from": "1 / skill",
		"cooldown_from": "skill",
		"reach_from": "skill * 25",
		"speed_from": "speed * skill",
	}
	walk(mind, "Take", "piles", ["target.n -= n", "carried += n"], properties)
	goal(mind, "Load", ["carried > 0"])
	await happens("achieved Load", 85)
	check_eq([mind.facts.carried, mind.facts_of(pile).n], [3, 0])
	check_near(mind.actor.position.x, 400.0, 8.0)


func test_an_order_takes_a_node_a_position_or_no_target():
	var mind := agent({"spot": null}, {"speed": 1000})
	var tree: Node2D = thing("Tree", "trees", Vector2(100, 0))
	var chop: GoapAction = walk(mind, "Chop", "trees", ["target.felled = true"])
	var go: GoapAction = walk(mind, "Go", "", [], {"target_fact": "spot"})
	var goals := []
	mind.goal_changed.connect(goals.append)
	mind.order_action(chop, tree)
	await frames(3)
	check_eq([mind.current_goal, mind.current_plan.goal, mind.get_goals()], [null, null, []])
	check_eq(await mind.order_ended, [true, ""])
	mind.order_action(go, Vector2(0, 90))
	check_eq(await mind.order_ended, [true, ""])
	check_near(mind.actor.position.y, 90.0, 17.0)
	mind.order_action(go)
	check_eq((await mind.order_ended)[0], false)
	mind.order_action(chop)
	mind.cancel_order.call_deferred()
	check_eq(await mind.order_ended, [false, "the order was cancelled"])
	check(goals.all(func(changed): return changed == null))
	expect_error("order_action needs a GoapAction")
	mind.order_action(tree)
	expect_error("order_action needs a Node, and got a value of type int")
	mind.order_action(chop, 3)


func test_a_crew_shares_one_place_and_one_reservation():
	var frame: Node2D = thing("Frame", "frames", Vector2(60, 0), {"planks": 8})
	var minds := [1, 2, 3].map(func(_at): return agent({"built": 0}))
	var properties := {
		"requires": ["target.planks >= 8"],
		"crew_size": 2,
		"reserves_amounts": true,
		"claims_target": true,
		"duration": 0.2,
	}
	for mind in minds:
		goal(mind, "Build", ["built > 0"])
		walk(mind, "Raise", "frames", ["target.planks -= 8", "built += 1"], properties)
	await happens("achieved Build")
	await frames(5)
	var built := minds.map(func(mind): return mind.facts.built)
	check_eq([built.count(1), minds[0].facts_of(frame).planks], [2, 0])
	check_eq(events.filter(func(event): return event.begins_with("start")).size(), 2)
