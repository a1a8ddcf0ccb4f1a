extends "../support/stage.gd"
## A typed dictionary is taken wherever a dictionary is, and is an ordinary mistake anywhere else.


class Item:
	extends RefCounted


func test_a_property_of_another_type_refuses_one_and_keeps_its_value():
	var typed: Dictionary[String, bool] = {"has_wood": true}
	var scripted: Dictionary[Item, Item] = {Item.new(): Item.new()}
	var mind := agent({}, {"speed": 3.0})
	var chop = action(mind, "Chop", ["has_axe"], ["has_wood = true"])
	mind.set("speed", typed)
	mind.set("speed", scripted)
	chop.set("requires", typed)
	check_eq([mind.speed, Array(chop.requires)], [3.0, ["has_axe"]])
	expect_error("set_speed", 2)
	expect_error("set_requires", 1)


func test_one_is_taken_by_a_call_that_the_engine_does_not_check():
	var typed: Dictionary[String, int] = {"wood": 2}
	var mind := agent()
	mind.facts.call("merge", typed)
	check_eq(mind.facts.to_dictionary(), {"wood": 2})
	check_eq(typed.is_typed(), true)


func test_an_untyped_dictionary_is_still_shared():
	var facts := {"wood": 2}
	var mind := agent()
	mind.set("initial_facts", facts)
	check_eq(is_same(mind.initial_facts, facts), true)
