//! What an agent pursues, and what it has lately tried.

use std::rc::Rc;

use goap_planner::embed::Snapshot;

use super::retries::{Failure, Retries};
use super::undoing::{Undoing, Write};
use super::{ActivePlan, Bars, Fault, Initial, Scores, Trigger};
use crate::behavior::{BehaviorSet, CompiledGoal};
use crate::ids::NodeId;
use crate::plan::Step;
use crate::reason::Reason;

/// After this many plans in a row that fail their check, the goal counts as having none.
pub(crate) const MOST_REJECTIONS: u32 = 8;

/// How many searches in a row may be passed over for a goal that rose meanwhile. Scores that never
/// settle must not keep an agent from acting.
const MOST_DETOURS: u32 = 2;

#[derive(Debug)]
enum PlanState {
    Followed(ActivePlan),
    /// The goal needs a new plan, which may be made from these steps of the last.
    Needed(Vec<Step>),
}

/// The goal that an agent has taken up.
#[derive(Debug)]
struct ActiveGoal {
    node: NodeId,
    compiled: Rc<CompiledGoal>,
    initial: Initial,
    plan: PlanState,
    /// Whether it wants a new plan although it has one.
    wants_plan: bool,
}

#[derive(Debug, Default)]
pub(crate) struct GoalSelector {
    active: Option<ActiveGoal>,
    retries: Retries,
    bars: Bars,
    /// The goals that wait for an action's cooldown, each with the values that it was taken up with.
    initials: Vec<(NodeId, Initial)>,
    /// How many plans in a row have proved unusable before any step began, and why the last did.
    rejections: Option<(u32, Reason)>,
    /// How many plans in a row it has passed over for a goal that rose during the search.
    detours: u32,
    undoing: Undoing,
}

/// The goal and its plan.
impl GoalSelector {
    pub fn reset(&mut self) {
        *self = Self::default();
    }

    pub fn goal(&self) -> Option<NodeId> {
        self.active.as_ref().map(|active| active.node)
    }

    pub fn compiled(&self) -> Option<&CompiledGoal> {
        self.active.as_ref().map(|active| &*active.compiled)
    }

    pub fn plan(&self) -> Option<&ActivePlan> {
        if let PlanState::Followed(plan) = &self.active.as_ref()?.plan { Some(plan) } else { None }
    }

    pub fn plan_mut(&mut self) -> Option<&mut ActivePlan> {
        if let PlanState::Followed(plan) = &mut self.active.as_mut()?.plan {
            Some(plan)
        } else {
            None
        }
    }

    /// The values that `initial` has for a goal, if they are fixed.
    pub fn initial(&self, goal: NodeId) -> Option<&Initial> {
        let active = self.active.as_ref().filter(|active| active.node == goal);
        active
            .map(|it| &it.initial)
            .or_else(|| Some(&self.initials.iter().find(|it| it.0 == goal)?.1))
    }

    /// Those of the goals that it does not pursue just now.
    pub fn kept_initials(&self) -> &[(NodeId, Initial)] {
        &self.initials
    }

    pub fn keep_initial(&mut self, goal: NodeId, initial: Initial) {
        self.initials.push((goal, initial));
    }

    pub fn pursue(
        &mut self,
        node: NodeId,
        compiled: Rc<CompiledGoal>,
        initial: Initial,
        plan: Option<ActivePlan>,
    ) {
        let plan = plan.map_or(PlanState::Needed(Vec::new()), PlanState::Followed);
        self.active = Some(ActiveGoal { node, compiled, initial, plan, wants_plan: false });
        self.retries.remove(node);
        self.initials.retain(|kept| kept.0 != node);
        self.detours = 0;
    }

    pub fn drop_goal(&mut self) -> Option<NodeId> {
        self.active.take().map(|active| active.node)
    }

    /// Lets go of its plan, and keeps its goal.
    pub fn drop_plan(&mut self) {
        let rest =
            self.plan().map(|it| if it.is_worth_mending() { it.rest() } else { &[] }.to_vec());
        if let (Some(active), Some(rest)) = (&mut self.active, rest) {
            active.plan = PlanState::Needed(rest);
        }
    }

    /// Passes a step that has succeeded, and returns the index of the next.
    pub fn pass_step(&mut self) -> Option<usize> {
        let plan = self.plan_mut()?;
        let (goes_on, next) = (plan.advance(), plan.next_index());
        if !goes_on {
            self.drop_plan();
        }
        Some(next)
    }

    /// What is left of a plan for the goal that has broken, if a search should start from it.
    pub fn steps_to_mend(&self, goal: NodeId) -> &[Step] {
        match self.active.as_ref().filter(|it| it.node == goal && !it.wants_plan).map(|it| &it.plan)
        {
            Some(PlanState::Needed(steps)) => steps,
            Some(PlanState::Followed(plan)) if plan.is_worth_mending() => plan.rest(),
            _ => &[],
        }
    }

    pub fn wants_plan(&self) -> bool {
        self.active.as_ref().is_some_and(|active| active.wants_plan)
    }

    /// Says whether its goal needs another search.
    pub fn want_plan(&mut self, wants_plan: bool) {
        self.active.iter_mut().for_each(|active| active.wants_plan = wants_plan);
    }

    /// Its goals and actions have been read again.
    pub fn recompile(&mut self, behaviors: &BehaviorSet) {
        if let Some(active) = &mut self.active
            && let Some(compiled) =
                behaviors.goal_index(active.node).and_then(|it| behaviors.compiled_goal(it))
        {
            active.compiled = compiled.clone();
        }
    }
}

/// What it has tried.
impl GoalSelector {
    pub fn retries(&self) -> &Retries {
        &self.retries
    }

    pub fn retries_mut(&mut self) -> &mut Retries {
        &mut self.retries
    }

    pub fn bars(&self) -> &Bars {
        &self.bars
    }

    pub fn bars_mut(&mut self) -> &mut Bars {
        &mut self.bars
    }

    /// A goal has no plan, and is left alone for `delay`, or until a bar ends.
    pub fn note_failure(&mut self, failure: Failure, now: f64, delay: f64) {
        self.retries.add(failure, (now, delay), self.bars.next_release(now));
    }

    /// A goal that is not wanted is tried at once when it next is, and waits for no place meanwhile.
    pub fn forget_unwanted(&mut self, scores: &Scores) {
        self.retries.retain(|goal| scores.open_index(goal).is_some());
        self.initials.retain(|kept| scores.open_index(kept.0).is_some());
    }

    /// Makes due the goals whose lack has ended in a view of the present, and says what changed.
    pub fn look_at_lacks(&mut self, now: f64, view: &Snapshot) -> Option<Trigger> {
        let mut retries = std::mem::take(&mut self.retries);
        let initial = |goal| self.initial(goal).cloned().unwrap_or_default();
        let trigger =
            retries.look_at_lacks(now, |goal| Snapshot { initial: initial(goal), ..view.clone() });
        self.retries = retries;
        trigger
    }

    /// A plan has proved unusable. Losing a race for a target is no fault of the plan's.
    pub fn reject(&mut self, fault: Fault) {
        let count = self.rejections.as_ref().map_or(0, |it| it.0);
        self.rejections = Some((count + u32::from(!fault.is_lost_race), fault.why));
    }

    /// Why the last plan was rejected, if too many in a row have been.
    pub fn hopeless_rejection(&self) -> Option<&Reason> {
        self.rejections.as_ref().filter(|it| it.0 >= MOST_REJECTIONS).map(|it| &it.1)
    }

    pub fn has_rejections(&self) -> bool {
        self.rejections.is_some()
    }

    pub fn forget_rejections(&mut self) {
        self.rejections = None;
    }

    /// A search has ended with no plan, so whatever comes next is a fresh attempt.
    pub fn end_attempt(&mut self) {
        (self.rejections, self.detours) = (None, 0);
    }

    /// Says whether it may pass over one more search, for a goal that has risen meanwhile.
    pub fn take_detour(&mut self) -> bool {
        self.detours += 1;
        self.detours <= MOST_DETOURS
    }

    /// Notes what a step for its goal has written.
    pub fn note_writes(&mut self, writes: impl Iterator<Item = Write>) {
        if let Some(goal) = self.goal() {
            self.undoing.note_writes(goal, writes);
        }
    }

    /// Notes that its goal is new. Returns the goal that keeps undoing it, the first time that shows.
    pub fn note_start(&mut self, behaviors: &BehaviorSet, now: f64) -> Option<NodeId> {
        let plan = self.plan()?.plan().clone();
        let rules = behaviors.goals[behaviors.goal_index(plan.goal)?].usable()?;
        self.undoing.note_start(&plan, &rules.reads.topics, now)
    }

    pub fn note_achieved(&mut self, goal: NodeId) {
        self.undoing.note_achieved(goal);
    }

    /// The goal that keeps undoing this one's steps.
    pub fn undoer(&self, goal: NodeId, now: f64) -> Option<NodeId> {
        self.undoing.undoer(goal, now)
    }
}
