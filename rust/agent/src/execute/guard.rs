//! Keeps two steps from spending the same thing.
//!
//! A requirement on a fact that the step itself writes must hold until the step ends. The step's own
//! hooks and its agent's sensors may make it false, so the requirements are checked before those run
//! and again after, and whichever they have made false are waived.

use goap_planner::embed::{Action, Node, Targeting, Value};
use smallvec::SmallVec;

use super::RunningStep;

/// Indices into an action's `requires`.
pub(crate) type Lines = SmallVec<[usize; 2]>;

/// What a step's own script has done to the facts.
#[derive(Debug, Default)]
pub(crate) struct Guard {
    /// The requirements that it has made false.
    waived: Lines,
    /// Those that another agent's effects have made false while it ran.
    taken: Lines,
    /// Whether it has broken the rest of the plan while the step walked.
    has_broken_plan: bool,
    /// Whether it was loaded from a save that does not say which it had made false.
    is_unknown: bool,
    /// Whether it is running just now.
    is_in_script: bool,
    /// What it has last put in the step's `target_fact`.
    target_fact: Option<Value>,
}

impl Guard {
    pub fn waived(&self) -> &Lines {
        &self.waived
    }

    pub fn waive(&mut self, lines: impl IntoIterator<Item = usize>) {
        self.waived.extend(lines.into_iter().filter(|it| !self.taken.contains(it)));
    }

    pub fn note_taken(&mut self, lines: Lines) {
        self.taken.extend(lines);
    }

    pub(super) fn has_broken_plan(&self) -> bool {
        self.has_broken_plan
    }

    pub fn note_broken_plan(&mut self) {
        self.has_broken_plan = true;
    }

    pub fn is_unknown(&self) -> bool {
        self.is_unknown
    }

    pub fn is_in_script(&self) -> bool {
        self.is_in_script
    }

    /// Returns what it was before.
    pub fn set_in_script(&mut self, is_in_script: bool) -> bool {
        std::mem::replace(&mut self.is_in_script, is_in_script)
    }

    pub(super) fn target_fact(&self) -> Option<&Value> {
        self.target_fact.as_ref()
    }

    pub fn note_target_fact(&mut self, value: Option<Value>) {
        self.target_fact = value;
    }
}

fn writes_what_it_reads(action: &Action, requirement: &Node) -> bool {
    action.effects.iter().any(|effect| effect.may_change(requirement))
}

impl RunningStep {
    /// The requirements that must hold until it ends.
    pub fn guarded_lines(&self) -> Lines {
        if self.is_walking() { Lines::new() } else { self.spent_lines() }
    }

    /// The requirements on what its effects spend.
    pub fn spent_lines(&self) -> Lines {
        let is_guarded = self.timing().duration >= 0.0 && self.def().settings.apply_effects;
        let Some(action) = self.action().filter(|_| is_guarded) else { return Lines::new() };
        self.open_lines()
            .filter(|&it| writes_what_it_reads(action, &action.requires[it].root))
            .collect()
    }

    /// The requirements that must hold until it arrives, if it walks.
    pub fn lines_on_the_way(&self) -> Lines {
        self.open_lines().filter(|_| self.is_walking()).collect()
    }

    fn open_lines(&self) -> impl Iterator<Item = usize> {
        let count = self.action().map_or(0, |action| action.requires.len());
        (0..count).filter(|line| !self.guard().waived.contains(line))
    }

    /// The text of each waived requirement, which outlasts an edit of the others.
    pub(super) fn waived_texts(&self) -> Vec<String> {
        let requires = self.action().map_or(&[][..], |action| &action.requires);
        let waived = self.guard().waived.iter().filter_map(|&line| requires.get(line));
        waived.map(|it| it.text.to_string()).collect()
    }

    pub(super) fn waive_texts(&mut self, texts: Option<&[String]>) {
        self.guard_mut().is_unknown = texts.is_none();
        let Some((action, texts)) = self.action().zip(texts) else { return };
        let is_waived = |&line: &usize| texts.iter().any(|it| **it == *action.requires[line].text);
        let lines: Lines = self.open_lines().filter(is_waived).collect();
        let has_broken_plan = self.is_walking() && !lines.is_empty();
        self.guard_mut().has_broken_plan |= has_broken_plan;
        self.guard_mut().waive(lines);
    }

    pub fn writes_target_fact(&self) -> bool {
        self.action().is_some_and(|action| match &action.targeting {
            Targeting::Fact(fact) => action.effects.iter().any(|it| it.fact.root == fact.root),
            _ => false,
        })
    }
}
