//! Each case against itself with ten times as many actions that cannot matter to the goal.

use std::sync::Arc;

use anyhow::{Context, Result};
use goap_planner::embed::{Action, Decision, Effect, Expr, Name, Scope};

use crate::case::Case;
use crate::clock::{batch, race};
use crate::planners::ours::Ours;
use crate::report::{Ratios, Report, duration, table, times};

const FACTOR: usize = 10;

pub fn run(cases: &[Case], report: &mut Report) -> Result<()> {
    let (mut rows, mut ratios) = (Vec::new(), Ratios::default());
    for case in cases {
        let decision = with_chores(&case.decision)?;
        let crowded = Case { name: case.name.clone(), path: case.path.clone(), decision };
        let (mut plain, mut with_more) = (Ours::checked(case)?, Ours::checked(&crowded)?);
        let [before, after] = race([batch(|| plain.plan()), batch(|| with_more.plan())]);
        ratios.0.push((after / before, &case.name));
        rows.push([case.name.clone(), duration(before), duration(after), times(after / before)]);
    }
    table("With ten times as many unrelated actions", ["Case", "Without", "With", "Time"], &rows);
    if let Some((worst, case)) = ratios.greatest() {
        let measured = format!("{} on {case}", times(worst));
        report.verdict("Unrelated actions add at most 10%, each case", measured, worst <= 1.1);
    }
    Ok(())
}

/// Puts chores before each action. Each can run when that action can, and changes a flag and a
/// counter of its own, which the agent declares.
fn with_chores(decision: &Decision) -> Result<Decision> {
    let mut crowded = Decision { actions: Vec::new(), ..decision.clone() };
    let snapshot = Arc::make_mut(&mut crowded.snapshot);
    let facts = &mut snapshot.objects.get_mut(snapshot.actor).context("no actor")?.facts;
    for (index, action) in decision.actions.iter().enumerate() {
        for number in index * FACTOR..(index + 1) * FACTOR {
            let name = format!("chore_{number}");
            facts.set(Name::new(&format!("{name}_count")), 0.0.into());
            let undone = Expr::parse(&format!("not {name}_done"), Scope::Action)?;
            let effects = [format!("{name}_done = true"), format!("{name}_count += 1")];
            let effects = effects.iter().map(|text| Effect::parse(text, Scope::Action));
            crowded.actions.push(Arc::new(Action {
                name: name.into(),
                requires: action.requires.iter().cloned().chain([undone]).collect(),
                effects: effects.collect::<Result<_, _>>()?,
                ..Action::default()
            }));
        }
        crowded.actions.push(action.clone());
    }
    Ok(crowded)
}
