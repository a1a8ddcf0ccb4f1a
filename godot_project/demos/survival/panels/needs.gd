extends Control
## Ari's needs and what is in her pack.

const DemoLook := preload("../../common/demo_look.gd")

const PACK: Dictionary[String, Texture2D] = {
	"water": preload("../art/water.svg"),
	"berries": preload("../art/berry.svg"),
	"wood": preload("../art/log.svg"),
	"fish": preload("../art/fish.svg"),
	"meals": preload("../art/meal.svg"),
}
## The facts shown as bars. Each runs from 0 to 10.
const BARS: Dictionary[String, Color] = {
	"hunger": DemoLook.RED, "thirst": DemoLook.BLUE, "load": DemoLook.MUTED
}

@onready var _agent: GoapAgent = %Ari.get_node("Agent")


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	var font := DemoLook.font()
	draw_style_box(DemoLook.box(DemoLook.INK, DemoLook.BORDER), Rect2(Vector2.ZERO, size))
	var y := 18.0
	for fact in BARS:
		var value: float = _agent.facts[fact]
		var bar := Rect2(76.0, y, size.x - 140.0, 16.0)
		draw_string(
			font,
			Vector2(14.0, y + 13.0),
			fact.capitalize(),
			HORIZONTAL_ALIGNMENT_LEFT,
			-1,
			15,
			DemoLook.PAPER
		)
		draw_style_box(DemoLook.box(DemoLook.BORDER, Color.TRANSPARENT, 5), bar)
		bar.size.x *= minf(value / 10.0, 1.0)
		if value > 0.0:
			draw_style_box(DemoLook.box(BARS[fact], Color.TRANSPARENT, 5), bar)
		draw_string(
			font,
			Vector2(size.x - 54.0, y + 13.0),
			"%.2f" % value,
			HORIZONTAL_ALIGNMENT_LEFT,
			-1,
			15,
			DemoLook.PAPER
		)
		y += 28.0
	var x := 14.0
	for fact in PACK:
		var count: int = _agent.facts[fact]
		var tint := Color(Color.WHITE, 1.0 if count > 0 else 0.35)
		draw_texture_rect(PACK[fact], Rect2(x + 4.0, y + 2.0, 30.0, 30.0), false, tint)
		draw_string(
			font, Vector2(x + 37.0, y + 24.0), str(count), HORIZONTAL_ALIGNMENT_LEFT, -1, 17, tint
		)
		DemoLook.draw_caption(self, Vector2(x + 26.0, y + 48.0), fact, 12, DemoLook.MUTED)
		x += (size.x - 24.0) / PACK.size()
