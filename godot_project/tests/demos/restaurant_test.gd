extends TestCase
## What a player can do to the restaurant, beyond the sittings that it checks by itself.

const GAME := preload("res://demos/restaurant/restaurant.tscn")
const PATIENCE := 6000

var game


func before_each():
	GoapServer.deterministic = true
	Engine.time_scale = 3.0
	game = GAME.instantiate()
	game.queue = 1
	add_child(game)
	game.get_node("Arrivals").stop()


func test_taking_the_coffee_machine_away_mid_cup_sends_a_cook_back_to_dozing():
	game.queue = 0
	var remy = game.get_node("Remy")
	game.toggle_coffee_machine()
	remy.agent.facts.drowsiness = 1
	await until(game.coffee_machine.get_node("Steam").is_emitting, PATIENCE)
	game.toggle_coffee_machine()
	await until(func(): return remy.agent.facts.drowsiness == 0, PATIENCE)
	check_eq(remy.agent.facts.cheer, 0)
	check_near(remy.position, remy.agent.facts.post.position, 0.4)


func test_a_customer_with_no_table_waits_until_one_is_brought_in():
	var tables := get_tree().get_nodes_in_group("tables")
	var table = tables[0].duplicate()
	for each in tables:
		each.free()
	var customer = await game.customer_entered
	await frames(120)
	check(not customer.agent.facts.ordered)
	game.get_node("Room").add_child(table)
	await until(func(): return game.ratings.size() == 1, PATIENCE)


func test_nobody_walks_through_the_counter():
	var inside := AABB(Vector3(-8, -1, -1.5), Vector3(4.5, 2, 0.7))
	var people := get_tree().get_nodes_in_group("staff") + [await game.customer_entered]
	var trespassers := {}
	var is_over := func():
		for person in people:
			if inside.has_point(person.position):
				trespassers[person.name] = person.position
		return game.ratings.size() == 1
	await until(is_over, PATIENCE)
	check_eq(trespassers, {})
