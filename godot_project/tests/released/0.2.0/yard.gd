extends Node2D
## One way leads through the gate, at (100, 0), to the pile and the frame.


func _ready():
	var paths = AStar2D.new()
	for x in 4:
		paths.add_point(x, Vector2(100 * x, 0))
		if x > 0:
			paths.connect_points(x - 1, x)
	for worker in ["Ann", "Bob"]:
		get_node("World/%s/Agent" % worker).waypoints = paths
