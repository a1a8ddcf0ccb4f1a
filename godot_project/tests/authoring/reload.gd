@tool
extends "part.gd"
## The library is reloaded with a scene open, a field in use, the panel showing and searches begun.

const AGENT := "Ann/Agent"


func run():
	await open_kitchen("reloaded")
	await select(AGENT + "/Cook")
	for attempt in 2:
		Engine.get_singleton("GoapServer").worker_threads = 2
		at(AGENT).advance(0.1)
		edit(AGENT + "/Cook", "cost", str(attempt + 2))
		var status = GDExtensionManager.reload_extension("res://addons/goap/goap.gdextension")
		await expect(
			"the library reloads", func(): return status, GDExtensionManager.LOAD_STATUS_OK
		)
		await wait(view.bind("preview_panel"))
		await settle()
		var has_reviewer = func(): return is_instance_valid(view("expression_property")._reviewer)
		await expect("its fields are renewed", has_reviewer)
		var words = func(): return Cast.words(view("preview_panel"))
		await expect("the preview goes on", words, "costs %d." % (attempt + 4))
	edit(AGENT + "/Cook", "cost", "1 +")
	await expect("and so do warnings", get_warnings, "column 4")
	await close()
