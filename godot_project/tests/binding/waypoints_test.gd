extends "../support/stage.gd"

var graph := AStar2D.new()


## A square of 100 px, whose top side is the short way from corner 0 to corner 1.
func before_each():
	for corner in [Vector2(0, 0), Vector2(100, 0), Vector2(100, 100), Vector2(0, 100)]:
		graph.add_point(graph.get_point_count(), corner)
	for id in 4:
		graph.connect_points(id, (id + 1) % 4)


func eater(at, food_at) -> GoapAgent:
	thing("Apple", "food", food_at)
	var mind := agent({}, {"waypoints": graph}, at)
	goal(mind, "Fed", ["fed"])
	walk(mind, "Eat", "food", ["fed = true"], {"reach": 5.0})
	return mind


func distance(mind):
	var plan: GoapPlan = mind.plan_now(mind.get_node("Fed"))
	return plan.steps[0].distance if plan.steps else -1.0


func test_the_distance_follows_the_graph_with_its_weights():
	var mind := eater(Vector2(0, 0), Vector2(100, 0))
	check_near(distance(mind), 100.0)
	graph.disconnect_points(0, 1)
	check_near(distance(mind), 300.0)
	graph.set_point_weight_scale(2, 3.0)
	check_near(distance(mind), 500.0)
	graph.set_point_disabled(2)
	check_near(distance(mind), -1.0)


func test_a_walk_starts_and_ends_part_of_the_way_along_a_connection():
	var mind := eater(Vector2(30, 0), Vector2(100, 40))
	check_near(distance(mind), 110.0, 0.01)
	world.get_node("Apple").position = Vector2(45, 3)
	check_near(distance(mind), 18.0, 0.01)
	world.get_node("Apple").position = Vector2(50, 50)
	check_near(distance(mind), -1.0)


func test_a_connection_that_closes_mid_walk_sends_the_agent_the_long_way():
	var mind := eater(Vector2(0, 90), Vector2(100, 0))
	graph.set_point_weight_scale(2, 5.0)
	await frames(15)
	graph.disconnect_points(0, 1)
	var off_graph := func(): return Rect2(2, -9, 96, 107).has_point(mind.actor.position)
	await eventually(func(): return "achieved Fed" in events or off_graph.call())
	check_eq(events, ["start Eat(Apple)", "stop Eat(Apple) 2", "achieved Fed"])


func test_a_target_in_a_gap_is_reached_from_the_farther_side_too():
	graph.add_point(4, Vector2(106, 0))
	var mind := eater(Vector2(0, 0), Vector2(104, 0))
	check_near(distance(mind), 104.0, 0.01)
