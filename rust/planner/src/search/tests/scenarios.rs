//! Faults that users have reported in other planners.

use super::setup::{Setup, action};
use crate::Status;

#[test]
fn row_01_one_switch_that_lights_five_lamps_beats_lighting_each() {
    let lamps =
        (1..=5).map(|lamp| action(&format!("Light{lamp}"), "", &format!("lamp{lamp} = true")));
    let all = "lamp1 = true; lamp2 = true; lamp3 = true; lamp4 = true; lamp5 = true";
    let others = [action("Ladder", "", "ladder = true"), action("Switch", "ladder", all)];
    let setup = Setup::new("lamp1; lamp2; lamp3; lamp4; lamp5", lamps.chain(others));
    let outcome = setup.solve();
    assert_eq!(setup.names(&outcome), ["Ladder", "Switch"]);
    assert_eq!(outcome.cost, 2.0);
}

#[test]
fn row_02_endless_begging_does_not_hide_that_nothing_gives_the_key() {
    let actions =
        [action("Beg", "", "coins += 1"), action("Enter", "coins >= 3; key", "inside = true")];
    let outcome = Setup::new("inside", actions).solve();
    assert_eq!(outcome.status, Status::NoPlan);
    assert_eq!(outcome.reason, "Enter needs key, and nothing provides key");
    assert!(outcome.expansions <= 1);
}

#[test]
fn row_03_five_stone_at_two_a_time_take_three_steps() {
    let setup = Setup::new("stone >= 5", [action("Quarry", "", "stone += 2")]);
    assert_eq!(setup.names(&setup.solve()), ["Quarry"; 3]);
}

#[test]
fn row_04_a_key_inside_its_own_chest_shows_the_cycle() {
    let actions = [action("Open", "key", "open = true"), action("Take", "open", "key = true")];
    let outcome = Setup::new("open", actions).solve();
    assert_eq!(outcome.status, Status::NoPlan);
    assert_eq!(
        outcome.reason,
        "Open needs key, Take needs open, and open comes from Open, which closes a cycle: Open -> Take -> Open"
    );
}

#[test]
fn row_05_empty_handed_beside_the_oven_it_harvests_first() {
    let actions = [
        action("Bake", "flour; at_oven", "bread = true; flour = false"),
        action("Grind", "wheat", "flour = true; wheat = false"),
        action("Harvest", "", "wheat = true"),
    ];
    let setup = Setup::new("bread", actions).fact("at_oven", true);
    assert_eq!(setup.names(&setup.solve()), ["Harvest", "Grind", "Bake"]);
}
