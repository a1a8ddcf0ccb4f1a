extends Control
## Offers every demo. Each card in the scene names one.

const Card := preload("card.gd")
const DemoLook := preload("../common/demo_look.gd")
const SelfCheck := preload("../common/self_check.gd")

@onready var _cards: Array[Node] = %Cards.get_children()
@onready var _check: SelfCheck = $SelfCheck


func _ready() -> void:
	DemoLook.fit(self)
	theme = DemoLook.theme()
	%Title.add_theme_font_override("font", DemoLook.bold_font())
	for card: Card in _cards:
		card.pressed.connect(_open.bind(card))
	_cards[0].grab_focus()
	if _check.is_running():
		_check_every_card()


func _open(card: Card) -> void:
	var demo := card.instantiate()
	add_sibling(demo)
	get_tree().current_scene = demo
	queue_free()


func _check_every_card() -> void:
	var offered: PackedStringArray = ["common", "menu"]
	for card: Card in _cards:
		offered.append(card.demo)
		var demo := card.instantiate()
		add_child(demo)
		await get_tree().physics_frame
		await get_tree().physics_frame
		_check.expect(GoapServer.get_stats()["agents"] > 0, "%s has an agent" % card.demo)
		demo.free()
	for folder in DirAccess.get_directories_at("res://demos"):
		_check.expect(folder in offered, "the menu offers %s" % folder)
	_check.finish("opened %d demos" % _cards.size())
