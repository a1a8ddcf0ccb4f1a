extends Node2D
## The apple is nearer than the pear, but the way to it is longer.


func _ready():
	var paths = AStar2D.new()
	for place in [Vector2(0, 0), Vector2(0, -200), Vector2(0, 300), Vector2(100, 0)]:
		paths.add_point(paths.get_point_count(), place)
	for pair in [[0, 1], [0, 2], [2, 3]]:
		paths.connect_points(pair[0], pair[1])
	$World/Ann/Agent.waypoints = paths
