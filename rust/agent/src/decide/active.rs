//! The plan that an agent follows.

use std::rc::Rc;

use goap_planner::embed::{ObjectId, Status, Text, Value};
use smallvec::SmallVec;

use super::Reliance;
use crate::amounts::Take;
use crate::plan::{Plan, Step};

/// The fixed values of `initial(x)`, by the key of `x`.
pub(crate) type Initial = SmallVec<[(Text, Value); 1]>;

/// A plan that took no more expansions than this to prove is found afresh sooner than mended.
const SMALL_SEARCH: u64 = 200;

#[derive(Clone, Debug)]
pub(crate) struct ActivePlan {
    plan: Rc<Plan>,
    /// The step that runs, or is to run next.
    next: usize,
    /// Each step's `distance`, as last measured.
    distances: SmallVec<[f64; 4]>,
    /// The objects that the remaining steps rely on.
    objects: SmallVec<[ObjectId; 4]>,
    any_object: bool,
    ignores_world: bool,
    /// What its last check found that it will take, until that has been reserved.
    takes: Option<Vec<Take>>,
    /// Whether something that it relies on has changed since it was checked.
    in_doubt: bool,
    /// Whether the map has changed since its walks were measured.
    is_unmeasured: bool,
    /// For each step to come, the passages that were barred when that was last looked at.
    barred: Vec<Vec<ObjectId>>,
    /// Whether a step after the running one can no longer be taken.
    is_broken: bool,
    /// Whether a search may yet find a cheaper one from the same facts.
    may_improve: bool,
    adopted_at: f64,
    /// When a search last began from the facts as they were.
    searched_at: f64,
}

impl ActivePlan {
    pub fn new(plan: Plan, now: f64, may_improve: bool) -> Self {
        Self {
            distances: plan.steps.iter().map(|step| step.distance).collect(),
            plan: Rc::new(plan),
            next: 0,
            objects: SmallVec::new(),
            any_object: false,
            ignores_world: false,
            takes: None,
            in_doubt: false,
            is_unmeasured: false,
            barred: Vec::new(),
            is_broken: false,
            may_improve,
            adopted_at: now,
            searched_at: now,
        }
    }

    /// One from a save, which has come to the step at `next`, and has yet to be checked.
    pub fn resumed(plan: Plan, next: usize, now: f64, may_improve: bool) -> Self {
        let objects =
            plan.steps[next..].iter().filter_map(|step| step.target.as_object()).collect();
        Self {
            next,
            objects,
            in_doubt: true,
            is_unmeasured: true,
            ..Self::new(plan, now, may_improve)
        }
    }

    /// A cheaper plan in place of this one.
    pub fn improved(&self, mut plan: Plan, may_improve: bool) -> Self {
        plan.earlier_costs.clone_from(&self.plan.earlier_costs);
        plan.earlier_costs.push(self.plan.cost);
        Self { searched_at: self.searched_at, ..Self::new(plan, self.adopted_at, may_improve) }
    }

    pub fn plan(&self) -> &Rc<Plan> {
        &self.plan
    }

    pub fn next_index(&self) -> usize {
        self.next
    }

    /// The step that runs, or is to run next.
    pub fn next_step(&self) -> &Step {
        &self.plan.steps[self.next]
    }

    /// That step and those after it.
    pub fn rest(&self) -> &[Step] {
        &self.plan.steps[self.next..]
    }

    /// The `distance` of each of its steps.
    pub fn distances(&self) -> &[f64] {
        &self.distances
    }

    pub fn set_distance(&mut self, index: usize, distance: f64) {
        self.distances[index] = distance;
    }

    /// Puts a step that is under way, or has been redirected, in place of the next.
    pub fn replace_next(&mut self, change: impl FnOnce(&mut Step)) {
        change(&mut Rc::make_mut(&mut self.plan).steps[self.next]);
    }

    /// Passes a step that has succeeded, and says whether it can go on.
    pub(super) fn advance(&mut self) -> bool {
        self.next += 1;
        !self.is_broken && self.next < self.plan.steps.len()
    }

    pub fn objects(&self) -> &[ObjectId] {
        &self.objects
    }

    pub fn relies_on_world(&self) -> bool {
        !self.ignores_world
    }

    pub fn relies_on_any_object(&self) -> bool {
        self.any_object
    }

    pub fn add_objects(&mut self, objects: impl Iterator<Item = ObjectId>) {
        self.objects.extend(objects);
    }

    /// It has passed a check.
    pub fn confirm(&mut self, reliance: Reliance) {
        (self.objects, self.any_object, self.is_broken) =
            (reliance.objects, reliance.any_object, false);
        self.ignores_world = reliance.ignores_world;
        self.takes = Some(reliance.takes.list);
        for (index, target) in reliance.moved {
            Rc::make_mut(&mut self.plan).steps[index].target = target;
        }
    }

    pub fn take_takes(&mut self) -> Option<Vec<Take>> {
        self.takes.take()
    }

    pub fn is_in_doubt(&self) -> bool {
        self.in_doubt
    }

    pub fn set_in_doubt(&mut self, in_doubt: bool) {
        self.in_doubt = in_doubt;
    }

    pub fn is_unmeasured(&self) -> bool {
        self.is_unmeasured
    }

    pub fn set_unmeasured(&mut self, is_unmeasured: bool) {
        self.is_unmeasured = is_unmeasured;
    }

    /// Says whether these differ from the passages that the same steps had barred before.
    pub fn note_barred(&mut self, barred: Vec<Vec<ObjectId>>) -> bool {
        let is_new = !self.barred.ends_with(&barred);
        self.barred = barred;
        is_new
    }

    pub fn is_broken(&self) -> bool {
        self.is_broken
    }

    pub fn break_later_steps(&mut self) {
        self.is_broken = true;
    }

    /// Whether mending it is likely to be quicker than a fresh search.
    pub(super) fn is_worth_mending(&self) -> bool {
        let Plan { status, is_cheapest, expansions, .. } = *self.plan;
        status == Status::Found
            && self.rest().len() > 1
            && (!is_cheapest || expansions > SMALL_SEARCH)
    }

    pub fn may_improve(&self) -> bool {
        self.may_improve
    }

    /// A search for a cheaper plan has ended with none, and may have shown that there is none.
    pub fn stop_improving(&mut self, is_cheapest: bool) {
        self.may_improve = false;
        if is_cheapest && !self.plan.is_cheapest {
            Rc::make_mut(&mut self.plan).is_cheapest = true;
        }
    }

    pub fn adopted_at(&self) -> f64 {
        self.adopted_at
    }

    pub fn searched_at(&self) -> f64 {
        self.searched_at
    }

    pub fn note_search(&mut self, now: f64) {
        self.searched_at = now;
    }
}
