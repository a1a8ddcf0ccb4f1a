//! The outcome of an exact search that has no whole plan, or no proof for it, and the tree that
//! says why.

use super::effort::End;
use super::forward::Forward;
use crate::analysis::Analysis;
use crate::expand::Expander;
use crate::options::Options;
use crate::outcome::{Outcome, Status, WhyNot};
use crate::state::Scene;
use crate::task::Stage;
use crate::why_not::{Inquiry, Proof};
use crate::wording::{counted, size};

/// Words for the limit that a search ended at, if it did.
pub fn limit(end: End, options: &Options) -> Option<String> {
    match end {
        End::Expansions => Some(format!(
            "the search reached its limit of {}",
            counted(options.max_expansions, "expansion")
        )),
        End::Memory => {
            Some(format!("the search reached its memory limit of {}", size(options.max_memory)))
        }
        End::Found | End::Unreachable | End::Exhausted => None,
    }
}

/// A search that has ended without a whole plan.
pub struct Failure<'a> {
    pub scene: Scene<'a>,
    pub analysis: &'a Analysis,
    /// The search whose states show how far actions get. A backward one has none.
    pub forward: Option<&'a Forward>,
    pub end: End,
    pub limit: Option<String>,
    /// Whether the proof came from an earlier search, and this one only gathered evidence.
    pub is_rerun: bool,
    pub is_plain: bool,
}

impl Failure<'_> {
    /// Fills in an outcome that has the closest plan, or no steps.
    pub fn explain(self, expander: &mut Expander, outcome: &mut Outcome) -> WhyNot {
        outcome.status = match (outcome.steps.is_empty(), &self.limit) {
            (false, _) => Status::Partial,
            (true, Some(_)) => Status::Limit,
            (true, None) => Status::NoPlan,
        };
        let Expander { store, evidence, start, .. } = expander;
        let states = || {
            let graphs = self.forward.into_iter().flat_map(Forward::graphs);
            graphs.flat_map(|graph| graph.states.iter()).chain([&start[..]])
        };
        // A plain search has no time to note which of the goal's checks its states meet.
        let checks = &self.scene.task.checks;
        for check in checks.at(Stage::State).filter(|_| self.is_plain) {
            evidence.met[check] |=
                states().any(|state| checks.failures(state).all(|it| it != check));
        }
        let proof = match (self.limit.clone(), self.forward) {
            (Some(limit), _) => Proof::None(limit),
            _ if self.end == End::Unreachable => Proof::Bounds,
            (_, Some(forward)) if forward.has_cut_steps() => Proof::TooLong,
            (_, Some(forward)) if !(self.is_rerun && forward.is_open()) => Proof::Search,
            _ => Proof::Bare,
        };
        let inquiry = Inquiry::new(self.scene, store, self.analysis, evidence, states(), proof);
        let (reason, obstacle, tree) = inquiry.explain();
        (outcome.reason, outcome.obstacle, outcome.claimed) = (reason, obstacle, inquiry.claimed());
        tree
    }
}
