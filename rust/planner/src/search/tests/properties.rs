//! What must hold of every search, on seeded random domains. `GOAP_SEEDS` asks for more of them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::oracle::{closest, gap, replay};
use super::random::{describe, domain};
use super::setup::{Game, Setup, finish};
use crate::embed::*;

pub const ERROR: f64 = 1e-6;

/// Runs a check on domains whose goal is unmet. It must apply to at least a third of them.
pub fn for_all(seeds: u64, mut check: impl FnMut(Setup, u64) -> bool) {
    let seeds = std::env::var("GOAP_SEEDS").map_or(seeds, |seeds| seeds.parse().unwrap());
    let domains = (0..).map(|seed| (domain(seed), seed));
    // Most random goals are hopeless or one step away, so only some of those are kept.
    let is_telling = |(setup, seed): &(Setup, u64)| {
        let mut brief = setup.clone();
        (brief.options.algorithm, brief.options.max_expansions) = (Algorithm::AStar, 40);
        gap(setup, &Simulation::new(&setup.snapshot)).0 > 0
            && (seed % 11 == 0 || brief.solve().steps.len() > 1)
    };
    let applied = domains.filter(is_telling).take(seeds as usize).filter(|(setup, seed)| {
        catch_unwind(AssertUnwindSafe(|| check(setup.clone(), *seed)))
            .unwrap_or_else(|_| panic!("seed {seed}: {}", describe(setup)))
    });
    assert!(applied.count() as u64 * 3 >= seeds);
}

/// Searches as if the problem had proved hard at once, with the landmark-cut lane in the lead.
fn finish_escalated(search: &mut Search) -> Outcome {
    loop {
        if let Progress::Done(outcome) = search.step(0, &mut Game::default()) {
            return outcome;
        }
        search.scheduler.exact.hurry();
    }
}

fn check_outcome(setup: &Setup, outcome: &Outcome, truth: Option<((usize, u64), f64)>) {
    let (start, end) =
        (gap(setup, &Simulation::new(&setup.snapshot)), gap(setup, &replay(setup, &outcome.steps)));
    assert_eq!(outcome.status == Status::Found, end.0 == 0, "{outcome:?}");
    assert_eq!(outcome.status == Status::Partial, end.0 > 0 && end < start, "{outcome:?}");
    assert!(outcome.status == Status::Found || !outcome.reason.is_empty());
    assert!(setup.goal.max_steps == 0 || outcome.steps.len() <= setup.goal.max_steps as usize);
    // Steps that cost nothing can go on for ever, and so can a search that has to rule them out.
    let Some((least_gap, least)) =
        truth.filter(|_| outcome.expansions < setup.options.max_expansions)
    else {
        return;
    };
    if least_gap.0 == 0 {
        let most = match setup.options.algorithm {
            _ if outcome.is_cheapest => least,
            Algorithm::Weighted => least * setup.options.weight,
            Algorithm::Greedy => f64::INFINITY,
            _ => panic!("it is not proven cheapest: {outcome:?}"),
        };
        assert_eq!(outcome.status, Status::Found, "{outcome:?}");
        assert!((least - ERROR..=most + ERROR).contains(&outcome.cost), "{least} {outcome:?}");
    } else if setup.goal.allow_partial {
        assert!(
            end == least_gap && (outcome.cost - least).abs() < ERROR,
            "{truth:?} {end:?} {outcome:?}"
        );
    } else {
        assert_eq!(outcome.status, Status::NoPlan);
    }
}

#[test]
fn every_algorithm_agrees_with_an_independent_dijkstra() {
    let (mut search, mut limits, mut decided) = (Search::default(), 0, 0);
    for_all(300, |mut setup, _| {
        let truth = closest(&setup, Simulation::new(&setup.snapshot), setup.goal.max_steps);
        for (_, algorithm) in ALGORITHMS {
            setup.options.algorithm = algorithm;
            setup.start(&mut search);
            let outcome = finish(&mut search, u32::MAX, &mut Game::default());
            check_outcome(&setup, &outcome, truth);
            assert_eq!(search.why_not().is_some(), outcome.status != Status::Found);
            limits += usize::from(truth.is_some() && outcome.status == Status::Limit);
            decided += usize::from(truth.is_some());
            setup.start(&mut search);
            check_outcome(&setup, &finish_escalated(&mut search), truth);
        }
        truth.is_some()
    });
    assert!(limits * 200 <= decided, "{limits} of {decided} searches gave up");
}

#[test]
fn no_heuristic_overestimates() {
    for_all(100, |mut setup, _| {
        (setup.goal.max_steps, setup.goal.allow_partial, setup.options.max_expansions) =
            (0, false, 20);
        setup.options.algorithm = Algorithm::AStar;
        let mut checked = false;
        for lane in 0..2 {
            let mut search = Search::default();
            setup.start(&mut search);
            let _ = if lane == 0 {
                finish(&mut search, 9, &mut Game::default())
            } else {
                finish_escalated(&mut search)
            };
            let bounds = search.scheduler.exact.bounds(&search.problem.as_ref().unwrap().0);
            for (steps, bound) in bounds.into_iter().filter(|node| node.1 > 0.0) {
                if let Some(((0, _), least)) = closest(&setup, replay(&setup, &steps), 0) {
                    assert!(
                        bound <= least + ERROR,
                        "lane {lane}: {bound} > {least} after {steps:?}"
                    );
                }
                checked = true;
            }
        }
        checked
    });
}

#[test]
fn pauses_and_late_answers_and_earlier_searches_change_nothing() {
    let mut used = Search::default();
    for_all(200, |mut setup, seed| {
        setup.options.algorithm = ALGORITHMS[seed as usize / 5 % ALGORITHMS.len()].1;
        for action in &mut setup.actions {
            std::sync::Arc::make_mut(action).max_targets = (seed % 3) as u32;
        }
        let mut prompt = Game::default();
        let outcome = setup.solve_with(&mut prompt);
        replay(&setup, &outcome.steps);
        let mut slow = Game { answers_every: Some(1 + seed as usize % 3), ..Game::default() };
        setup.start(&mut used);
        assert_eq!(finish(&mut used, seed as u32 % 7, &mut slow), outcome);
        assert_eq!((slow.legs, slow.calls), (prompt.legs, prompt.calls));
        if seed % 4 == 0 {
            used.release();
        }
        true
    });
}

#[test]
fn few_targets_at_first_never_hide_a_plan() {
    for_all(100, |mut setup, _| {
        let status = setup.solve().status;
        for action in &mut setup.actions {
            std::sync::Arc::make_mut(action).max_targets = 1;
        }
        let narrow = setup.solve().status;
        assert!(status != Status::Found || narrow != Status::NoPlan);
        assert!(status != Status::NoPlan || narrow != Status::Found);
        status == Status::Found
    });
}
