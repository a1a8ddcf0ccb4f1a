//! Root causes that lie behind a target, a bar or a limit.

use std::sync::Arc;

use super::setup::{Setup, action, at};
use crate::embed::*;

fn diner(tables: &[(&str, &str)]) -> (Setup, Vec<ObjectId>) {
    let actions = [
        at("tables", action("Eat", "seat == target; served", "fed = true; seat = null")),
        at("tables", action("Wait", "seat == target", "served = true")),
        Action { claims_target: true, ..at("tables", action("SitDown", "", "seat = target")) },
    ];
    let mut setup = Setup::new("fed", actions);
    let add = |&(table, guest): &(&str, &str)| {
        let id = setup.add("tables", table, (1.0, 1.0), &[]);
        setup.object(id).claimed_by = Some(guest.into());
        id
    };
    let ids = tables.iter().map(add).collect();
    (setup, ids)
}

#[test]
fn a_fact_that_is_compared_with_the_target_leads_to_its_writer() {
    let (setup, tables) = diner(&[("Booth", "Ann"), ("Bar", "Bob")]);
    let outcome = setup.solve();
    assert_eq!(
        outcome.reason,
        "Eat needs seat == target, and SitDown's targets are all taken: \
         Booth is claimed by Ann, Bar is claimed by Bob"
    );
    assert_eq!((outcome.status, outcome.claimed), (Status::NoPlan, tables));
}

#[test]
fn many_claims_are_counted_in_the_reason_and_all_listed_in_the_outcome() {
    let (setup, tables) = diner(&[("Table", "Ann"); 20]);
    let outcome = setup.solve();
    assert!(outcome.reason.ends_with("by Ann, and 17 more by others"), "{}", outcome.reason);
    assert_eq!(outcome.claimed, tables);
}

#[test]
fn a_fact_of_the_target_leads_to_its_writer() {
    let actions = [
        at("stalls", action("Buy", "target.stock > 0", "fed = true")),
        at("stalls", action("Restock", "crate", "target.stock += 1")),
    ];
    let mut setup = Setup::new("fed", actions);
    setup.add("stalls", "Stall", (1.0, 1.0), &[]);
    assert_eq!(
        setup.solve().reason,
        "Buy needs target.stock > 0, Restock needs crate, and nothing provides crate"
    );
}

#[test]
fn an_effect_through_an_empty_fact_leads_to_its_writer() {
    let actions =
        [action("Sell", "", "gold += ware.price"), at("loot", action("Take", "", "ware = target"))];
    assert_eq!(
        Setup::new("gold > 0", actions).solve().reason,
        "Sell needs ware, and Take has no target: the group \"loot\" is empty"
    );
}

#[test]
fn the_group_of_an_offered_action_goes_unnamed() {
    let rest = at("hidden", action("Rest", "target.soft", "rested = true"));
    let mut setup = Setup::new("rested", [Action { is_offered: true, ..rest }]);
    assert_eq!(setup.solve().reason, "no object offers Rest");
    setup.add("hidden", "Rock", (1.0, 1.0), &[]);
    assert_eq!(
        setup.solve().reason,
        "Rest needs target.soft, which none of the objects that offer Rest meets"
    );
}

#[test]
fn a_bar_on_the_null_target_stops_an_action_that_has_none() {
    for (goal, effect) in [("fed", "fed = true"), ("meals > 0", "meals += 1")] {
        let mut setup = Setup::new(goal, [action("Eat", "", effect)]);
        let bar = Bar { action: 0, target: Some(Value::Null), reason: "has just failed".into() };
        setup.snapshot.bars.push(bar);
        let outcome = setup.solve();
        assert_eq!((outcome.status, &*outcome.reason), (Status::NoPlan, "Eat has just failed"));
    }
}

#[test]
fn flags_that_exclude_each_other_end_an_endless_search() {
    let actions = [
        action("Beg", "", "gold += 1"),
        action("OpenLeft", "key", "key = false; left = true"),
        action("OpenRight", "key", "key = false; right = true"),
        action("Enter", "left; right; gold > 3", "inside = true"),
    ];
    let mut setup = Setup::new("inside", actions).fact("key", true);
    setup.options.max_expansions = 1_000_000;
    let outcome = setup.solve();
    assert_eq!(outcome.status, Status::NoPlan);
    assert!(outcome.reason.starts_with("Enter needs left, right and gold > 3, which never hold"));
}

#[test]
fn a_limit_names_the_lambda_that_has_always_refused() {
    let actions = [
        action("Beg", "", "gold += 1"),
        Action { lambdas: 1, ..action("Sing", "", "merry = true") },
        action("Dine", "stew", "fed = true"),
        action("Cook", "", "stew = true"),
    ];
    let mut setup = Setup::new("fed", actions);
    Arc::make_mut(&mut setup.actions[3]).lambdas = 1;
    setup.options.max_expansions = 50;
    let outcome = setup.solve();
    assert_eq!(outcome.status, Status::Limit);
    assert_eq!(
        outcome.reason,
        "the search reached its limit of 50 expansions before it could meet fed; \
         so far, Dine needs stew, and Cook's lambda refuses"
    );
}

#[test]
fn the_first_condition_that_fails_is_the_one_named() {
    let reason = |requires| {
        let actions = [
            at("stalls", action("Buy", requires, "fed = true")),
            at("wells", action("Draw", "", "water = true")),
        ];
        let mut setup = Setup::new("fed", actions);
        setup.add("stalls", "Stall", (1.0, 1.0), &[]);
        setup.solve().reason
    };
    assert_eq!(reason("coin; water"), "Buy needs coin, and nothing provides coin");
    assert_eq!(
        reason("target.open; coin"),
        "Buy needs target.open, which no target in the group \"stalls\" meets"
    );
    assert_eq!(reason("coin; target.open"), "Buy needs coin, and nothing provides coin");
}

#[test]
fn conditions_that_different_targets_fail_are_named_together() {
    let buy = at("stalls", action("Buy", "target.open; target.stock > 0", "fed = true"));
    let mut setup = Setup::new("fed", [buy]);
    setup.add("stalls", "Shut", (1.0, 1.0), &[("stock", 3.0.into())]);
    setup.add("stalls", "SoldOut", (2.0, 1.0), &[("open", true.into())]);
    assert_eq!(
        setup.solve().reason,
        "Buy needs target.open and target.stock > 0, which no one target meets together"
    );
}

#[test]
fn a_group_with_members_is_not_called_empty() {
    let mut setup = Setup::new("healed", [at("folk", action("Tend", "", "healed = true"))]);
    setup.join("folk", setup.snapshot.actor);
    assert!(setup.solve().reason.ends_with("holds only the agent, which never targets itself"));
    let other = setup.add("folk", "Bob", (1.0, 1.0), &[]);
    setup.object(other).absent = true;
    assert!(setup.solve().reason.ends_with("the agent and objects that are out of the game"));
}

#[test]
fn too_few_steps_name_the_condition_on_the_target() {
    let actions = [
        at("sites", action("Deliver", "planks > 0", "planks -= 1; target.missing -= 1")),
        action("Take", "", "planks += 1"),
        at("sites", action("Build", "target.missing == 0", "built = true")),
    ];
    let mut setup = Setup::new("built", actions);
    setup.add("sites", "House", (1.0, 1.0), &[("missing", 2.0.into())]);
    setup.goal.max_steps = 1;
    assert_eq!(
        setup.solve().reason,
        "max_steps is 1, and no plan that short meets built: Build needs target.missing == 0, and \
         Deliver needs planks > 0"
    );
}
