//! The goal that an agent has taken up, and its way there.

use std::rc::Rc;

use goap_planner::embed::{ObjectId, Text, Value};
use smallvec::SmallVec;

use crate::behavior::CompiledGoal;
use crate::ids::NodeId;
use crate::plan::{Plan, Step};

/// The fixed values of `initial(x)`, by the key of `x`.
pub(crate) type Initial = SmallVec<[(Text, Value); 1]>;

/// The goal that an agent has taken up.
#[derive(Debug)]
pub(crate) struct Intent {
    pub goal: NodeId,
    pub compiled: Rc<CompiledGoal>,
    pub initial: Initial,
    /// `None` while it needs a new plan.
    pub course: Option<Course>,
    /// Whether it wants a new plan although it has one.
    pub wants_plan: bool,
}

/// A plan under way.
#[derive(Clone, Debug)]
pub(crate) struct Course {
    pub plan: Rc<Plan>,
    /// The step that runs, or is to run next.
    pub next: usize,
    /// Each step's `distance`, as last measured.
    pub distances: SmallVec<[f64; 4]>,
    /// The objects that the remaining steps rely on.
    pub objects: SmallVec<[ObjectId; 4]>,
    pub any_object: bool,
    /// Whether something that it relies on has changed since it was checked.
    pub in_doubt: bool,
    /// Whether the map has changed since its walks were measured.
    pub is_unmeasured: bool,
    /// Whether a step after the running one can no longer be taken.
    pub is_broken: bool,
    pub adopted_at: f64,
}

impl Course {
    /// The step that runs, or is to run next.
    pub fn next_step(&self) -> Option<&Step> {
        self.plan.steps.get(self.next)
    }

    pub fn new(plan: Plan, adopted_at: f64) -> Self {
        Self {
            distances: plan.steps.iter().map(|step| step.distance).collect(),
            plan: Rc::new(plan),
            next: 0,
            objects: SmallVec::new(),
            any_object: false,
            in_doubt: false,
            is_unmeasured: false,
            is_broken: false,
            adopted_at,
        }
    }
}

/// A place that the plan needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    pub object: ObjectId,
    pub last_step: usize,
}
