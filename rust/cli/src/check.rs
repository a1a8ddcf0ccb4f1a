//! `goap check`.

use std::path::{Path, PathBuf};

use goap_planner::embed::{Expect, Outcome, TOLERANCE};
use goap_planner::{Algorithm, Options, Status};

use crate::run::{decimal, run};
use crate::{Exit, file, print, report};

pub fn check(files: &[PathBuf]) -> Exit {
    let exits: Vec<_> = files.iter().map(|path| check_file(path)).collect();
    if files.len() > 1 {
        let passed = exits.iter().filter(|&&exit| exit == Exit::Success).count();
        print(&format!("{passed} of {} files passed", files.len()));
    }
    let worst_first = [Exit::BadInput, Exit::Failure, Exit::Limit];
    worst_first.into_iter().find(|exit| exits.contains(exit)).unwrap_or(Exit::Success)
}

fn check_file(path: &Path) -> Exit {
    let name = file::name(path);
    let Some(mut decision) = file::load(path) else {
        print(&format!("BAD    {name}"));
        return Exit::BadInput;
    };
    // `expect` is about the goal itself, and a partial plan would hide a proof or a limit.
    decision.goal.allow_partial &= decision.expect.is_none();
    let run = run(&decision, 1);
    for assumption in &run.assumptions {
        report("note", &format!("{name}: {assumption}"));
    }
    let outcome = &run.outcome;
    let found = match outcome.status {
        Status::Found => format!("cost {}", decimal(outcome.cost)),
        Status::Partial => format!("a partial plan of cost {}", decimal(outcome.cost)),
        Status::NoPlan => format!("no plan: {}", outcome.reason),
        Status::Limit => format!("gave up: {}", outcome.reason),
    };
    let (exit, mark, wanted) = match decision.expect {
        _ if outcome.status == Status::Limit => (Exit::Limit, "LIMIT", String::new()),
        None => (Exit::Success, "ok", "no `expect`; ".into()),
        Some(Expect::Cost(least)) if is_undecided(outcome, least, decision.options) => (
            Exit::Limit,
            "LIMIT",
            format!("expected cost {}; not proven cheapest: ", decimal(least)),
        ),
        Some(expect) if meets(outcome, expect, decision.options) => {
            (Exit::Success, "ok", String::new())
        }
        Some(Expect::Cost(cost)) => {
            (Exit::Failure, "FAIL", format!("expected cost {}, but found ", decimal(cost)))
        }
        Some(Expect::Solvable) => (Exit::Failure, "FAIL", "expected a plan, but found ".into()),
        Some(Expect::Unsolvable) => (Exit::Failure, "FAIL", "expected no plan, but found ".into()),
    };
    print(&format!("{mark:6} {name}: {wanted}{found} ({})", run.effort()));
    exit
}

/// Whether the plan cannot be held to the least cost, since it is not proven cheapest. One that
/// costs less than that is wrong all the same, and `weighted` has a promise of its own.
fn is_undecided(outcome: &Outcome, least: f64, options: Options) -> bool {
    outcome.status == Status::Found
        && !outcome.is_cheapest
        && options.algorithm != Algorithm::Weighted
        && outcome.cost >= least - slack(least)
}

/// Long sums of large costs gather more error than the tolerance.
fn slack(cost: f64) -> f64 {
    TOLERANCE.max(cost * 1e-12)
}

fn meets(outcome: &Outcome, expect: Expect, options: Options) -> bool {
    let least = match expect {
        Expect::Cost(least) => least,
        Expect::Solvable => return outcome.status == Status::Found,
        Expect::Unsolvable => return outcome.status == Status::NoPlan,
    };
    let weight = if options.algorithm == Algorithm::Weighted { options.weight } else { 1.0 };
    let slack = slack(least);
    outcome.status == Status::Found
        && (least - slack..=least * weight + slack).contains(&outcome.cost)
}
