extends SpatialAction


func toll(fruit):
	return 2 if fruit.name == "Pear" else 1
