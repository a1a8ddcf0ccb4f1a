extends RefCounted
## The kinds of loot, and how each looks.

const PICTURES: Dictionary[String, Texture2D] = {
	"gem": preload("../art/gem.svg"),
	"potion": preload("../art/potion.svg"),
	"coin": preload("../art/coin.svg"),
	"scroll": preload("../art/scroll.svg"),
	"key": preload("../art/key.svg"),
}
const COLORS: Dictionary[String, Color] = {
	"gem": Color("ff6486"),
	"potion": Color("4fe6a0"),
	"coin": Color("ffcf4a"),
	"scroll": Color("d3a6ff"),
	"key": Color("7cc4ff"),
}
