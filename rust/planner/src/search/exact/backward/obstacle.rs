//! What keeps a task from being searched from the goal.

use crate::expand::Expander;
use crate::expr::Assign;
use crate::host::NoHost;
use crate::state::{Frame, Scene, cell};
use crate::task::{Check, Checks, Code, Op, Place, Stage, Write};

/// The most conditions on numbers in one list. Regression recurses once for each.
const MAX_COMPARISONS: usize = 256;

/// The most of them that exclude a number. Each doubles the subgoals of one expansion, within which
/// no limit is checked.
const MAX_EXCLUSIONS: usize = 10;

/// Words for the conditions, if they are too many to regress.
fn excess(checks: &Checks) -> Option<String> {
    let comparisons = &checks.all[checks.at(Stage::State)];
    let excludes = |check: &&Check| matches!(check.code, Code::Bounded(it, _) if !it.inside && (it.high - it.low).is_finite());
    match (comparisons.len(), comparisons.iter().filter(excludes).count()) {
        (all, _) if all > MAX_COMPARISONS => Some(format!("{all} conditions on numbers")),
        (_, some) if some > MAX_EXCLUSIONS => {
            Some(format!("{some} conditions that exclude a number"))
        }
        _ => None,
    }
}

/// Why the task cannot be searched from the goal, if it cannot.
pub fn obstacle(scene: Scene<'_>, expander: &Expander) -> Option<String> {
    let (task, frame) = (scene.task, Frame::new(scene, &expander.store, &expander.start));
    let is_number = |code: &Code| frame.number(code, &mut NoHost).is_ok();
    let can_undo = |write: &Write| match (&write.place, &write.value) {
        (Place::Unread(before), Code::Constant(value)) => {
            write.assign != Assign::Multiply && value.as_number().is_some() && is_number(before)
        }
        _ => write.as_count().is_some(),
    };
    let obstacle = |op: &Op| {
        let (name, action) = (&op.action.name, &op.action);
        let check = op.checks.all.iter().find(|check| !check.is_plain());
        let write = op.writes.iter().find(|write| !can_undo(write));
        (check.map(|check| format!("{name}'s condition {}", action.requires[check.condition].text)))
            .or_else(|| {
                write.map(|write| format!("{name}'s effect {}", action.effects[write.effect].text))
            })
            .or_else(|| {
                (!op.is_plain()).then(|| format!("{name}'s target, lambda or computed cost"))
            })
            .or_else(|| excess(&op.checks).map(|words| format!("{name}'s {words}")))
    };
    let check = task.checks.all.iter().find(|check| !check.is_plain());
    let mut slots = task.layout.slot_words().zip(&task.layout.slots);
    let text = slots.find(|&(word, _)| cell::number(expander.start[word]).is_none());
    let obstacle = (check.map(|check| {
        format!("the goal's condition {}", task.goal.conditions[check.condition].text)
    }))
    .or_else(|| excess(&task.checks).map(|words| format!("the goal's {words}")))
    .or_else(|| task.ops.iter().find_map(obstacle))
    .or_else(|| text.map(|(_, key)| format!("{}, which holds no number", key.name())))
    .or_else(|| (task.goal.max_steps > 0).then(|| "max_steps".into()))?;
    Some(format!("backward search cannot handle {obstacle}, so astar ran instead"))
}
