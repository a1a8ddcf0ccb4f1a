extends Node2D
## Draws all that stands still, from its facts, a few times a second.

const Catalog := preload("../catalog.gd")
const DemoLook := preload("../../common/demo_look.gd")
const Map := preload("../map.gd")
const Settlement := preload("../settlement.gd")
const Sheet := preload("sheet.gd")

const BUILDINGS: Dictionary[String, Texture2D] = {
	"House": preload("../art/house.svg"), "Mill": preload("../art/mill.svg")
}
const SPENT: Dictionary[String, String] = {"Tree": "Stump", "Bush": "BareBush"}
const BLUEPRINT := Color(0.55, 0.8, 1.0)
const FRAMES_A_DRAWING := 6

var settlement: Settlement


func _process(_delta: float) -> void:
	if Engine.get_process_frames() % FRAMES_A_DRAWING == 0:
		queue_redraw()


func _draw() -> void:
	for thing in settlement.get_children():
		var type: String = thing.get_meta(&"type", "")
		if type in Catalog.SOURCES:
			_draw_source(type, thing.position, settlement.facts_of(thing))
		elif type in Catalog.BUILDINGS:
			_draw_site(type, thing.position, settlement.facts_of(thing))
		elif type in Catalog.BENCHES or type == "Bed":
			Sheet.draw(self, type, thing.position, 32.0 if type == "Bed" else 38.0)
		elif type == "Slot":
			_draw_slot(thing.position, settlement.facts_of(thing))


func _draw_source(type: String, at: Vector2, facts: GoapFacts) -> void:
	if facts.yields > 0:
		var size := 44.0 if type == "Tree" else 34.0
		Sheet.draw(self, type, at + Vector2(0.0, 16.0 - size / 2.0), size)
		if facts.marked and type == "Tree":
			Sheet.draw(self, "Mark", at + Vector2(9.0, 6.0), 22.0)
	else:
		Sheet.draw(self, SPENT.get(type, "Rubble"), at)
	for i: int in mini(ceili(facts.n / 3.0), 3):
		Sheet.draw_item(self, facts.kind, at + Vector2(i * 6.0 - 6.0, 8.0 - i % 2 * 6.0), 17.0)


func _draw_slot(at: Vector2, facts: GoapFacts) -> void:
	if facts.n > 0:
		Sheet.draw_item(self, facts.kind, at + Vector2(0.0, -4.0), 24.0)
		DemoLook.draw_caption(self, at + Vector2(5.0, 14.0), str(facts.n), 13)
	elif facts.kind in settlement.facts_of(facts.pile).accepts:
		Sheet.draw_item(self, facts.kind, at, 20.0, 0.25)


func _draw_site(type: String, at: Vector2, facts: GoapFacts) -> void:
	var area := Rect2(at - Vector2.ONE * Map.CELL / 2.0, Vector2.ONE * Map.CELL * facts.side)
	if not facts.built:
		draw_rect(area.grow(-2.0), Color(BLUEPRINT, 0.3))
		draw_rect(area.grow(-2.0), BLUEPRINT, false, 1.5)
	if facts.side > 1:
		var tint := Color.WHITE if facts.built else Color(BLUEPRINT, 0.45)
		var picture: Texture2D = BUILDINGS.get(type, BUILDINGS.House)
		draw_texture_rect(picture, area.grow_side(SIDE_TOP, area.size.y / 4.0), false, tint)
	if facts.built:
		return
	var needs: Dictionary = Catalog.BUILDINGS[type].needs
	var foot := Vector2(area.position.x + 3.0, area.end.y - 9.0)
	for kind: String in needs:
		var share: float = 1.0 - facts.needs[kind] / float(needs[kind])
		var bar := Rect2(foot + Vector2(12.0, -2.0), Vector2(area.size.x - 20.0, 4.0))
		Sheet.draw_item(self, kind, foot + Vector2(6.0, 0.0), 13.0)
		draw_rect(bar, Color(DemoLook.INK, 0.5))
		draw_rect(Rect2(bar.position, bar.size * Vector2(share, 1.0)), DemoLook.GOLD)
		foot.y -= 10.0
