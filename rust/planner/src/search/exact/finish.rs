//! Turns the end of a search into its outcome.

use super::Exact;
use super::run::{End, Phase};
use crate::expand::{Arrival, Gap};
use crate::model::Value;
use crate::options::{Algorithm, Options};
use crate::outcome::{Outcome, Status, Step};
use crate::state::{Scene, cell};
use crate::why_not::{Inquiry, Proof, bare};
use crate::wording::counted;

impl Exact {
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
        let mut outcome = self.found(scene);
        outcome.is_cheapest = self.run.weight == 1.0 || outcome.cost == 0.0;
        self.run.phase = Phase::Over;
        Some(outcome)
    }

    /// The outcome with the best plan so far.
    #[inline]
    pub fn found(&self, scene: Scene<'_>) -> Outcome {
        let reason = self.fallback.clone().unwrap_or_default();
        Outcome { reason, ..Outcome::found(self.steps(scene), self.run.expansions) }
    }

    #[cold]
    fn fail(&mut self, scene: Scene<'_>, options: &Options, end: End) -> Option<Outcome> {
        let end = if self.run.is_proved { End::Exhausted } else { end };
        let allow_partial = scene.task.goal.allow_partial;
        let limit = match end {
            End::Expansions => Some(format!(
                "the search reached its limit of {}",
                counted(options.max_expansions, "expansion")
            )),
            End::Memory => {
                Some(format!("the search reached its memory limit of {}", size(options.max_memory)))
            }
            _ => None,
        };
        let is_pruned =
            scene.task.stubborn.is_some() && self.run.is_plain && self.run.phase == Phase::Forward;
        let mut outcome;
        let will_do = allow_partial
            || matches!(
                options.algorithm,
                Algorithm::Anytime | Algorithm::Auto | Algorithm::Greedy
            );
        self.run.has_given_up = limit.is_some();
        if let Some(limit) = limit.as_ref().filter(|_| self.run.best.0 == Gap::NONE) {
            outcome = self.found(scene);
            outcome.reason = format!("{limit} before it could show that its plan is the cheapest");
            if !will_do {
                (outcome.status, outcome.steps, outcome.cost) = (Status::Limit, Vec::new(), 0.0);
                self.why_not = Some(bare(scene.task, &outcome.reason));
            }
        } else if !self.run.is_analysed {
            self.begin_analysis(scene, Some(end));
            return None;
        } else if end == End::Exhausted && is_pruned && !self.run.is_proved {
            // Pruning hides how far actions could get, so a search without it looks for the cause.
            (self.run.is_proved, self.run.has_second_lane, self.run.due) = (true, false, u64::MAX);
            self.plant(0);
            return None;
        } else if allow_partial && limit.is_none() && self.run.closest.is_none() {
            self.begin_closest(scene, end);
            return None;
        } else {
            outcome = self.found(scene);
            outcome.status = match (outcome.steps.is_empty(), &limit) {
                (false, _) => Status::Partial,
                (true, Some(_)) => Status::Limit,
                (true, None) => Status::NoPlan,
            };
            if self.run.is_plain {
                self.review_plain(scene);
            }
            let inquiry = self.inquiry(scene, end, limit);
            let (reason, obstacle, tree) = inquiry.explain();
            outcome.obstacle = obstacle;
            outcome.claimed = inquiry.claimed();
            (outcome.reason, self.why_not) = (reason, Some(tree));
        }
        if let Some(fallback) = &self.fallback {
            outcome.reason = format!("{} ({fallback})", outcome.reason);
        }
        self.run.phase = Phase::Over;
        Some(outcome)
    }

    fn inquiry<'a>(&'a self, scene: Scene<'a>, end: End, limit: Option<String>) -> Inquiry<'a> {
        let is_backward = self.run.phase == Phase::Backward;
        let is_cut_short = self.run.is_proved && self.lanes[0].graph.peek(f64::INFINITY).is_some();
        let proof = match limit {
            Some(limit) => Proof::None(limit),
            None if end == End::Unreachable => Proof::Bounds,
            None if self.run.has_cut_steps => Proof::TooLong,
            None if is_backward || is_cut_short => Proof::Bare,
            None => Proof::Search,
        };
        let states = self.graphs().filter(|_| !is_backward).flat_map(|graph| graph.states.iter());
        let states = states.chain([&self.start[..]]);
        Inquiry::new(
            scene,
            &self.expander.store,
            &self.analysis,
            &self.expander.evidence,
            states,
            proof,
        )
    }

    /// Copies the best plan out of its graph, which is about to be reused.
    pub(super) fn save_plan(&mut self, scene: Scene<'_>) {
        if self.run.best_node.is_some() {
            (self.plan, self.run.best_node) = (self.steps(scene), None);
        }
    }

    #[inline]
    fn steps(&self, Scene { task, .. }: Scene<'_>) -> Vec<Step> {
        let Some((lane, id)) = self.run.best_node else { return self.plan.clone() };
        let graph = &self.lanes[lane].graph;
        let (length, floors) = (graph.ancestry(id).count(), self.expander.costs.tables(task).0);
        let step = |id: usize| match graph.details.get(id).map(|detail| detail.arrival) {
            Some(Arrival { op, target, cost, distance }) => {
                let target = self.expander.store.unpack(cell::from_id(target)).into_owned();
                Step { action: task.ops[op as usize].index, target, cost, distance }
            }
            None => {
                let op = graph.nodes[id].op as usize;
                let (action, cost) = (task.ops[op].index, floors[op]);
                Step { action, target: Value::Null, cost, distance: 0.0 }
            }
        };
        let mut ids = graph.ancestry(id);
        let mut steps: Vec<_> = (0..length).map(|_| step(ids.next().unwrap_or_default())).collect();
        if self.run.phase != Phase::Backward {
            steps.reverse();
        }
        steps
    }
}

fn size(bytes: usize) -> String {
    if bytes >= 1 << 20 { format!("{} MiB", bytes >> 20) } else { counted(bytes as u64, "byte") }
}
