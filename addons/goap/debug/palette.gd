@tool
extends RefCounted
## Colours, icons and number formats that the views share. They follow a control's theme.

enum Tone { PLAIN, FAINT, GOOD, WARNING, BAD, ACCENT }
enum Icon { BLANK, CHECK, CROSS, ALERT, PLAY, BACK, DOT }

const _ON_DARK: Dictionary[Tone, Color] = {
	Tone.GOOD: Color("73d98c"),
	Tone.WARNING: Color("ffd166"),
	Tone.BAD: Color("ff7b72"),
	Tone.ACCENT: Color("70bafa"),
}
const _ON_LIGHT: Dictionary[Tone, Color] = {
	Tone.GOOD: Color("14702e"),
	Tone.WARNING: Color("8a5a00"),
	Tone.BAD: Color("c21f1f"),
	Tone.ACCENT: Color("1560bd"),
}
const _SHAPES: Dictionary[Icon, String] = {
	Icon.BLANK: "",
	Icon.CHECK: '<path d="M3 8.5l3.5 3.5 6.5-8" fill="none"/>',
	Icon.CROSS: '<path d="M4 4l8 8M12 4l-8 8"/>',
	Icon.ALERT: '<path d="M8 2l6.5 12h-13zM8 7v2M8 11.7v.1" fill="none" stroke-width="1.5"/>',
	Icon.PLAY: '<path d="M5 4l7 4-7 4z"/>',
	Icon.BACK: '<path d="M11 4l-7 4 7 4z"/>',
	Icon.DOT: '<circle cx="8" cy="8" r="3"/>',
}
const _SVG := (
	'<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16" fill="#fff" stroke="#fff"'
	+ ' stroke-width="2" stroke-linecap="round" stroke-linejoin="round">%s</svg>'
)
const _GOLDEN_RATIO := 0.618034


## The size of the control's text over the editor's usual 14, to scale lengths by.
static func scale_of(control: Control) -> float:
	return control.get_theme_font_size(&"font_size", &"Label") / 14.0


## The colour of text with a meaning.
static func color(control: Control, tone: Tone) -> Color:
	var plain := control.get_theme_color(&"font_color", &"Label")
	match tone:
		Tone.PLAIN:
			return plain
		Tone.FAINT:
			return Color(plain, plain.a * 0.68)
	return _ON_DARK[tone] if _is_dark(control) else _ON_LIGHT[tone]


## The colour of a goal, by its place among the agent's goals.
static func series(control: Control, index: int) -> Color:
	var hue := fposmod(0.68 + index * _GOLDEN_RATIO, 1.0)
	return Color.from_ok_hsl(hue, 0.85, 0.72 if _is_dark(control) else 0.5)


## A white icon in the size of the control's text.
static func icon(control: Control, shape: Icon) -> Texture2D:
	var key := "goap_icon_%d_%d" % [shape, roundi(scale_of(control) * 100.0)]
	if not control.has_meta(key):
		var image := Image.new()
		image.load_svg_from_string(_SVG % _SHAPES[shape], scale_of(control))
		control.set_meta(key, ImageTexture.create_from_image(image))
	return control.get_meta(key)


## A number with no more digits than a glance needs.
static func figure(number: float) -> String:
	return String.num(number, 3 if absf(number) < 1.0 else 2).trim_suffix(".0")


## A game time.
static func clock(seconds: float) -> String:
	return "%.2f s" % seconds


## How to trim a text so that a cut one ends in an ellipsis. Godot's usual way leaves it out when
## fewer than six letters remain, and in Godot 4.5 the forced way adds it to a whole text too.
static func trimming(text_width: float, room: float) -> TextServer.OverrunBehavior:
	if text_width > room:
		return TextServer.OVERRUN_TRIM_ELLIPSIS_FORCE
	return TextServer.OVERRUN_TRIM_ELLIPSIS


## Text cut to a length and broken into lines, since a tooltip does neither.
static func tip(text: String) -> String:
	var lines := PackedStringArray()
	var rest := text.left(1200)
	while rest.length() > 90:
		var space := rest.rfind(" ", 90)
		var end := space + 1 if space > 0 else 90
		lines.append(rest.left(end))
		rest = rest.substr(end)
	lines.append(rest)
	return "\n".join(lines)


static func _is_dark(control: Control) -> bool:
	return control.get_theme_color(&"font_color", &"Label").get_luminance() > 0.5
