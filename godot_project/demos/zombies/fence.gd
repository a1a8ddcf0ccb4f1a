extends Line2D
## Iron railings along the line. Zombies see through them.

const POST := preload("art/post.svg")


func _draw() -> void:
	for index in range(1, points.size()):
		var from := points[index - 1]
		var to := points[index]
		for height: float in [7.0, 20.0]:
			draw_line(from + Vector2.UP * height, to + Vector2.UP * height, Color("454b6b"), 3.0)
		var posts := ceili(from.distance_to(to) / 15.0)
		for post in posts + 1:
			var foot := from.min(to).lerp(from.max(to), float(post) / posts)
			draw_texture_rect(POST, Rect2(foot - Vector2(6.0, 34.0), Vector2(12.0, 36.0)), false)
