extends "../support/stage.gd"


func test_a_path_is_followed_on_entering_though_a_fact_was_written_before():
	var home = add(world, Node2D.new(), "Home")
	for holder in [GoapAgent.new(), GoapObject.new(), GoapWorld.new()]:
		var body := Node2D.new()
		body.add_child(holder)
		holder.initial_facts = {"home": ^"../../Home", "role": ""}
		holder.facts.role = "baker"
		world.add_child(body)
		check_eq(holder.facts.home, home)
		check_eq(holder.facts.role, "baker")
