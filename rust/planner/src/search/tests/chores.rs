//! Long plans with objects and travel.

use super::oracle::{gap, replay};
use super::setup::{Game, Setup, action, at, costing, follow};
use crate::embed::*;

fn scatter(setup: &mut Setup, group: &str, count: usize, facts: &[(&str, Value)]) -> Vec<ObjectId> {
    let mut random = fastrand::Rng::with_seed(group.len() as u64);
    let mut place = || (random.u32(..200) as f32, random.u32(..200) as f32);
    (0..count).map(|index| setup.add(group, &format!("{group}{index}"), place(), facts)).collect()
}

fn with(algorithm: Algorithm, mut setup: Setup) -> Setup {
    (setup.options.algorithm, setup.options.max_expansions) = (algorithm, 300);
    setup
}

fn round(posts: usize) -> (Setup, Vec<ObjectId>) {
    let check = at("posts", action("Check", "not target.seen", "target.seen = true"));
    let mut setup = Setup::new("count('posts', not it.seen) == 0", [check]);
    let posts = scatter(&mut setup, "posts", posts, &[]);
    (setup, posts)
}

fn firewood(logs: usize, wanted: usize) -> Setup {
    let actions = [
        at("logs", action("Take", "not target.taken; load < 3", "target.taken = true; load += 1")),
        at("piles", action("Stack", "load > 0", "stored += load; load = 0")),
    ];
    let mut setup = Setup::new(&format!("stored >= {wanted}"), actions);
    scatter(&mut setup, "logs", logs, &[]);
    scatter(&mut setup, "piles", 1, &[]);
    setup
}

fn solved(setup: &Setup) -> Outcome {
    let outcome = setup.solve();
    assert_eq!(outcome.status, Status::Found, "{outcome:?}");
    assert_eq!(gap(setup, &replay(setup, &outcome.steps)).0, 0);
    outcome
}

#[test]
fn greedy_hauls_full_loads_and_takes_no_log_too_many() {
    let outcome = solved(&with(Algorithm::Greedy, firewood(60, 31)));
    assert_eq!((outcome.steps.len(), outcome.is_cheapest), (31 + 11, false));
}

#[test]
fn a_chore_that_needs_more_of_a_group_than_is_grounded_at_first_gets_a_plan() {
    assert_eq!(solved(&with(Algorithm::Greedy, firewood(300, 150))).steps.len(), 200);
}

#[test]
fn a_sum_over_a_group_is_understood() {
    let actions = [at("beds", action("Water", "target.dry > 0", "target.dry -= 1"))];
    let mut setup = Setup::new("sum('beds', it.dry) <= 0", actions);
    scatter(&mut setup, "beds", 20, &[("dry", 3.0.into())]);
    let outcome = solved(&with(Algorithm::Greedy, setup));
    assert!(outcome.steps.len() == 60 && outcome.expansions < 5, "{outcome:?}");
}

#[test]
fn script_that_refuses_targets_and_prices_them_hides_no_long_plan() {
    let take = action("Take", "not target.taken; even(target)", "target.taken = true; wood += 1");
    let mut setup =
        Setup::new("wood >= 20", [costing("1 + even(wood) + distance", at("logs", take))]);
    scatter(&mut setup, "logs", 50, &[]);
    assert_eq!(solved(&with(Algorithm::Auto, setup)).steps.len(), 20);
}

#[test]
fn a_first_plan_asks_only_for_the_paths_that_it_walks() {
    let (mut setup, _) = round(40);
    setup.snapshot.travel = Travel::Paths { least_per_unit: 1.0 };
    let mut game = Game::default();
    let outcome = with(Algorithm::Greedy, setup).solve_with(&mut game);
    assert_eq!((outcome.steps.len(), game.legs.len()), (40, 40));
}

#[test]
fn auto_shortens_a_round_however_it_is_paused_and_keeps_its_plan_at_the_limit() {
    let mut setup = with(Algorithm::Auto, round(30).0);
    setup.snapshot.travel = Travel::Paths { least_per_unit: 1.0 };
    let mut search = Search::default();
    setup.start(&mut search);
    let outcomes = follow(&mut search, u32::MAX, &mut Game::default());
    let (first, last) = (&outcomes[0], &outcomes[outcomes.len() - 1]);
    assert!(last.status == Status::Found && !last.is_cheapest && last.cost < first.cost);
    assert_eq!(gap(&setup, &replay(&setup, &last.steps)).0, 0);
    setup.start(&mut search);
    let mut slow = Game { answers_every: Some(2), ..Game::default() };
    assert_eq!(follow(&mut search, 3, &mut slow), outcomes);
}

#[test]
fn a_mended_plan_keeps_the_steps_that_still_run() {
    let (mut setup, posts) = round(30);
    setup = with(Algorithm::Greedy, setup);
    let visit = |&id| Step { action: 0, target: Value::Object(id), cost: 0.0, distance: 0.0 };
    let earlier: Vec<_> = posts[..29].iter().map(visit).collect();
    setup.object(posts[3]).facts.set(Name::new("seen"), true.into());
    let mut search = Search::default();
    setup.start_from(&mut search, &earlier, f64::INFINITY);
    let mended = follow(&mut search, u32::MAX, &mut Game::default()).remove(0);
    let targets: Vec<_> = mended.steps.iter().filter_map(|step| step.target.as_object()).collect();
    assert_eq!(targets, [&posts[..3], &posts[4..]].concat());
}

#[test]
fn actions_that_cannot_help_change_nothing() {
    let mut setup = with(Algorithm::Greedy, firewood(30, 12));
    let before = solved(&setup);
    let drop = action("Drop", "load > 0", "load = 0");
    let buy = at("shops", action("Buy", "", "stored += 100"));
    setup.actions.extend([drop.into(), buy.into()]);
    assert_eq!(solved(&setup).steps, before.steps);
}
