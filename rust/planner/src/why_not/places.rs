//! Counts why each of an action's targets fails, where it chooses among them by place.

use indexmap::IndexMap;

use super::Inquiry;
use crate::analysis::{self, Outlook, candidates};
use crate::expr::{FactKey, Node};
use crate::model::{Position, Targeting, Value};
use crate::state::{Cause, Evidence, MOST_TARGETS, Setback};
use crate::task::Op;
use crate::wording::list;

/// What turns some targets away.
#[derive(PartialEq, Eq, Hash)]
enum Bin<'a> {
    Condition(usize),
    Claimed(&'a str),
    Barred,
    NoPath,
    Other,
}

/// How far the op got at each target that the agent knows, if it weighs places.
fn causes(outlook: Outlook<'_>, op: &Op, setback: &Setback) -> Option<Vec<(Value, Cause)>> {
    let (mut causes, snapshot) = (setback.by_target.clone()?, outlook.scene.snapshot);
    for target in
        candidates(outlook.scene, op).iter().copied().map(Value::Object).take(MOST_TARGETS)
    {
        if causes.iter().all(|it| it.0 != target) {
            let cause = analysis::obstacle(outlook, op, Some(&target));
            causes.push((target, cause.unwrap_or_default()));
        }
    }
    causes.retain(|it| {
        it.1 != Cause::NoTarget && it.0.as_object().is_none_or(|id| snapshot.knows(id))
    });
    Some(causes)
}

/// The places that a search has weighed, each with why it was refused, if it was.
pub fn tried_places(outlook: Outlook<'_>, evidence: &Evidence) -> Vec<(Position, Option<String>)> {
    let (snapshot, mut tried) = (outlook.scene.snapshot, Vec::new());
    let ops = outlook.scene.task.ops.iter().zip(&evidence.setbacks);
    for (op, setback) in ops.filter(|it| it.1.by_target.as_ref().is_some_and(|it| !it.is_empty())) {
        for (target, cause) in causes(outlook, op, setback).into_iter().flatten() {
            let holders = target.as_object().and_then(|id| snapshot.objects.claimed_by(id));
            let why = match cause {
                Cause::Untried | Cause::Passed => None,
                Cause::Unqualified(at) | Cause::Script(at) | Cause::Distance(at) => {
                    Some(format!("needs {}", op.action.requires[op.checks.all[at].condition].text))
                }
                Cause::Claimed => holders.map(|it| format!("claimed by {it}")),
                Cause::Barred => Some("barred for now".into()),
                Cause::NoPath => Some("no path".into()),
                Cause::Lambda(_) => Some("a lambda refuses".into()),
                _ => Some("its cost or an effect has no answer".into()),
            };
            tried.extend(snapshot.position_of(&target).map(|at| (at, why)));
        }
    }
    tried
}

impl Inquiry<'_> {
    /// As in "Hide can use none of its 5 points: 3 fail not sees(foe, target), and 2 have no path".
    pub(super) fn count_refusals(&self, op: &Op, setback: &Setback) -> Option<String> {
        let (snapshot, causes) = (self.scene.snapshot, causes(self.outlook, op, setback)?);
        if causes.len() < 2 || setback.no_answer.is_some() || setback.cause >= Cause::Cost {
            return None;
        }
        let mut bins = IndexMap::<Bin<'_>, usize>::new();
        for (target, cause) in &causes {
            let holders = target.as_object().and_then(|id| snapshot.objects.claimed_by(id));
            let bin = match *cause {
                Cause::Unqualified(at) | Cause::Script(at) | Cause::Distance(at) => {
                    Bin::Condition(op.checks.all[at].condition)
                }
                Cause::Claimed => holders.map_or(Bin::Other, |it| Bin::Claimed(it)),
                Cause::Barred => Bin::Barred,
                Cause::NoPath => Bin::NoPath,
                _ => Bin::Other,
            };
            *bins.entry(bin).or_default() += 1;
        }
        bins.sort_by_key(|bin, _| !matches!(bin, Bin::Condition(_)));
        let clauses: Vec<_> =
            bins.iter().map(|(bin, &count)| self.clause(op, bin, count)).collect();
        let which = match op.action.targeting {
            Targeting::Group(_) if op.action.is_offered => "objects that offer it".into(),
            Targeting::Group(group) => format!("targets in the group \"{group}\""),
            _ => "points".into(),
        };
        let clauses = list(&clauses.iter().map(String::as_str).collect::<Vec<_>>());
        Some(format!("{} can use none of the {} {which}: {clauses}", op.action.name, causes.len()))
    }

    fn clause(&self, op: &Op, bin: &Bin<'_>, count: usize) -> String {
        let verb = |one, many| if count == 1 { one } else { many };
        match bin {
            Bin::Condition(line) => {
                let condition = &op.action.requires[*line];
                format!(
                    "{count} {} {}{}",
                    verb("fails", "fail"),
                    condition.text,
                    self.subject(&condition.root)
                )
            }
            Bin::Claimed(holders) => format!("{count} {} claimed by {holders}", verb("is", "are")),
            Bin::Barred => format!("{count} {} barred for now", verb("is", "are")),
            Bin::NoPath => format!("{count} {} no path", verb("has", "have")),
            Bin::Other => format!("{count} {} otherwise", verb("fails", "fail")),
        }
    }

    /// Names the first object that a fact in the condition holds, as in " (enemy is Player)".
    fn subject(&self, condition: &Node) -> String {
        let mut words = None;
        condition.visit(&mut |node| {
            if words.is_none()
                && let Some(name) = FactKey::direct(node).and(node.spell())
                && let Ok(held @ Value::Object(_)) = self.at_start(node, &Value::Null)
            {
                words = Some(format!(" ({name} is {})", self.scene.snapshot.describe(&held)));
            }
        });
        words.unwrap_or_default()
    }
}
