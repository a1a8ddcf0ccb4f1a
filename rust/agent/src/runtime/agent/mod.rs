//! One agent: its parts, and what keeps them in step with each other.

mod behavior_link;
mod hearing;
mod presence;
mod schedule;

use std::rc::Rc;

use goap_planner::embed::ObjectId;

use super::Observer;
use crate::behavior::{BehaviorSet, Order, Subtree};
use crate::decide::{
    ActivePlan, Choice, GoalSelector, Hindrance, Luck, Scores, StepStatus, Trigger,
};
use crate::execute::{Sensors, StepRunner};
use crate::ids::{NodeId, WorldId};
use crate::movement::LastArrival;
use crate::prefetch::{CACHE_LINE, prefetch};
use crate::search::SearchRequest;
use crate::settings::AgentSettings;
use crate::time::has_come;
use crate::topics::Topic;
use crate::world::{Knowledge, WorldStore};
use behavior_link::BehaviorLink;
pub(crate) use presence::{Place, Presence};
pub(crate) use schedule::{List, Schedule};

/// The parts that every frame reads come first, and stay there, to share cache lines.
///
/// What it depends on lies in `selector`, its searches and `behaviors`. Whoever takes one of those
/// mutably makes it listen to everything, until it has worked out anew what concerns it.
#[repr(C)]
pub(crate) struct Agent {
    pub schedule: Schedule,
    pub presence: Presence,
    pub sensors: Sensors,
    pub runner: StepRunner,
    selector: GoalSelector,
    search: Option<Box<SearchRequest>>,
    /// The searches that it has set aside, one for a goal at most.
    postponed: Vec<SearchRequest>,
    behaviors: BehaviorLink,
    order: Option<Box<Order>>,
    pub knowledge: Knowledge,
    pub luck: Luck,
    pub arrival: Option<LastArrival>,
    pub observer: Option<Rc<dyn Observer>>,
    settings: AgentSettings,
    node: NodeId,
    actor: ObjectId,
    world: WorldId,
    /// Its time when it last started afresh.
    started_at: f64,
    /// Where in their interval its sensors fall, above 0 and up to 1.
    phase: f64,
}

impl Agent {
    pub fn new(node: NodeId, actor: ObjectId, world: WorldId, settings: AgentSettings) -> Self {
        Self {
            schedule: Schedule::default(),
            presence: Presence::new(&settings),
            sensors: Sensors::default(),
            runner: StepRunner::default(),
            selector: GoalSelector::default(),
            search: None,
            postponed: Vec::new(),
            behaviors: BehaviorLink::default(),
            order: None,
            knowledge: Knowledge::default(),
            luck: Luck::default(),
            arrival: None,
            observer: None,
            settings,
            node,
            actor,
            world,
            started_at: 0.0,
            phase: 1.0,
        }
    }

    /// Starts afresh, with the facts and knowledge that it has. Its step must have been stopped.
    pub fn reset(&mut self) {
        self.schedule.reset();
        self.presence.reset();
        self.sensors.reset();
        self.runner.reset();
        self.selector.reset();
        (self.search, self.postponed, self.behaviors, self.arrival) = Default::default();
        self.started_at = self.now();
    }

    /// Fetches what the first pass reads of an agent: its head, and the slot's version behind it.
    #[inline]
    pub fn prefetch_head(agent: *const Self) {
        prefetch(agent, std::mem::offset_of!(Self, runner) + StepRunner::HEAD + CACHE_LINE - 1);
        prefetch(agent.wrapping_add(1), 1);
    }

    #[inline]
    pub fn now(&self) -> f64 {
        self.schedule.now()
    }

    /// For how long it has run since it last started afresh.
    pub fn age(&self) -> f64 {
        self.now() - self.started_at
    }

    pub fn node(&self) -> NodeId {
        self.node
    }

    pub fn actor(&self) -> ObjectId {
        self.actor
    }

    pub fn set_actor(&mut self, actor: ObjectId) {
        self.actor = actor;
    }

    pub fn world(&self) -> WorldId {
        self.world
    }

    pub fn set_world(&mut self, world: WorldId) {
        if std::mem::replace(&mut self.world, world) != world {
            self.arrival = None;
        }
        self.behaviors.invalidate();
    }

    pub fn set_phase(&mut self, phase: f64) {
        self.phase = phase;
    }

    pub fn settings(&self) -> &AgentSettings {
        &self.settings
    }

    /// How fast it walks in the step that it runs.
    #[inline]
    pub fn speed(&self) -> f64 {
        self.runner.step().and_then(|it| it.speed()).unwrap_or(self.settings.speed)
    }

    pub fn configure(&mut self, settings: AgentSettings) {
        let old = std::mem::replace(&mut self.settings, settings);
        self.presence.configure(&self.settings);
        self.reconsider(if old.active { Trigger::Settings } else { Trigger::Started });
        self.runner.end_straight_walk();
        if old.behaviors != self.settings.behaviors {
            self.behaviors.invalidate();
        }
    }

    pub fn behaviors(&self) -> Option<&Rc<BehaviorSet>> {
        self.behaviors.set()
    }

    pub fn order(&self) -> Option<&Order> {
        self.order.as_deref()
    }

    /// Returns the last. An order is a part of its behaviours, so those are read again.
    pub fn replace_order(&mut self, order: Option<Order>) -> Option<Box<Order>> {
        if self.order.is_some() || order.is_some() {
            self.behaviors.invalidate();
            self.search = None;
            self.schedule.mark(Trigger::Replan);
        }
        std::mem::replace(&mut self.order, order.map(Box::new))
    }

    /// The object whose place its order may still take from another. It has a plan from now on.
    pub fn take_precedence(&mut self) -> Option<ObjectId> {
        let order = self.order.as_mut()?;
        order.target.as_object().filter(|_| std::mem::take(&mut order.is_new))
    }

    pub fn has_stale_behaviors(&self, store: &WorldStore) -> bool {
        self.behaviors.is_stale(store, self.world)
    }

    /// Takes on behaviours that were read at the log's `stamp`.
    pub fn set_behaviors(&mut self, set: Rc<BehaviorSet>, empty: Vec<Rc<Subtree>>, stamp: u64) {
        let start = if self.behaviors().is_none() { self.started_at } else { self.now() };
        let phase = if self.settings.manual { 1.0 } else { self.phase };
        self.sensors.take_on(&set.sensors, self.schedule.now(), (start, phase));
        self.selector_mut().recompile(&set);
        self.behaviors = BehaviorLink::new(set, empty, stamp);
        // Once they are read again they are no longer stale, so the log's news of it would be missed.
        self.reconsider(Trigger::Changed(Topic::Rules));
    }

    #[inline]
    pub fn selector(&self) -> &GoalSelector {
        &self.selector
    }

    pub fn selector_mut(&mut self) -> &mut GoalSelector {
        self.schedule.listen(u64::MAX);
        &mut self.selector
    }

    #[inline]
    pub fn plan(&self) -> Option<&ActivePlan> {
        self.selector.plan()
    }

    /// No change to a plan alters the topics that its goal relies on.
    pub fn plan_mut(&mut self) -> Option<&mut ActivePlan> {
        self.selector.plan_mut()
    }

    /// Lets go of its plan, and of any search for a cheaper one. It keeps its goal.
    pub fn drop_plan(&mut self) {
        self.selector.drop_plan();
        self.search.take_if(|search| !search.is_first());
    }

    /// A step has begun, so the plans before it no longer count against its goal.
    pub fn forget_rejections(&mut self) {
        self.selector.forget_rejections();
    }

    pub fn search(&self) -> Option<&SearchRequest> {
        self.search.as_deref()
    }

    pub fn search_mut(&mut self) -> &mut Option<Box<SearchRequest>> {
        self.schedule.listen(u64::MAX);
        &mut self.search
    }

    pub fn postponed(&self) -> &[SearchRequest] {
        &self.postponed
    }

    pub fn postponed_mut(&mut self) -> &mut Vec<SearchRequest> {
        &mut self.postponed
    }

    /// Its search, and those that it has set aside.
    pub fn searches(&self) -> impl Iterator<Item = &SearchRequest> {
        self.search().into_iter().chain(&self.postponed)
    }

    pub fn searches_mut(&mut self) -> impl Iterator<Item = &mut SearchRequest> {
        self.search.as_deref_mut().into_iter().chain(&mut self.postponed)
    }

    pub fn postpone_search(&mut self) {
        self.postponed.extend(self.search.take().map(|it| *it));
    }

    /// Makes the goal's postponed search its search again, and says whether there was one.
    pub fn resume_search(&mut self, goal: NodeId) -> bool {
        let at = self.postponed.iter().position(|it| it.goal() == goal);
        at.map(|at| self.search = Some(Box::new(self.postponed.remove(at)))).is_some()
    }

    /// Makes a step that still walks follow its plan, whose target may be a position that has moved.
    pub fn retarget_walk(&mut self) {
        if let Some(planned) = self.selector.plan().map(ActivePlan::next_step)
            && let Some(step) = self.runner.step().filter(|it| it.is_walking()).map(|it| it.step())
            && step.id == planned.id
            && step.target != planned.target
            && let Some(step) = self.runner.step_mut()
        {
            step.follow(planned.target.clone());
        }
    }

    /// Its place among those that wait to think. What concerns a goal that takes over at once goes
    /// before all else.
    pub fn priority(&self) -> i32 {
        let is_alarmed = matches!(
            (self.schedule.trigger(), self.behaviors()),
            (Some(Trigger::Changed(topic)), Some(set)) if set.alarms.iter().any(|it| it == topic)
        );
        let is_urgent = is_alarmed || self.search().is_some_and(SearchRequest::is_urgent);
        if is_urgent { i32::MAX } else { self.settings.priority }
    }

    pub fn step_status(&self) -> StepStatus {
        self.runner.step().map_or_else(StepStatus::default, |step| {
            let (until, now) = (step.began() + self.settings.min_commit_time, self.now());
            let hindrance = match step.def().settings.interruptible || step.is_held_up() {
                false => Some(Hindrance::Uninterruptible),
                true => (!has_come(until, now)).then_some(Hindrance::Committed(until - now)),
            };
            StepStatus {
                hindrance,
                is_performing: step.is_performing(),
                outlasts_plan: step.outlasts_plan(),
            }
        })
    }

    pub fn choice<'a>(&'a self, scores: &'a Scores) -> Choice<'a> {
        let (step, now, margin) = (self.step_status(), self.now(), self.settings.switch_margin);
        let postponed =
            self.postponed.iter().filter(|it| !it.has_result()).map(|it| it.goal()).collect();
        Choice { selector: &self.selector, scores, postponed, step, now, margin }
    }
}
