extends TestCase

const Surface := preload("surface.gd")
const Accept := preload("accept.gd")

var promised := FileAccess.get_file_as_string(Accept.PATH).split("\n", false)
var offered := Surface.list()


func test_nothing_that_was_released_has_gone_or_changed_in_a_debug_build():
	check(not promised.is_empty(), "surface.txt is there")
	for line in promised:
		check(line in offered, "games rely on this, so put it back: " + line)


func test_nothing_is_public_by_accident():
	var added = Array(offered).filter(func(line): return line not in promised)
	var advice = (
		"This is new:\n%s\nHide it, or promise it for ever with\n"
		+ "godot --headless --path godot_project -s tests/released/accept.gd\n"
	)
	check(added.is_empty(), advice % "\n".join(added))
