//! The whole loop, in a small game: goblins carry loot through a door to the right shelves.

use goap_planner::embed::Value;

use crate::fake::*;

const KINDS: [&str; 2] = ["gem", "potion"];

pub struct Mailroom {
    pub goblins: Vec<Node>,
    pub loot: Vec<Node>,
}

impl Mailroom {
    pub fn new(goblins: usize, items: usize) -> Self {
        change_map(|map| (map.wall, map.doors) = (Some(150.0), vec![60.0]));
        let work = root().child("Work");
        work.goal("Sort", "shelved > initial(shelved)");
        let pick_up = work.action("PickUp", "holding = target").walks_to("loot").claims();
        pick_up.requires("holding == null; not target.sorted").lasts(0.1);
        let effects = "holding.sorted = true; holding = null; shelved += 1; target.items += 1";
        let shelve = work.action("Shelve", effects).walks_to("shelves").lasts(0.2);
        shelve.requires("holding.kind == target.kind");
        for (kind, y) in KINDS.into_iter().zip([0.0, 100.0]) {
            object(&format!("{kind}s"), "shelves", 0.0).at(220.0, y).set("kind", kind);
        }
        let item = |number: usize| {
            let item = object(&format!("Item{number}"), "loot", 40.0 + 17.0 * number as f32);
            item.set("kind", KINDS[number % 2]).set("sorted", false)
        };
        let goblin = |number| {
            let goblin = agent(&format!("Goblin{number}")).uses(work);
            goblin.set("holding", Value::Null).set("shelved", 0.0)
        };
        Self { loot: (0..items).map(item).collect(), goblins: (0..goblins).map(goblin).collect() }
    }

    pub fn is_sorted(&self) -> bool {
        self.loot.iter().all(|item| item.is("sorted"))
    }

    pub fn shelved(&self) -> f64 {
        self.goblins.iter().map(|goblin| goblin.number("shelved")).sum()
    }
}

#[test]
fn one_goblin_sorts_one_item_and_tells_each_stage() {
    begin();
    let room = Mailroom::new(1, 1);
    run(5.0);
    assert_eq!(
        room.goblins[0].log()[..8],
        [
            "goal Sort",
            "plan PickUp(Item0), Shelve(gems)",
            "start PickUp(Item0)",
            "did PickUp(Item0)",
            "start Shelve(gems)",
            "did Shelve(gems)",
            "achieved Sort",
            "idle",
        ]
    );
    assert!(room.is_sorted() && room.goblins[0].held().is_empty());
    assert_eq!(messages(), [""; 0]);
}

#[test]
fn goblins_sort_each_item_once_however_they_search() {
    for (deterministic, threads) in [(true, 0), (false, 0), (false, 2)] {
        begin();
        tune(|it| (it.deterministic, it.worker_threads) = (deterministic, threads));
        let room = Mailroom::new(3, 6);
        run_until(|| room.is_sorted());
        run(2.0);
        assert_eq!(room.shelved(), 6.0);
        assert!(story().iter().all(|line| !line.contains("aborted") && !line.contains("failed")));
        assert!(room.loot.iter().all(|item| item.claimants() == 0));
        assert_eq!(state(|it| it.stats().searches_on_workers > 0), threads > 0);
    }
}
