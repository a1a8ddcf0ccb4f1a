//! Objects and travel: a goblin carries loot of its kind to a shelf of that kind.

use anyhow::{Result, ensure};
use goap_planner::embed::{Decision, Status};
use serde_json::{Value as Json, json};

use crate::case::Case;
use crate::clock;
use crate::planners::ours::Ours;
use crate::report::{Report, duration, table};

const KINDS: [&str; 2] = ["gem", "potion"];
const SHELVES: usize = 4;
/// The side of the square room.
const SIDE: f64 = 2000.0;

pub fn run(_: &[Case], _: &mut Report) -> Result<()> {
    let mut rows = Vec::new();
    for (items, max_targets) in [(1, 8), (1, 0), (3, 8)] {
        for loot in [10, 100, 1000] {
            let decision =
                Decision::read(mailroom(loot, items, max_targets).to_string().as_bytes())?;
            let mut ours = Ours::new(&decision);
            let outcome = ours.plan();
            let is_right = outcome.status == Status::Found && outcome.steps.len() == 2 * items;
            ensure!(is_right, "no plan of {items} trips among {loot} targets: {outcome:?}");
            rows.push([
                items.to_string(),
                if max_targets == 0 { "all".into() } else { format!("nearest {max_targets}") },
                loot.to_string(),
                outcome.expansions.to_string(),
                duration(clock::time(|| ours.plan())),
            ]);
        }
    }
    table("Objects and travel", ["Trips", "Tries", "Targets", "Expansions", "Search"], &rows);
    Ok(())
}

fn mailroom(loot: usize, items: usize, max_targets: u32) -> Json {
    let object = |index: usize| {
        let group = if index < SHELVES { "shelves" } else { "loot" };
        // Multiples of these two irrationals cover a square evenly.
        let position =
            [0.754_877_666, 0.569_840_291].map(|step| (index as f64 * step).fract() * SIDE);
        json!({
            "name": format!("{group}_{index}"),
            "groups": [group],
            "position": position,
            "facts": {"kind": KINDS[index % KINDS.len()], "sorted": false},
        })
    };
    json!({
        "format": 1,
        "state": {"kind": KINDS[0], "holding": null, "shelved": 0},
        "here": [SIDE / 2.0, SIDE / 2.0],
        "speed": 100,
        "objects": Json::from_iter((0..SHELVES + loot).map(object)),
        "actions": [
            {
                "name": "pick_up", "target_group": "loot", "walks": true, "max_targets": max_targets,
                "requires": ["holding == null", "not target.sorted", "target.kind == kind"],
                "effects": ["holding = target"],
            },
            {
                "name": "shelve", "target_group": "shelves", "walks": true,
                "requires": ["target.kind == holding.kind"],
                "effects": ["holding.sorted = true", "holding = null", "shelved += 1"],
            },
        ],
        "goal": [format!("shelved >= {items}")],
    })
}
