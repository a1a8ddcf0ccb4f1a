extends TestCase
## Each of these must fail. tests/processes/harness_can_fail.gd holds the runner to that.


func test_false_check():
	check(false, "on purpose")


func test_unequal():
	check_eq([1, "a"], [1, "b"])


func test_equal():
	check_ne(1, 1.0)


func test_not_near():
	check_near(Vector2.ZERO, Vector2.RIGHT, 0.5)


func test_not_contained():
	check_contains("gem", "potion")


func test_no_check():
	await frames(1)


func test_never_true():
	await until(func(): return false, 3)


func test_endless_wait():
	timeout_seconds = 0.05
	await renamed


func test_script_error_after_a_wait():
	check(true)
	await frames(1)
	var nothing = null
	nothing.fly()


func test_unexpected_warning():
	check(true)
	push_warning("stray")


func test_error_while_being_freed():
	check(true)
	tree_exiting.connect(func(): push_error("parting"))


func test_missing_error():
	expect_error("never said")


func test_error_said_twice():
	expect_error("echo", 1)
	push_error("echo")
	push_error("echo")


func test_leaked_node():
	check(Node.new() != null)
