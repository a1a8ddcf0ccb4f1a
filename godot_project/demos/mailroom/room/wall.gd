@tool
extends StaticBody2D
## A low wall. Its footprint starts at its position, and is cut out of the navigation mesh.

const BRICKS := preload("../art/bricks.svg")
const DemoLook := preload("../../common/demo_look.gd")
const HEIGHT := 36.0
## The strip behind it that is blocked too, since the wall would hide loot that lay there.
const HIDDEN := 16.0
const COPING := Color("9488b0")

## The footprint, in pixels.
@export var size := Vector2(100.0, 24.0):
	set(value):
		size = value
		queue_redraw()


func _ready() -> void:
	texture_repeat = CanvasItem.TEXTURE_REPEAT_ENABLED
	var box := RectangleShape2D.new()
	box.size = size + Vector2(0.0, HIDDEN)
	var collider := CollisionShape2D.new()
	collider.shape = box
	collider.position = (size - Vector2(0.0, HIDDEN)) / 2.0
	add_child(collider)


func _draw() -> void:
	var face := Rect2(0.0, size.y - HEIGHT, size.x, HEIGHT)
	draw_rect(Rect2(0.0, 0.0, size.x + 7.0, size.y + 9.0), Color(0.0, 0.0, 0.0, 0.22))
	draw_texture_rect_region(
		BRICKS, face, Rect2(Vector2.ZERO, face.size * 2.0), Color(1.2, 1.2, 1.2)
	)
	draw_rect(face, DemoLook.INK, false, 2.0)
	var along := Vector2.AXIS_X if size.x > size.y else Vector2.AXIS_Y
	var slabs := maxi(roundi(size[along] / 44.0), 1)
	for index in slabs:
		var slab := Rect2(Vector2(0.0, -HEIGHT), size)
		slab.size[along] /= slabs
		slab.position[along] += slab.size[along] * index
		var shade := COPING.darkened(index * 7 % 3 * 0.05)
		draw_style_box(DemoLook.box(shade, DemoLook.INK, 4), slab.grow(1.0))
