extends TestCase


func test_unknown_name():
	check(no_such_name)
