//! What must hold of `greedy` and `auto`, on seeded random domains.
//!
//! These domains are small, so `auto` is started from an earlier plan, if only an empty one. That
//! gives its exact search no head start.

use std::sync::Arc;

use super::oracle::{closest, gap, replay};
use super::properties::{ERROR, for_all};
use super::setup::{Game, Setup, follow};
use crate::embed::*;

fn least_cost(setup: &Setup) -> Option<f64> {
    let ((unmet, _), cost) =
        closest(setup, Simulation::new(&setup.snapshot), setup.goal.max_steps)?;
    Some(if unmet == 0 { cost } else { f64::INFINITY })
}

/// Holds every plan that a search reported against the rules, and returns the last outcome.
fn check_plans<'a>(setup: &Setup, outcomes: &'a [Outcome], least: Option<f64>) -> &'a Outcome {
    let mut costs = Vec::new();
    for (index, outcome) in outcomes.iter().enumerate() {
        if outcome.status != Status::Found {
            assert_eq!(outcomes.len(), 1, "a plan was lost: {outcomes:?}");
            break;
        }
        assert_eq!(gap(setup, &replay(setup, &outcome.steps)).0, 0, "{outcome:?}");
        assert!(setup.goal.max_steps == 0 || outcome.steps.len() <= setup.goal.max_steps as usize);
        if index + 1 == outcomes.len() && costs.last() == Some(&outcome.cost) {
            costs.pop();
        }
        assert!(costs.last().is_none_or(|&last| outcome.cost < last), "{outcomes:?}");
        assert_eq!(outcome.earlier_costs, costs);
        costs.push(outcome.cost);
        assert!(!outcome.is_cheapest || least.is_none_or(|least| outcome.cost < least + ERROR));
    }
    outcomes.last().unwrap()
}

#[test]
fn a_plan_is_found_wherever_dijkstra_finds_one_and_each_is_cheaper_than_the_last() {
    let mut search = Search::default();
    for_all(200, |mut setup, _| {
        let least = least_cost(&setup);
        setup.options.algorithm = Algorithm::Dijkstra;
        let (is_solved, limit) =
            (setup.solve().status == Status::Found, setup.options.max_expansions);
        // `greedy` shares its limit, and its exact search gets a small part.
        for (algorithm, factor) in
            [(Algorithm::Greedy, 1 + 9 * u64::from(is_solved)), (Algorithm::Auto, 1)]
        {
            (setup.options.algorithm, setup.options.max_expansions) = (algorithm, factor * limit);
            setup.start_from(&mut search, &[], f64::INFINITY);
            let outcomes = follow(&mut search, u32::MAX, &mut Game::default());
            let last = check_plans(&setup, &outcomes, least);
            assert!(!is_solved || last.status == Status::Found, "{last:?}");
            assert!(
                last.status != Status::NoPlan || !least.is_some_and(f64::is_finite),
                "{last:?}"
            );
        }
        least.is_some()
    });
}

#[test]
fn what_astar_solves_within_a_limit_auto_solves_within_it_for_no_more() {
    for_all(150, |mut setup, seed| {
        setup.limit_targets(seed);
        setup.options.algorithm = Algorithm::AStar;
        setup.options.max_expansions = setup.solve().expansions;
        let exact = setup.solve();
        setup.options.algorithm = Algorithm::Auto;
        let mut search = Search::default();
        setup.start_from(&mut search, &[], f64::INFINITY);
        let last = follow(&mut search, u32::MAX, &mut Game::default()).pop().unwrap();
        let is_solved = exact.is_cheapest;
        assert!(!is_solved || last.status == Status::Found && last.cost < exact.cost + ERROR);
        is_solved
    });
}

#[test]
fn pausing_anywhere_changes_no_plan_and_no_question() {
    for_all(150, |mut setup, seed| {
        setup.limit_targets(seed);
        // With few expansions the exact search gives up, and leaves the rest to the improving.
        setup.options.max_expansions = [600, 2][seed as usize % 2];
        let mut search = Search::default();
        let mut prompt = Game::default();
        setup.start_from(&mut search, &[], f64::INFINITY);
        let outcomes = follow(&mut search, u32::MAX, &mut prompt);
        check_plans(&setup, &outcomes, None);
        let mut slow = Game { answers_every: Some(2 + seed as usize % 2), ..Game::default() };
        setup.start_from(&mut search, &[], f64::INFINITY);
        assert_eq!(follow(&mut search, seed as u32 % 7, &mut slow), outcomes);
        assert_eq!((slow.legs, slow.calls), (prompt.legs, prompt.calls));
        true
    });
}

#[test]
fn any_earlier_steps_lead_to_a_valid_plan_and_a_bound_lets_only_cheaper_ones_through() {
    for_all(150, |setup, seed| {
        let Some(least) = least_cost(&setup).filter(|least| least.is_finite()) else {
            return false;
        };
        let mut random = fastrand::Rng::with_seed(seed);
        let earlier: Vec<_> = (0..random.usize(..12))
            .map(|_| {
                let id = ObjectId { slot: random.u32(..5), generation: 1 };
                let target = if random.bool() { Value::Null } else { Value::Object(id) };
                Step { action: random.usize(..14), target, cost: 0.0, distance: 0.0 }
            })
            .collect();
        let mut search = Search::default();
        for bound in [f64::INFINITY, least + 0.25, least - ERROR] {
            setup.start_from(&mut search, &earlier, bound);
            let outcomes = follow(&mut search, u32::MAX, &mut Game::default());
            let last = check_plans(&setup, &outcomes, Some(least));
            assert!(last.status != Status::Found || outcomes[0].cost < bound, "{outcomes:?}");
            assert!(last.status != Status::NoPlan || bound < least, "{last:?}");
            assert_eq!(search.why_not().is_some(), last.status != Status::Found);
        }
        true
    });
}

impl Setup {
    fn limit_targets(&mut self, seed: u64) {
        for action in &mut self.actions {
            Arc::make_mut(action).max_targets = (seed % 3) as u32;
        }
    }
}
