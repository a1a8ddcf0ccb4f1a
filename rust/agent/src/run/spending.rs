//! Keeps two steps from spending the same thing.
//!
//! A requirement on a fact that the step itself writes must hold until the step ends. The step's own
//! hooks and its agent's sensors may make it false, so the requirements are checked before those run
//! and whichever they leave false are waived.

use goap_planner::embed::{Action, Node};
use smallvec::SmallVec;

use super::{Phase, Run};
use crate::ids::AgentId;
use crate::session::{Flow, Session};

/// Indices into an action's `requires`.
pub(super) type Lines = SmallVec<[usize; 2]>;

/// Whether the two may be one fact. Any two expressions may yield the same object.
fn may_alias(read: &Node, written: &Node) -> bool {
    match (read, written) {
        (Node::FactOf(_, read), Node::FactOf(_, written)) => read == written,
        _ => read == written,
    }
}

fn writes_what_it_reads(action: &Action, requirement: &Node) -> bool {
    requirement.any(&|node| action.effects.iter().any(|it| may_alias(node, &it.fact.root)))
}

impl Run {
    /// The requirements that must still hold.
    pub(super) fn guarded_lines(&self) -> Lines {
        let (Ok(rules), Phase::Performing(_)) = (&self.action.rules, &self.phase) else {
            return Lines::new();
        };
        let settings = &self.action.settings;
        if settings.duration < 0.0 || !settings.apply_effects {
            return Lines::new();
        }
        let action = &rules.action;
        (0..action.requires.len())
            .filter(|line| !self.waived.contains(line))
            .filter(|&line| writes_what_it_reads(action, &action.requires[line].root))
            .collect()
    }
}

impl Session<'_> {
    /// Aborts the running step if what it would spend is no longer there.
    pub(crate) fn guard_spending(&mut self, id: AgentId) -> Flow {
        let why = self.guarded_run(id).and_then(|run| self.shortage(id, &run));
        self.still(id)?;
        why.map_or(Ok(()), |why| self.turn_back(id, why))
    }

    /// After the agent's own script or sensors: what they have made false is no longer required.
    pub(crate) fn waive_own_spending(&mut self, id: AgentId) {
        let Some(outline) = self.guarded_run(id) else { return };
        let broken = self.broken_lines(id, &outline);
        if let Some(run) = &mut self.agents[id].run {
            run.waived.extend(broken);
        }
    }

    /// Why the step may not have its effects, if it may not.
    pub(super) fn shortage(&mut self, id: AgentId, run: &Run) -> Option<String> {
        let line = *self.broken_lines(id, run).first()?;
        let action = &run.action.rules.as_ref().ok()?.action;
        Some(format!("{} needs {}", action.name, action.requires[line].text))
    }

    fn guarded_run(&self, id: AgentId) -> Option<Run> {
        let run = self.agents[id].run.as_ref()?;
        (!run.guarded_lines().is_empty()).then(|| run.outline())
    }

    fn broken_lines(&mut self, id: AgentId, run: &Run) -> Lines {
        let mut lines = run.guarded_lines();
        if lines.is_empty() {
            return lines;
        }
        self.with_effects(id, run, |state, action, context, asker| {
            lines.retain(|line| {
                matches!(state.holds(&action.requires[*line].root, context, asker), Ok(false))
            });
            lines
        })
        .unwrap_or_default()
    }
}
