extends SceneTree
## Adds what is new in the addon to surface.txt. It never removes a line.

const Surface := preload("surface.gd")
const PATH := "res://tests/released/surface.txt"


func _initialize():
	var lines = FileAccess.get_file_as_string(PATH).split("\n", false)
	for line in Surface.list():
		if line not in lines:
			lines.append(line)
	lines.sort()
	FileAccess.open(PATH, FileAccess.WRITE).store_line("\n".join(lines))
	quit()
