extends TestCase
## A test of a panel that the game's own agents feed.

const AgentPanel := preload("res://addons/goap/debug/agent_panel.gd")
const Cast := preload("cast.gd")
const Feed := preload("res://addons/goap/debug/feed.gd")

var _feed
var _panel


func after_each():
	if _feed != null:
		_feed.unwatch()
	await frames(2)


func _process(delta):
	if _feed != null:
		_feed.poll(delta)


## It is not in the tree yet.
func _make_panel(is_stacked):
	_feed = Feed.new()
	_feed.requested.connect(_serve)
	_panel = AgentPanel.new(_feed, is_stacked)


func _serve(request):
	for report in _GoapTrace.serve(get_instance_id(), request):
		_feed.receive(report)


func _view(script_name):
	return Cast.view(_panel, script_name)
