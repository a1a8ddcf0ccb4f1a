extends TestCase
## The harness on tests that pass. The last two rely on running in order.

static var _left_behind: Array[int] = []


func test_frames_waits_for_that_many_physics_frames():
	var before := Engine.get_physics_frames()
	await frames(3)
	check_eq(Engine.get_physics_frames() - before, 3)


func test_until_returns_as_soon_as_the_condition_holds():
	var wanted := Engine.get_physics_frames() + 5
	await until(func(): return Engine.get_physics_frames() >= wanted, 5)
	check_eq(Engine.get_physics_frames(), wanted)


func test_equal_values_of_related_types_are_equal():
	check_eq(PackedStringArray(["a"]), [&"a"])
	check_eq(1, 1.0)
	check_ne(1, "1")
	check_ne(self, null)


func test_expected_messages_pass_and_can_be_read():
	expect_error("deliberate", 1)
	expect_warning("mild")
	push_error("a deliberate error")
	push_warning("a mild warning")
	check_eq(logged_errors(), ["a deliberate error"])
	check_eq(logged_warnings(), ["a mild warning"])


func test_isolation_a_test_may_leave_the_engine_changed():
	var sibling := Node.new()
	get_tree().root.add_child(sibling)
	_left_behind = [get_instance_id(), sibling.get_instance_id()]
	get_tree().paused = true
	Engine.time_scale = 0.5
	await frames(1)
	check(not can_process())


func test_isolation_the_next_test_finds_it_restored():
	check(not get_tree().paused)
	check_eq(Engine.time_scale, 1.0)
	check(not _left_behind.any(is_instance_id_valid))
