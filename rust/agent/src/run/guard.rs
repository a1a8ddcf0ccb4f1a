//! Keeps two steps from spending the same thing.
//!
//! A requirement on a fact that the step itself writes must hold until the step ends. The step's own
//! hooks and its agent's sensors may make it false, so the requirements are checked before those run
//! and whichever they leave false are waived.

use goap_planner::embed::{Action, Dependency, FactKey, Node, Targeting, Value};
use smallvec::SmallVec;

use super::Run;
use crate::ids::AgentId;
use crate::session::{Flow, Session};

/// Indices into an action's `requires`.
pub(super) type Lines = SmallVec<[usize; 2]>;

/// How a step stood before its own script ran.
#[derive(Debug, Default)]
pub(crate) struct Before {
    was_in_script: bool,
    /// Those of a walking step's requirements that were false already.
    unmet: Lines,
    /// What the `target_fact` held, if an effect writes it.
    target_fact: Option<Value>,
}

impl Before {
    pub(super) fn with_all_met(self) -> Self {
        Self { unmet: Lines::new(), ..self }
    }
}

/// Any two expressions may yield the same object, so facts of objects are told apart by name alone.
fn writes_what_it_reads(action: &Action, requirement: &Node) -> bool {
    let is_written = |key| action.effects.iter().any(|it| FactKey::of(&it.fact.root) == Some(key));
    requirement.dependencies().any(|it| matches!(it, Dependency::Fact(key, _) if is_written(key)))
}

impl Run {
    /// The requirements that must still hold.
    fn guarded_lines(&self) -> Lines {
        let (Ok(rules), settings) = (&self.action.rules, &self.action.settings) else {
            return Lines::new();
        };
        if self.is_walking() || settings.duration < 0.0 || !settings.apply_effects {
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
        let why = self.running_shortage(id);
        self.still(id)?;
        why.map_or(Ok(()), |why| self.turn_back(id, why))
    }

    pub(super) fn running_shortage(&mut self, id: AgentId) -> Option<String> {
        let run = self.agents[id].run.as_ref();
        let run = run.filter(|it| it.verdict.is_none() && !it.is_in_script)?;
        let run = (!run.guarded_lines().is_empty()).then(|| run.outline())?;
        self.shortage(id, &run)
    }

    /// Why the step may not have its effects, if it may not.
    pub(super) fn shortage(&mut self, id: AgentId, run: &Run) -> Option<String> {
        let line = *self.false_lines(id, run, run.guarded_lines()).first()?;
        let action = &run.action.rules.as_ref().ok()?.action;
        Some(format!("{} needs {}", action.name, action.requires[line].text))
    }

    /// The agent's sensors are about to run. [`Self::after_sensors`] must follow.
    pub(super) fn before_sensors(&mut self, id: AgentId) -> Before {
        let run = self.agents[id].run.as_mut();
        let was_in_script = run.is_some_and(|run| std::mem::replace(&mut run.is_in_script, true));
        Before { was_in_script, ..Before::default() }
    }

    /// What they have made false is no longer required.
    pub(super) fn after_sensors(&mut self, id: AgentId, before: &Before) {
        let Some(run) = &mut self.agents[id].run else { return };
        run.is_in_script = before.was_in_script;
        let lines = run.guarded_lines();
        if !lines.is_empty() {
            let run = run.outline();
            let unmet = self.false_lines(id, &run, lines);
            self.agents[id].run.iter_mut().for_each(|run| run.waived.extend(unmet.clone()));
        }
    }

    /// A hook of the running step is about to run. [`Self::after_hook`] must follow.
    pub(super) fn before_hook(&mut self, id: AgentId) -> Before {
        self.note_gone_objects(id);
        let (unmet, target_fact) = (self.unmet_on_the_way(id), self.written_target_fact(id));
        Before { unmet, target_fact, ..self.before_sensors(id) }
    }

    /// What the hook has changed or freed is the step's own doing, and does not abort it.
    pub(super) fn after_hook(&mut self, id: AgentId, before: &Before) {
        self.after_sensors(id, before);
        self.own_gone_objects(id);
        let (unmet, target_fact) = (self.unmet_on_the_way(id), self.written_target_fact(id));
        let Some(run) = &mut self.agents[id].run else { return };
        for line in unmet.into_iter().filter(|line| !before.unmet.contains(line)) {
            run.waived.push(line);
            run.is_committed = true;
        }
        if target_fact != before.target_fact {
            run.own_target_fact = target_fact;
        }
    }

    fn unmet_on_the_way(&mut self, id: AgentId) -> Lines {
        let Some(run) = self.agents[id].run.as_ref().filter(|run| run.is_walking()) else {
            return Lines::new();
        };
        let count = run.action.rules.as_ref().map_or(0, |rules| rules.action.requires.len());
        let (lines, run) =
            ((0..count).filter(|it| !run.waived.contains(it)).collect(), run.outline());
        self.false_lines(id, &run, lines)
    }

    fn written_target_fact(&mut self, id: AgentId) -> Option<Value> {
        let action = &self.agents[id].run.as_ref()?.action.rules.as_ref().ok()?.action;
        let Targeting::Fact(fact) = &action.targeting else { return None };
        action.effects.iter().find(|effect| effect.fact.root == fact.root)?;
        self.target_fact(id)
    }

    /// What the running step's `target_fact` holds now, if it has one.
    pub(super) fn target_fact(&mut self, id: AgentId) -> Option<Value> {
        let run = self.agents[id].run.as_ref()?;
        let action = run.action.rules.as_ref().ok()?.action.clone();
        let Targeting::Fact(fact) = &action.targeting else { return None };
        let run = run.outline();
        self.with_step(id, &run, |state, _, context, asker| {
            state.evaluate(&fact.root, context, asker).ok()
        })?
    }

    fn false_lines(&mut self, id: AgentId, run: &Run, mut lines: Lines) -> Lines {
        if lines.is_empty() {
            return lines;
        }
        self.with_step(id, run, |state, action, context, asker| {
            lines.retain(|line| {
                matches!(state.holds(&action.requires[*line].root, context, asker), Ok(false))
            });
            lines
        })
        .unwrap_or_default()
    }
}
