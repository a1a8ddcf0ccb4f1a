//! What the exact search does when a queue drains or a limit is hit: the last of its phases.

use super::closest::Closest;
use super::effort::{Context, End};
use super::failure::{self, Failure};
use super::forward::Forward;
use super::{ANYTIME_WEIGHTS, Escalation, Exact, Phase, Report};
use crate::expand::Gap;
use crate::options::{Algorithm, Options};
use crate::outcome::{Outcome, Status};
use crate::search::is_cheaper;
use crate::state::Scene;
use crate::why_not::bare;

impl Exact {
    #[inline]
    pub(super) fn drained(&mut self, scene: Scene<'_>, options: &Options) -> Option<Report> {
        let Self { expander, effort, best, .. } = self;
        if Forward::cutoff(&Context { scene, expander, effort }, best) < best.bound {
            return Some(Report::NothingCheaper);
        }
        let end = if best.bound.is_finite() { End::Found } else { End::Exhausted };
        if end == End::Found
            && options.algorithm == Algorithm::Anytime
            && self.forward.weight() > 1.0
        {
            return self.tighten(scene);
        }
        self.stop(scene, options, end).map(Report::Done)
    }

    /// Moves an anytime search on to its next weight.
    fn tighten(&mut self, scene: Scene<'_>) -> Option<Report> {
        let weight = ANYTIME_WEIGHTS.into_iter().find(|&weight| weight < self.forward.weight());
        self.effort.spent += self.forward.reweigh(weight.unwrap_or(1.0));
        let outcome = self.outcome(scene);
        let is_news = is_cheaper(outcome.cost, self.reported);
        self.reported = self.reported.min(outcome.cost);
        is_news.then_some(Report::Improved(outcome))
    }

    /// Ends the search, unless an analysis or a look for a partial plan must come first.
    #[inline]
    pub(super) fn stop(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        end: End,
    ) -> Option<Outcome> {
        if end != End::Found {
            return self.fail(scene, options, end);
        }
        let mut outcome = self.outcome(scene);
        outcome.is_cheapest = self.forward.weight() == 1.0 || outcome.cost == 0.0;
        Some(outcome)
    }

    #[inline]
    fn outcome(&self, scene: Scene<'_>) -> Outcome {
        let reason = self.fallback.clone().unwrap_or_default();
        Outcome { reason, ..Outcome::found(self.steps(scene), self.effort.expansions) }
    }

    #[cold]
    fn fail(&mut self, scene: Scene<'_>, options: &Options, end: End) -> Option<Outcome> {
        let (is_rerun, allow_partial) = (self.phase == Phase::Rerun, scene.task.goal.allow_partial);
        let end = if is_rerun { End::Exhausted } else { end };
        let limit = failure::limit(end, options);
        let is_pruned = scene.task.stubborn.is_some() && self.phase == Phase::Forward;
        self.has_given_up = limit.is_some();
        let mut outcome = self.outcome(scene);
        if let Some(limit) = limit.as_ref().filter(|_| self.best.gap == Gap::NONE) {
            outcome.reason = format!("{limit} before it could show that its plan is the cheapest");
            let takes_any = matches!(
                options.algorithm,
                Algorithm::Anytime | Algorithm::Auto | Algorithm::Greedy
            );
            if !allow_partial && !takes_any {
                (outcome.status, outcome.steps, outcome.cost) = (Status::Limit, Vec::new(), 0.0);
                self.why_not = Some(bare(scene.task, &outcome.reason));
            }
        } else if self.escalation.0 == Escalation::Analysis {
            self.begin_analysis(scene, Some(end));
            return None;
        } else if end == End::Exhausted && is_pruned {
            // Pruning hides how far actions could get, so a search without it looks for the cause.
            self.forward.restart_unpruned(&self.expander.start);
            self.phase = Phase::Rerun;
            return None;
        } else if allow_partial && limit.is_none() && !matches!(self.phase, Phase::Closest(_)) {
            let Self { expander, effort, best, forward, analysis, .. } = self;
            self.phase = Phase::Closest(Closest::begin(
                forward,
                &Context { scene, expander, effort },
                best,
                analysis,
                end,
            ));
            return None;
        } else {
            let forward = (self.phase != Phase::Backward).then_some(&self.forward);
            let is_plain = self.forward.is_plain();
            let failure = Failure {
                scene,
                analysis: &self.analysis,
                forward,
                end,
                limit,
                is_rerun,
                is_plain,
            };
            self.why_not = Some(failure.explain(&mut self.expander, &mut outcome));
        }
        if let Some(fallback) = &self.fallback {
            outcome.reason = format!("{} ({fallback})", outcome.reason);
        }
        Some(outcome)
    }
}
