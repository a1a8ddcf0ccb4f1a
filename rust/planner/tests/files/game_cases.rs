//! The game problems in `tests/cases`, whose best costs are known.

use goap_planner::embed::*;

pub fn files() -> Vec<String> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// The plan's cost by the plain rules, if each step is allowed and the goal then holds.
fn replay(decision: &Decision, steps: &[Step]) -> Option<f64> {
    let (mut state, mut cost) = (Simulation::new(&decision.snapshot), 0.0);
    for Step { action, target, .. } in steps {
        cost += state.step(*action, &decision.actions[*action], target, &mut NoHost).ok()?;
    }
    let holds = |it: &Expr| state.holds(&it.root, Context::GOAL, &mut NoHost) == Ok(true);
    decision.goal.conditions.iter().all(holds).then_some(cost)
}

#[test]
fn every_algorithm_meets_each_expect_with_a_plan_that_replays() {
    for file in files() {
        let mut decision = Decision::read(file.as_bytes()).unwrap();
        decision.options.max_expansions = 500_000;
        for (name, algorithm) in ALGORITHMS {
            decision.options.algorithm = algorithm;
            let outcome = crate::search(&decision, &mut NoHost);
            let what = format!("{name} on {}: {outcome:?}", decision.name);
            let Expect::Cost(least) = decision.expect.unwrap() else {
                assert!(outcome.status == Status::NoPlan && !outcome.reason.is_empty(), "{what}");
                continue;
            };
            let most = match algorithm {
                _ if outcome.is_cheapest => least,
                Algorithm::Weighted => least * decision.options.weight,
                Algorithm::Greedy => f64::INFINITY,
                _ => panic!("not proven cheapest: {what}"),
            };
            assert_eq!(outcome.status, Status::Found, "{what}");
            assert!((least..=most).contains(&outcome.cost), "{what}");
            assert_eq!(replay(&decision, &outcome.steps), Some(outcome.cost), "{what}");
        }
    }
}
