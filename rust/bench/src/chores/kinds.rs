//! The kinds of chore, and their sizes.

use std::collections::BTreeMap;

use anyhow::Result;
use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::{Chore, Land, Rule};

type Kind = fn(usize, &mut Rng) -> Result<Chore>;

pub fn all(seed: u64) -> Result<Vec<Chore>> {
    let kinds: [(Kind, &[usize]); 6] = [
        (gather, &[5, 12, 20]),
        (haul, &[6, 12, 30]),
        (tidy, &[10, 20, 40]),
        (round, &[6, 12, 24, 60]),
        (errands, &[6, 9, 15]),
        (forge, &[1, 2, 5, 12]),
    ];
    let mut seeds = Rng::with_seed(seed);
    let chores = kinds.iter().flat_map(|(kind, sizes)| sizes.iter().map(move |&size| (kind, size)));
    chores.map(|(kind, size)| kind(size, &mut seeds)).collect()
}

fn none(_: usize) -> Json {
    json!({})
}

fn any_of(actions: &'static [&str]) -> Rule {
    Box::new(|_, _| actions.iter().map(|&name| name.into()).collect())
}

fn gather(count: usize, seeds: &mut Rng) -> Result<Chore> {
    let mut land = Land::new("gather", count, seeds);
    land.scatter("bushes", 60, none);
    land.scatter("kitchens", 2, none);
    land.action("pick", "bushes", "not target.bare", "target.bare = true; berries += 1");
    land.action("bake", "kitchens", &format!("berries >= {count}"), "berries = 0; pie = true");
    let next = move |berries| if berries < count as f64 { "pick" } else { "bake" };
    land.chore("pie", Box::new(move |fact, _| vec![next(fact("berries")).into()]))
}

fn haul(count: usize, seeds: &mut Rng) -> Result<Chore> {
    let mut land = Land::new("haul", count, seeds);
    land.scatter("stones", 60, none);
    land.scatter("walls", 1, none);
    land.action("lift", "stones", "not target.gone; load < 3", "target.gone = true; load += 1");
    land.action("lay", "walls", "load > 0", "laid += load; load = 0");
    let rule: Rule = Box::new(move |fact, _| {
        let lifts = fact("load") < 3.0 && fact("laid") + fact("load") < count as f64;
        vec![if lifts { "lift" } else { "lay" }.into()]
    });
    land.chore(&format!("laid >= {count}"), rule)
}

fn tidy(count: usize, seeds: &mut Rng) -> Result<Chore> {
    let mut land = Land::new("tidy", count, seeds);
    let colour = |index: usize| json!({"colour": (["red", "green", "blue"][index % 3])});
    land.scatter("toys", count, colour);
    land.scatter("boxes", 3, colour);
    land.action("lift", "toys", "holding == null; not target.away", "holding = target");
    land.action(
        "put",
        "boxes",
        "holding.colour == target.colour",
        "holding.away = true; holding = null",
    );
    land.chore("count('toys', not it.away) == 0", any_of(&["lift", "put"]))
}

fn round(count: usize, seeds: &mut Rng) -> Result<Chore> {
    let mut land = Land::new("round", count, seeds);
    land.scatter("lamps", count, none);
    land.action("light", "lamps", "not target.lit", "target.lit = true");
    land.chore("count('lamps', not it.lit) == 0", any_of(&["light"]))
}

fn errands(count: usize, seeds: &mut Rng) -> Result<Chore> {
    let mut land = Land::new("errands", count, seeds);
    let wares: Vec<_> = (0..count).map(|index| format!("ware_{index}")).collect();
    land.scatter("fields", 4, none);
    land.action("toil", "fields", "", "coins += 5");
    for ware in &wares {
        land.scatter(&format!("{ware}_stalls"), 3, none);
        land.action(
            ware,
            &format!("{ware}_stalls"),
            "coins >= 7",
            &format!("coins -= 7; {ware} = true"),
        );
    }
    let goal = wares.join(";");
    let rule: Rule = Box::new(move |fact, _| {
        let lacking: Vec<_> = wares.iter().filter(|ware| fact(ware) == 0.0).cloned().collect();
        if fact("coins") < 7.0 * lacking.len() as f64 { vec!["toil".into()] } else { lacking }
    });
    land.chore(&goal, rule)
}

/// What it makes and how many, where, with which tool, and from what. Each needs only earlier ones.
type Recipe = (&'static str, usize, &'static str, &'static str, &'static [(&'static str, usize)]);

const RECIPES: [Recipe; 9] = [
    ("wood", 1, "trees", "", &[]),
    ("handle", 2, "", "", &[("wood", 1)]),
    ("flint", 1, "banks", "", &[]),
    ("pick", 1, "sheds", "", &[("handle", 1), ("flint", 2)]),
    ("ore", 1, "cliffs", "pick", &[]),
    ("charcoal", 2, "kilns", "", &[("wood", 1)]),
    ("iron", 1, "kilns", "", &[("ore", 1), ("charcoal", 1)]),
    ("head", 1, "anvils", "", &[("iron", 2)]),
    ("axe", 1, "sheds", "", &[("head", 1), ("handle", 1)]),
];

fn forge(count: usize, seeds: &mut Rng) -> Result<Chore> {
    let mut land = Land::new("forge", count, seeds);
    let places =
        [("trees", 20), ("banks", 8), ("cliffs", 5), ("sheds", 2), ("kilns", 2), ("anvils", 2)];
    places.into_iter().for_each(|(group, count)| land.scatter(group, count, none));
    let (mut needed, mut order) = (BTreeMap::from([("axe", count)]), Vec::new());
    for &(item, batch, group, tool, inputs) in RECIPES.iter().rev() {
        let times = needed.get(item).map_or(0, |needed| needed.div_ceil(batch));
        let mut requires = if tool.is_empty() { String::new() } else { format!("{tool} >= 1") };
        let mut effects = format!("{item} += {batch}");
        for &(input, amount) in inputs {
            *needed.entry(input).or_default() += amount * times;
            requires += &format!("; {input} >= {amount}");
            effects += &format!("; {input} -= {amount}");
        }
        needed.insert(tool, 1);
        land.action(item, group, &requires, &effects);
        order.extend(std::iter::repeat_n(item, times));
    }
    order.reverse();
    land.chore(&format!("axe >= {count}"), Box::new(move |_, step| vec![order[step].into()]))
}
