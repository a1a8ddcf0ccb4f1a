extends TestCase
## Ari beyond the first day, which the demo checks by itself.

const SURVIVAL := preload("res://demos/survival/survival.tscn")

const FRAMES_IN_A_DAY := 8000

var game
var agent
var home
var clock


func before_each():
	timeout_seconds = 180.0
	GoapServer.deterministic = true
	game = SURVIVAL.instantiate()
	add_child(game)
	agent = game.get_node("%Ari/Agent")
	home = game.get_node("%House")
	clock = game.get_node("%Clock")


func test_the_fire_is_lit_on_the_second_night_too():
	await until(func(): return clock.day == 2, FRAMES_IN_A_DAY)
	check(not home.facts.fire_lit)
	await until(func(): return agent.world.is_night, FRAMES_IN_A_DAY)
	check(home.facts.fire_lit)


func test_with_no_wood_at_night_warmth_comes_before_hunger():
	clock.hour = clock.NIGHT
	agent.world.is_night = true
	await until(func(): return agent.current_step != null)
	check_eq(agent.current_goal.name, "Warmth")
	check_eq(agent.get_utility(agent.current_goal), 1)


func test_crossing_the_den_needs_hiding_and_adds_two_units():
	agent.facts.merge({"water": 0, "load": 0})
	var steps = agent.plan_now(agent.get_node("Drink")).steps
	check_eq(steps.slice(0, 2).map(func(step): return step.action.name), ["Hide", "Refill"])
	check_near(steps[1].distance, 400.0 + 300.0 + 200.0, 0.01)
