//! What an agent's plan holds it to beside its claims: a crew, and amounts that it has reserved.
//!
//! Both follow from the rest of its plan, so one function brings them in step with that, and is
//! called whenever the plan or the agent's presence changes.

use goap_planner::embed::{Owner, Text};

use super::State;
use crate::amounts::{Stock, Take};
use crate::decide::{ActivePlan, Trigger};
use crate::ids::{AgentId, StepId};
use crate::plan::Step;
use crate::world::{Entitlement, Job, Work};

impl State {
    /// The steps that the agent has yet to do.
    fn steps_ahead(&self, id: AgentId) -> &[Step] {
        let agent = &self.agents[id];
        let rest =
            agent.plan().filter(|_| agent.presence.is_live()).map_or(&[][..], ActivePlan::rest);
        let is_over = agent.runner.is_decided() && !agent.runner.owes_effects();
        rest.get(usize::from(is_over)..).unwrap_or_default()
    }

    /// The first of these steps that needs a crew, with what for, and how many.
    pub(crate) fn crew_step<'a>(
        &self,
        id: AgentId,
        steps: &'a [Step],
    ) -> Option<(&'a Step, Work, usize)> {
        let agent = &self.agents[id];
        let running = |step: &Step| {
            agent.runner.step().filter(|it| it.step().id == step.id).map(|it| it.def())
        };
        if !agent.behaviors()?.has_crews && self.crews.job_of(id).is_none() {
            return None;
        }
        steps.iter().find_map(|step| {
            let def = self.action_of(id, step).map(|it| it.1).or_else(|| running(step))?;
            let rules = def.rules.as_ref().ok().filter(|it| it.crew_size > 1)?;
            let (action, target) = (rules.action.name.clone(), step.target.clone());
            Some((step, Work { world: agent.world(), action, target }, rules.crew_size))
        })
    }

    pub(crate) fn job_of(&self, id: AgentId) -> Option<&Job> {
        self.crews.job_of(id)
    }

    /// What the agent may count on, if it is in these crews.
    pub(crate) fn entitlement<'a>(
        &self,
        id: AgentId,
        jobs: impl IntoIterator<Item = &'a Job>,
    ) -> Entitlement {
        Entitlement {
            agent: id,
            steps: jobs.into_iter().flat_map(|it| it.members.clone()).collect(),
        }
    }

    /// Lets the agent share a place with the crew that does this work.
    pub(super) fn share_place(&mut self, id: AgentId, work: Option<&Work>) {
        let crew = work.and_then(|it| Some((it.target.as_object()?, it.action.clone())));
        self.edit_claims(|claims, _| claims.set_crew(id, crew));
    }

    #[inline]
    pub(crate) fn settle_promises(&mut self, id: AgentId) {
        self.settle_crew(id, None);
        let found = self.agents[id].plan_mut().and_then(ActivePlan::take_takes);
        if found.as_ref().is_some_and(|it| !it.is_empty()) || self.world.has_reserved(id) {
            let kept = || self.world.reservations_of(id).map(|it| it.1.take.clone()).collect();
            let takes = found.unwrap_or_else(kept);
            self.reserve(id, takes.into_iter().map(|take| (take, None)).collect());
        }
    }

    /// Reserves those of the takes whose steps lie ahead. Only one member of a crew does so for it.
    pub(crate) fn reserve(&mut self, id: AgentId, mut takes: Vec<(Take, Option<u64>)>) {
        let (ahead, members) =
            (self.steps_ahead(id), self.job_of(id).map_or(&[][..], |it| &it.members));
        let is_provided = members.iter().any(|&(mate, step)| {
            mate != id && self.world.reservations_of(mate).any(|it| it.1.take.step == step)
        });
        takes.retain(|(take, _)| {
            ahead.iter().any(|it| it.id == take.step)
                && !(is_provided && members.contains(&(id, take.step)))
        });
        let world = self.agents[id].world();
        self.world_mut().reserve((id, world), takes);
    }

    /// A job that the agent begins gets this `rank`, or else is the youngest.
    #[inline]
    pub(crate) fn settle_crew(&mut self, id: AgentId, rank: Option<u64>) {
        let wanted = self.crew_step(id, self.steps_ahead(id)).map(|it| (it.0.id, it.1, it.2));
        let before = self.job_of(id).map(|it| it.work.clone());
        if wanted.is_none() && before.is_none() {
            return;
        }
        if before.as_ref() != wanted.as_ref().map(|it| &it.1) {
            for mate in self.crews.leave(id) {
                self.agents[mate].invalidate_plan(Trigger::ClaimLost);
            }
        }
        if let Some((step, work, size)) = wanted {
            self.crews.join((id, step), (work, size), rank);
        }
        let after = self.job_of(id).map(|it| it.work.clone());
        self.share_place(id, after.as_ref());
        if before != after {
            self.world.crews_changed();
        }
    }

    /// Turns a member out of its crew, with its place and its amounts. It finds that out when it next thinks.
    pub(super) fn dismiss(&mut self, id: AgentId) {
        for member in self.crews.leave(id).into_iter().chain([id]) {
            self.agents[member].invalidate_plan(Trigger::ClaimLost);
        }
        self.share_place(id, None);
        self.reserve(id, Vec::new());
    }

    /// Whether a member of a crew stands at its target for the job.
    pub(crate) fn is_at_work(&self, &(id, step): &(AgentId, StepId)) -> bool {
        let runner = &self.agents[id].runner;
        (!runner.is_decided() || runner.owes_effects())
            && runner.step().is_some_and(|it| it.step().id == step && !it.is_walking())
    }

    /// For how many more the running step waits, if it needs a crew.
    #[inline]
    pub(crate) fn hands_missing(&self, id: AgentId) -> usize {
        let rules = self.agents[id].runner.step().and_then(|it| it.def().rules.as_ref().ok());
        let Some(size) = rules.map(|it| it.crew_size).filter(|&it| it > 1) else { return 0 };
        let members = self.job_of(id).map_or(&[][..], |it| &it.members);
        size.saturating_sub(members.iter().filter(|it| self.is_at_work(it)).count().max(1))
    }

    /// Such as `Pile.stock.log`.
    pub(crate) fn name_stock(&self, Stock { owner, fact, key }: &Stock) -> String {
        let owner = match *owner {
            Owner::World => "world",
            Owner::Object(id) => self.world.object(id).map_or("", |it| &it.name),
        };
        format!("{owner}.{fact}{}", key.as_ref().map(|it| format!(".{it}")).unwrap_or_default())
    }

    /// The job's members, in words.
    pub(crate) fn name_crew(&self, job: &Job) -> Text {
        self.name_agents(&job.members.iter().map(|it| it.0).collect::<Vec<_>>())
    }
}
