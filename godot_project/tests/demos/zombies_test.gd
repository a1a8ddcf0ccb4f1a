extends TestCase
## What a player can do to the zombies, beyond the moves that the demo checks by itself.

const GAME := preload("res://demos/zombies/zombies.tscn")

var game
var mort
var barricade


func before_each():
	GoapServer.deterministic = true
	game = GAME.instantiate()
	add_child(game)
	mort = game.get_node("Village/Mort")
	barricade = game.get_node("Village/Barricade")
	for other in ["Greta", "Lurch"]:
		game.get_node("Village/" + other).free()


func after_each():
	Input.action_release("ui_up")


## Puts Mort outside the barricade with the survivor in plain sight, and waits until he has an axe.
func start_break_in():
	mort.position = Vector2(770, 380)
	mort.agent.notice(game.get_node("Village/Axe"))
	game.survivor.position = Vector2(945, 380)
	game.survivor.walk_to(game.survivor.position)
	await until(func(): return mort.agent.facts.holding != null, 1200)


func test_the_survivor_keeps_to_the_roads_and_stops_at_a_shut_gate():
	mort.agent.active = false
	var start = game.survivor.position
	game.click_at(Vector2(900, 660))
	await frames(30)
	check_eq(game.survivor.position, start)
	game.click_at(game.get_node("Village/Gate").position)
	game.click_at(Vector2(900, 660))
	await until(game.survivor.has_arrived)
	check_near(game.survivor.position, Vector2(901, 619), 2.0)


func test_an_arrow_key_follows_the_road_to_its_end():
	Input.action_press("ui_up")
	await frames(90)
	check_near(game.survivor.position, Vector2(1200, 160), 0.5)


func test_a_barrier_does_not_close_on_anyone():
	barricade.toggle()
	mort.position = barricade.position
	barricade.toggle()
	check(not barricade.is_closed)


func test_a_zombie_leaves_off_smashing_when_the_way_is_opened():
	await start_break_in()
	await until(func(): return mort.position.distance_to(barricade.position) < 33, 1200)
	await frames(10)
	barricade.toggle()
	await until(func(): return mort.agent.facts.bites > 0)
	check_eq(mort.agent.facts.smashed, 0)
	check(not barricade.is_closed)


func test_breaking_in_has_no_plan_when_no_barricade_is_in_the_way():
	barricade.toggle()
	for thing in get_tree().get_nodes_in_group("things"):
		mort.agent.notice(thing)
	mort.agent.notice(game.survivor)
	mort.agent.facts.lead = game.survivor.position
	check_eq(mort.agent.plan_now(game.get_node("Mind/BreakIn")).status, GoapPlan.NO_PLAN)


func test_a_rebuilt_barricade_is_smashed_again():
	await start_break_in()
	await until(func(): return not barricade.is_closed, 1200)
	barricade.toggle()
	check(barricade.is_closed)
	await until(func(): return mort.agent.facts.smashed == 2, 1200)


func test_three_bites_end_the_game_and_the_hunt():
	mort.position = game.survivor.position + Vector2(0, 30)
	await until(game.get_node("DemoHud/Banner").is_visible)
	await frames(400)
	check(not mort.agent.has_noticed(game.survivor))
	check_contains(game.get_node("DemoHud").status, "Lives 0")


func test_every_box_of_supplies_can_be_gathered():
	mort.agent.active = false
	barricade.toggle()
	while get_tree().has_group("supplies"):
		var left := get_tree().get_node_count_in_group("supplies")
		game.click_at(get_tree().get_first_node_in_group("supplies").position)
		if not await until(
			func(): return get_tree().get_node_count_in_group("supplies") < left, 1200
		):
			break
	check_contains(game.get_node("DemoHud/Banner").text, "You made it")
