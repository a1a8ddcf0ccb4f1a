extends RefCounted
## All that there is in the colony. A new item, source, recipe or building is one more line.
##
## A row is copied into the facts of what is made from it. No goal or action names any of these,
## except that colonists eat meals.

## Each has the shape that it is drawn in, its colour, and how many are carried at a time.
const ITEMS: Dictionary[String, Dictionary] = {
	"log": {"shape": "log", "color": Color("a9713f"), "armful": 4},
	"stone": {"shape": "lump", "color": Color("b4b8c2"), "armful": 4},
	"ore": {"shape": "lump", "color": Color("d9824f"), "armful": 4},
	"berry": {"shape": "berries", "color": Color("e5484d"), "armful": 4},
	"meal": {"shape": "bowl", "color": Color("ffd27a"), "armful": 1},
	"plank": {"shape": "board", "color": Color("efc589"), "armful": 4},
	"brick": {"shape": "block", "color": Color("cf6449"), "armful": 4},
	"ingot": {"shape": "block", "color": Color("c9dcec"), "armful": 4},
	"gear": {"shape": "gear", "color": Color("c9dcec"), "armful": 4},
	"winch": {"shape": "gear", "color": Color("ffc857"), "armful": 4},
}

## What is chopped, mined or picked: the item, how many of it, the seconds, and whether it hurts.
const SOURCES: Dictionary[String, Dictionary] = {
	"Tree": {"kind": "log", "yields": 6, "time": 6, "harm": 0},
	"Rock": {"kind": "stone", "yields": 8, "time": 8, "harm": 0},
	"Cliff": {"kind": "stone", "yields": 12, "time": 8, "harm": 1},
	"Vein": {"kind": "ore", "yields": 6, "time": 9, "harm": 0},
	"Bush": {"kind": "berry", "yields": 4, "time": 3, "harm": 0},
}

## Each bench has one recipe.
const BENCHES: Dictionary[String, Dictionary] = {
	"Stove": {"needs": {"berry": 4}, "makes": "meal", "count": 3, "time": 5},
	"Saw": {"needs": {"log": 2}, "makes": "plank", "count": 4, "time": 4},
	"Kiln": {"needs": {"stone": 2}, "makes": "brick", "count": 4, "time": 5},
	"Furnace": {"needs": {"ore": 2, "log": 1}, "makes": "ingot", "count": 2, "time": 6},
	"Anvil": {"needs": {"ingot": 2}, "makes": "gear", "count": 2, "time": 5},
	"Workshop": {"needs": {"gear": 2, "plank": 2}, "makes": "winch", "count": 1, "time": 6},
}

## A building of more than one cell a side is raised by two.
const BUILDINGS: Dictionary[String, Dictionary] = {
	"Wall": {"needs": {"brick": 2}, "side": 1, "time": 4},
	"House": {"needs": {"plank": 16, "brick": 8}, "side": 2, "time": 10},
	"Mill": {"needs": {"plank": 12, "brick": 8, "winch": 2}, "side": 2, "time": 14},
}

## The kinds of work, with the priority that each has at first.
const WORK: Dictionary[String, int] = {
	"tend": 4, "build": 4, "cook": 3, "supply": 2, "gather": 2, "haul": 1
}
## How many of each item a stockpile holds.
const STOCKPILE_ROOM := 250
## How many meals are cooked ahead, for each colonist.
const MEALS_IN_STORE := 0.75
## The seconds after which a bush bears again.
const REGROWTH := 150.0
## Pixels a second.
const SPEED := 70.0
