extends NavigationRegion3D
## Bakes the mesh as the level starts, so that you can move walls and crates freely.


func _ready() -> void:
	bake_navigation_mesh(false)
