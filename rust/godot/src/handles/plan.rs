//! `GoapPlan`.

use goap_agent::{Cause, NodeId, Plan};
use goap_planner::embed::Status;
use godot::prelude::*;

use super::GoapStep;
use crate::nodes::GoapGoal;
use crate::tree::find;

/// What a search for a goal came to.
#[derive(GodotClass)]
#[class(base = RefCounted, no_init, tool)]
pub struct GoapPlan {
    /// [constant FOUND], [constant PARTIAL], [constant NO_PLAN] or [constant LIMIT].
    #[var(no_set)]
    status: i32,
    /// The goal; null once it is freed.
    #[var(get, no_set)]
    goal: PhantomVar<Option<Gd<GoapGoal>>>,
    /// All its steps in order, those that have run too. Empty if the goal already holds.
    #[var(get, no_set)]
    steps: Array<Gd<GoapStep>>,
    /// The sum of the steps' costs.
    #[var(no_set)]
    cost: f64,
    /// Whether it is proven that no plan costs less, among the targets tried.
    #[var(no_set)]
    is_cheapest: bool,
    /// Without a full plan, the kind of reason, as [method GoapAgent.get_cause] names it. Otherwise `&""`.
    #[var(no_set)]
    cause: StringName,
    /// Without a full plan, the root cause in words.
    #[var(no_set)]
    reason: GString,
    /// How many states the search expanded, to compare with the agent's
    /// [member GoapAgent.max_expansions].
    #[var(no_set)]
    expansions: i64,

    goal_node: NodeId,
}

impl GoapPlan {
    pub fn of(plan: &Plan, steps: impl Iterator<Item = Gd<GoapStep>>) -> Gd<Self> {
        Gd::from_object(Self {
            status: match plan.status {
                Status::Found => Self::FOUND,
                Status::Partial => Self::PARTIAL,
                Status::NoPlan => Self::NO_PLAN,
                Status::Limit => Self::LIMIT,
            },
            goal: PhantomVar::default(),
            steps: steps.collect(),
            cost: plan.cost,
            is_cheapest: plan.is_cheapest,
            cause: plan.cause.map_or("", Cause::name).into(),
            reason: plan.reason.as_str().into(),
            expansions: plan.expansions as i64,
            goal_node: plan.goal,
        })
    }
}

#[godot_api]
impl IRefCounted for GoapPlan {
    fn to_string(&self) -> GString {
        let steps: Vec<_> =
            self.steps.iter_shared().map(|step| step.to_variant().to_string()).collect();
        let text = match self.status {
            Self::NO_PLAN | Self::LIMIT => format!("no plan: {}", self.reason),
            _ => format!("[{}]", steps.join(", ")),
        };
        text.as_str().into()
    }
}

#[godot_api]
impl GoapPlan {
    /// The steps reach the goal.
    #[constant]
    const FOUND: i32 = 0;
    /// The steps only come closer to the goal, which has [member GoapGoal.allow_partial] on.
    #[constant]
    const PARTIAL: i32 = 1;
    /// It is proved that no plan exists.
    #[constant]
    const NO_PLAN: i32 = 2;
    /// The search gave up, or the navigation map was not ready.
    #[constant]
    const LIMIT: i32 = 3;

    #[func]
    fn get_goal(&self) -> Option<Gd<GoapGoal>> {
        find(self.goal_node)
    }

    #[func]
    fn get_steps(&self) -> Array<Gd<GoapStep>> {
        self.steps.duplicate_shallow()
    }
}
