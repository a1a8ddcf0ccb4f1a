//! Puts back an agent's goal, plan and step.

use goap_planner::embed::{Name, Object, ObjectId, Status, Targeting, Value};

use super::format::{self, Verdict};
use super::restore::Finder;
use crate::agent::{Claim, Course, Intent};
use crate::behavior::BehaviorSet;
use crate::host::Event;
use crate::ids::{AgentId, Holder, NodeId, StepId};
use crate::plan::{Ending, Plan, Step};
use crate::run::Progress;
use crate::session::Session;
use crate::store::Grave;

impl Session<'_> {
    /// The plan is only in doubt: the agent checks it at its next turn, as it would any other.
    pub(super) fn restore_pursuit(
        &mut self,
        id: AgentId,
        saved: &format::Goal,
        behaviors: &BehaviorSet,
        finder: &mut Finder<'_>,
    ) {
        let progress = saved.plan.as_ref().and_then(|plan| plan.progress.as_ref());
        let agent = &self.agents[id];
        if !(agent.is_live() || agent.in_game && progress.is_some_and(|it| it.verdict.is_some())) {
            return;
        }
        let Some(goal) = finder.node(&saved.node) else { return };
        let Some(compiled) = behaviors.goal_index(goal).and_then(|it| behaviors.compiled_goal(it))
        else {
            return;
        };
        let initial = finder.initial(self, &saved.initial);
        let course = saved.plan.as_ref().and_then(|plan| self.course(id, goal, plan, finder));
        let intent =
            Intent { goal, compiled: compiled.clone(), initial, course, wants_plan: false };
        self.agents[id].intent = Some(intent);
        if let Some(progress) = progress {
            self.restore_step(id, progress, behaviors, finder);
        }
    }

    /// Leaves out the past steps whose action is missing, and ends before a later one.
    fn course(
        &mut self,
        id: AgentId,
        goal: NodeId,
        saved: &format::Plan,
        finder: &mut Finder<'_>,
    ) -> Option<Course> {
        let mut step = |saved: &format::Step| {
            let action = finder.node(saved.action.as_ref()?)?;
            let (target, id) = (finder.value(self, &saved.target), StepId(self.next_serial()));
            Some(Step { id, action, target, cost: saved.cost.0, distance: saved.distance.0 })
        };
        let (past, rest) = saved.steps.split_at(saved.next);
        let mut steps: Vec<_> = past.iter().filter_map(&mut step).collect();
        let next = steps.len();
        steps.extend(rest.iter().map_while(step));
        steps.get(next)?;
        let status = if saved.partial { Status::Partial } else { Status::Found };
        let (cost, reason) = (steps.iter().map(|step| step.cost).sum(), saved.reason.clone());
        let objects = steps[next..].iter().filter_map(|step| step.target.as_object()).collect();
        let plan = Plan { goal, status, steps, cost, expansions: 0, reason };
        let course = Course::new(plan, self.agents[id].clock);
        Some(Course { next, objects, in_doubt: true, is_unmeasured: true, ..course })
    }

    fn restore_step(
        &mut self,
        id: AgentId,
        saved: &format::Progress,
        behaviors: &BehaviorSet,
        finder: &mut Finder<'_>,
    ) {
        let Some(course) = self.agents[id].course() else { return };
        let mut step = course.plan.steps[course.next].clone();
        let offers = &self.world(self.agents[id].world).offers;
        let Some((index, action)) = behaviors.find(step.action, &step.target, offers) else {
            return;
        };
        let action = action.clone();
        let verdict = saved.verdict.as_ref().map(|verdict| match verdict {
            Verdict::Success | Verdict::Applied => Ending::Success,
            Verdict::Failure(why) => Ending::Failure(why.clone()),
        });
        let remains = self.remains(id, &saved.freed, finder);
        let freed = saved.freed.iter().zip(&remains).find(|it| it.0.is_target && verdict.is_some());
        if let Some((_, grave)) = freed {
            step.target = Value::Object(grave.id);
        }
        let needs_target = behaviors.actions[index].action.targeting != Targeting::None;
        if needs_target && !matches!(step.target, Value::Object(_) | Value::Position(_)) {
            return;
        }
        if let Some(course) = self.agents[id].course_mut() {
            course.objects.extend(remains.iter().map(|grave| grave.id));
        }
        let progress = Progress {
            elapsed: saved.elapsed.0,
            from: saved.from.0,
            has_arrived: saved.arrived,
            performed: saved.performed.0,
            has_had_effects: matches!(saved.verdict, Some(Verdict::Applied)),
            has_doomed_target: freed.is_some(),
            verdict,
            remains,
        };
        self.take_up(id, step, action, progress);
    }

    fn remains(
        &mut self,
        id: AgentId,
        saved: &[format::Freed],
        finder: &mut Finder<'_>,
    ) -> Vec<Grave> {
        let world = Holder::World(self.agents[id].world);
        let parts: Vec<_> = (saved.iter())
            .map(|freed| {
                let facts =
                    freed.facts.iter().map(|it| (Name::new(it.0), finder.value(self, it.1)));
                let object = Object { facts: facts.collect(), ..Object::default() };
                let held_by = freed.held_by.iter().filter_map(|it| {
                    let holder = match &it.holder {
                        Some(path) => Holder::Object(finder.object(self, path)?),
                        None => world,
                    };
                    Some((holder, Name::new(&it.fact)))
                });
                (object, held_by.collect())
            })
            .collect();
        let ids = self.records.dead_ids(parts.len());
        ids.into_iter()
            .zip(parts)
            .map(|(id, (object, held_by))| Grave { id, object, held_by })
            .collect()
    }

    /// Gives the agent a place again, even if another has taken it since.
    pub(super) fn reclaim(&mut self, id: AgentId, object: ObjectId) {
        if !self.may_claim(id, object) {
            self.turn_out_latest(object);
        }
        self.claim(id, object);
        let agent = &mut self.agents[id];
        let is_on_it = |step: &Step| step.target.as_object() == Some(object);
        let last_step = agent.course().and_then(|course| {
            course.plan.steps.iter().rposition(is_on_it).filter(|&last| last >= course.next)
        });
        agent.planned.extend(last_step.map(|last_step| Claim { object, last_step }));
    }

    /// Tells the game of the goal and the plan, and starts the step again.
    pub(super) fn announce_pursuit(&mut self, id: AgentId) {
        let Some(goal) = self.current_goal(id) else { return };
        self.outside(|game| game.emit(id, Event::GoalChanged(Some(goal))));
        if let Some(plan) = self.current_plan(id).cloned() {
            self.outside(|game| game.emit(id, Event::PlanFound(&plan)));
        }
        self.start_again(id);
        if !self.agents[id].is_live() {
            self.restart(id, "the agent was deactivated");
        }
    }
}
