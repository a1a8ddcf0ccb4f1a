extends TestCase
## What a player can do to the Mailroom, beyond the batch that it checks by itself.

const Batch := preload("res://demos/mailroom/batch.gd")
const ROOM := preload("res://demos/mailroom/room/room.tscn")

const BEHIND_DOOR := Vector2(1060, 600)
const IN_CIRCLE := Vector2(490, 545)
const PATIENCE := 6000

var room
var grub


func before_each():
	timeout_seconds = 180.0
	GoapServer.deterministic = true
	room = ROOM.instantiate()
	add_child(room)
	grub = room.all(&"goblins")[0]


func test_loot_behind_the_door_waits_until_it_opens():
	var gem = room.drop_loot("gem", BEHIND_DOOR)
	await until(func(): return grub.agent.facts.sips > 0, PATIENCE)
	check_eq(gem.position, BEHIND_DOOR)
	room.door.toggle()
	await until(func(): return room.returned_count() == 1, PATIENCE)


func test_a_goblin_shut_in_keeps_its_loot_and_delivers_it_later():
	var gem = room.drop_loot("gem", BEHIND_DOOR)
	room.door.toggle()
	await until(func(): return grub.held() == gem, PATIENCE)
	room.door.toggle()
	await frames(900)
	check(grub.position.y > room.door.position.y, "it is still inside")
	check_eq(grub.held(), gem)
	room.door.toggle()
	await until(func(): return room.returned_count() == 1, PATIENCE)


func test_the_door_waits_for_a_goblin_beneath_it():
	room.drop_loot("gem", BEHIND_DOOR)
	room.door.toggle()
	await until(func(): return grub.position.distance_to(room.door.position) < 40, PATIENCE)
	room.door.toggle()
	await frames(2)
	check(room.door.is_passable())
	await until(func(): return not room.door.is_passable())


func test_a_near_item_behind_the_wall_loses_to_a_farther_one_in_the_open():
	grub.position = Vector2(520, 355)
	room.drop_loot("gem", Vector2(520, 460))
	var in_the_open = room.drop_loot("gem", Vector2(640, 300))
	await until(func(): return grub.held() != null, PATIENCE)
	check_eq(grub.held(), in_the_open)


func test_cursed_loot_is_rinsed_on_the_way():
	room.drop_loot("potion", IN_CIRCLE, true)
	await until(func(): return grub.held() != null, PATIENCE)
	var actions = []
	grub.agent.step_stopped.connect(func(step, _outcome): actions.append(step.action.name))
	await until(func(): return room.returned_count() == 1, PATIENCE)
	check_eq(actions, ["RinseOffTheCurse", "Shelve"])


func test_eight_goblins_share_the_batch():
	Batch.deliver(room)
	for index in 6:
		room.hire(IN_CIRCLE)
	var batch = Batch.new(room)
	add_child(batch)
	await until(func(): return room.all(&"loot").is_empty(), PATIENCE)
	check_eq(batch.faults(), [])
	check(room.all(&"goblins").filter(func(it): return it.agent.facts.shelved > 0).size() > 4)


func test_an_item_marked_sorted_away_from_its_shelf_does_not_count():
	room.drop_loot("gem", IN_CIRCLE).facts.sorted = true
	await until(func(): return room.all(&"loot").is_empty())
	check_eq(room.returned_count(), 0)
	var batch = Batch.new(room)
	add_child(batch)
	check_contains(batch.faults(), "Gems returned 0 of 2")
