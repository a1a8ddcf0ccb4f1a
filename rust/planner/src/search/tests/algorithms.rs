//! Algorithms, limits, partial plans and what is left out of a search.

use std::sync::Arc;

use super::setup::{Game, Setup, action, costing, finish};
use crate::embed::*;

/// Greed for the bound picks the dear way, which looks one step from done.
fn tempting() -> Setup {
    let actions = [
        costing("3", action("Buy", "", "gold += 1")),
        costing("2", action("Prepare", "", "ready = true")),
        costing("2", action("Earn", "ready", "gold += 1")),
    ];
    Setup::new("gold >= 4", actions)
}

#[test]
fn anytime_reports_ever_cheaper_plans_and_ends_with_the_cheapest() {
    let (mut setup, mut search, mut costs) = (tempting(), Search::default(), Vec::new());
    setup.options.algorithm = Algorithm::Anytime;
    setup.start(&mut search);
    let outcome = loop {
        match search.step(1, &mut NoHost) {
            Progress::Improved(outcome) => costs.push(outcome.cost),
            Progress::Done(outcome) => break outcome,
            _ => {}
        }
    };
    assert_eq!((costs[0], outcome.cost), (12.0, 10.0));
    assert!(costs.is_sorted_by(|a, b| a > b));
}

#[test]
fn weighted_trades_cost_for_expansions() {
    let mut setup = tempting();
    let exact = setup.solve();
    setup.options.algorithm = Algorithm::Weighted;
    let quick = setup.solve();
    assert!(quick.cost <= 2.0 * exact.cost && quick.expansions < exact.expansions);
}

#[test]
fn backward_regresses_constants_and_says_when_it_cannot() {
    let mut setup = tempting();
    setup.options.algorithm = Algorithm::Backward;
    let outcome = setup.solve();
    assert_eq!((outcome.cost, &*outcome.reason), (10.0, ""));
    setup.actions.push(Arc::new(action("Invest", "", "gold *= 2")));
    let outcome = setup.solve();
    assert_eq!(outcome.cost, 5.0);
    assert_eq!(
        outcome.reason,
        "backward search cannot handle Invest's effect gold *= 2, so astar ran instead"
    );
}

#[test]
fn backward_leaves_to_astar_the_conditions_that_would_split_or_nest_without_bound() {
    let joined = |count, part: fn(usize) -> String| Vec::from_iter((0..count).map(part)).join("; ");
    let raise = action("Raise", "", &joined(40, |n| format!("x{n} += 1")));
    let exclusions = joined(40, |n| format!("x{n} != 0"));
    let cases = [
        (&*exclusions, "", "the goal's 40 conditions that exclude a number"),
        ("done", &*exclusions, "Finish's 40 conditions that exclude a number"),
        (&joined(300, |n| format!("x0 > {n}e-3")), "", "the goal's 300 conditions on numbers"),
    ];
    for (goal, requires, cause) in cases {
        let mut setup =
            Setup::new(goal, [raise.clone(), action("Finish", requires, "done = true")]);
        setup.options.algorithm = Algorithm::Backward;
        let outcome = setup.solve();
        assert_eq!(outcome.status, Status::Found);
        assert_eq!(
            outcome.reason,
            format!("backward search cannot handle {cause}, so astar ran instead")
        );
    }
}

#[test]
fn max_steps_keeps_a_dearer_but_shorter_way_to_the_same_state() {
    let actions = [
        action("Walk", "", "half = true"),
        action("WalkOn", "half", "there = true; half = false"),
        costing("5", action("Ride", "", "there = true; half = false")),
        action("Knock", "there", "done = true"),
    ];
    let mut setup = Setup::new("done", actions);
    assert_eq!(setup.solve().cost, 3.0);
    setup.goal.max_steps = 2;
    assert_eq!(setup.names(&setup.solve()), ["Ride", "Knock"]);
}

#[test]
fn a_partial_plan_meets_what_can_be_met_and_then_narrows_the_shortfall() {
    let actions = [action("Beg", "", "gold += 1"), action("Chop", "wood < 3", "wood += 1")];
    let mut setup = Setup::new("key; gold >= 2; wood >= 9", actions);
    setup.goal.allow_partial = true;
    let outcome = setup.solve();
    assert_eq!((outcome.status, outcome.cost), (Status::Partial, 5.0));
    assert_eq!(outcome.reason, "nothing provides key");
    assert!(outcome.expansions < 1_000);
}

#[test]
fn a_search_that_hits_a_limit_gives_the_closest_plan_seen() {
    let mut setup = Setup::new("gold >= 100", [action("Beg", "", "gold += 1")]);
    setup.options.algorithm = Algorithm::AStar;
    (setup.goal.allow_partial, setup.options.max_expansions) = (true, 7);
    let outcome = setup.solve();
    assert_eq!((outcome.status, outcome.steps.len()), (Status::Partial, 7));
}

#[test]
fn an_unreachable_goal_is_a_proof_however_low_the_limit() {
    let actions = [
        action("Beg", "", "gold += 1"),
        action("Open", "gold > 5; key", "open = true"),
        action("Take", "open", "key = true"),
    ];
    let mut setup = Setup::new("open", actions);
    setup.options.max_expansions = 0;
    assert_eq!(setup.solve().status, Status::NoPlan);
}

#[test]
fn only_actions_that_move_a_fact_the_right_way_matter_unless_a_lambda_looks() {
    let mut actions = vec![
        action("Earn", "", "gold += 1; tired = true"),
        action("Spend", "", "gold -= 1; hat = true"),
        action("Whisper", "", "secret = true"),
    ];
    let setup = Setup::new("gold >= 2", actions.clone());
    let task = Task::compile(&setup.actions, &setup.goal);
    assert_eq!((task.relevant_actions(), task.uses_script()), (&[0][..], false));
    actions[0].lambdas = 1;
    let setup = Setup::new("gold >= 2", actions);
    assert!(Task::compile(&setup.actions, &setup.goal).uses_script());
    assert_eq!(setup.names(&setup.solve()), ["Whisper", "Earn", "Earn"]);
}

#[test]
fn equal_plans_go_by_the_order_of_the_actions() {
    for names in [["Zig", "Amble"], ["Amble", "Zig"]] {
        let ways = names.map(|name| action(name, "", &format!("by_{name} = true")));
        let setup = Setup::new("by_Amble or by_Zig", ways);
        assert_eq!(setup.names(&setup.solve()), names[..1]);
    }
}

#[test]
fn more_flags_and_actions_than_fit_in_a_word_plan_the_same() {
    for length in [63, 64, 65, 130, 300] {
        let link =
            |n| action("Link", &format!("f{n}"), &format!("f{} = true; f{n} = false", n + 1));
        let mut setup =
            Setup::new(&format!("f{length}"), (0..length).rev().map(link)).fact("f0", true);
        for (_, algorithm) in ALGORITHMS {
            setup.options.algorithm = algorithm;
            assert_eq!(setup.solve().steps.len(), length);
        }
    }
}

#[test]
fn a_paused_search_moves_to_another_thread_and_release_frees_its_snapshot() {
    let (setup, mut search) = (tempting(), Search::default());
    let snapshot = Arc::new(setup.snapshot.clone());
    search.start(&Arc::new(Task::compile(&setup.actions, &setup.goal)), &snapshot, setup.options);
    assert_eq!(search.step(1, &mut NoHost), Progress::Paused);
    let moved = std::thread::spawn(move || (finish(&mut search, 1, &mut Game::default()), search));
    let (outcome, mut search) = moved.join().unwrap();
    assert_eq!(outcome.cost, 10.0);
    search.release();
    assert_eq!(Arc::strong_count(&snapshot), 1);
}
