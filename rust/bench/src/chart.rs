//! Draws every planner's time on every case, as dots on a logarithmic scale.

use crate::case::Case;
use crate::planners::rival::RIVALS;
use crate::planners::{bitset, ours};
use crate::report::Point;

/// Each planner's colour and mark, which differ for colour-blind readers too. The last is on top.
const SERIES: [(&str, &str, &str); 4] = [
    (RIVALS[1].name, "#cc79a7", "M0-6 6 5H-6z"),
    (RIVALS[0].name, "#e69f00", "M-4.5-4.5h9v9h-9z"),
    (bitset::NAME, "#777777", "M0-7 7 0 0 7-7 0z"),
    (ours::NAME, "#0072b2", "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0"),
];
/// One for each power of ten, from the least.
const TICKS: [&str; 9] =
    ["10 ns", "100 ns", "1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms", "1 s"];
const LEAST_POWER: f64 = -8.0;

const WIDTH: f64 = 860.0;
const LEFT: f64 = 200.0;
const DECADE: f64 = 68.0;
const RIGHT: f64 = LEFT + DECADE * (TICKS.len() - 1) as f64;
const NO_ANSWER: f64 = RIGHT + 66.0;
const TOP: f64 = 74.0;
const ROW: f64 = 28.0;

pub fn draw(cases: &[Case], points: &[Point]) -> String {
    let bottom = TOP + ROW * cases.len() as f64;
    let height = bottom + 36.0;
    let mut parts = vec![
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13" fill="#222">"##
        ),
        format!(r##"<rect width="{WIDTH}" height="{height}" rx="6" fill="#fff"/>"##),
        r#"<text x="16" y="26" font-size="16" font-weight="bold">Time to plan: further left is faster</text>"#.into(),
        text(NO_ANSWER, bottom + 20.0, "middle", "no answer"),
    ];
    for (index, series) in SERIES.iter().rev().enumerate() {
        let x = LEFT + 140.0 * index as f64;
        parts.extend([mark(x, 52.0, series), text(x + 13.0, 56.5, "start", series.0)]);
    }
    for (index, tick) in TICKS.iter().enumerate() {
        let x = LEFT + DECADE * index as f64;
        parts.push(format!(r##"<path d="M{x} {TOP}V{bottom}" stroke="#ddd"/>"##));
        parts.push(text(x, bottom + 20.0, "middle", tick));
    }
    for (row, case) in cases.iter().enumerate() {
        let y = TOP + ROW * (row as f64 + 0.5);
        parts.push(format!(r##"<path d="M{LEFT} {y}H{}" stroke="#eee"/>"##, WIDTH - 16.0));
        parts.push(text(LEFT - 12.0, y + 4.5, "end", &case.name));
        for (index, series) in SERIES.iter().enumerate() {
            let found = points.iter().find(|it| it.planner == series.0 && it.case == case.name);
            // Close rivals are a little apart, so that neither hides the other.
            let y = y + if index % 2 == 0 { 3.0 } else { -3.0 };
            parts.extend(found.map(|point| match point.seconds {
                Some(seconds) => mark(LEFT + DECADE * (seconds.log10() - LEAST_POWER), y, series),
                None => mark(NO_ANSWER + 9.0 - 18.0 * index as f64, y, series),
            }));
        }
    }
    parts.join("\n") + "\n</svg>\n"
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!(r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>"#)
}

fn mark(x: f64, y: f64, (_, colour, outline): &(&str, &str, &str)) -> String {
    format!(r#"<path transform="translate({x:.1} {y})" d="{outline}" fill="{colour}"/>"#)
}
