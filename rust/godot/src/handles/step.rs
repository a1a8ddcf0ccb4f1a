//! `GoapStep`.

use goap_agent::{AgentId, Ending, NodeId, Step, StepId};
use goap_planner::embed::Value;
use godot::prelude::*;

use crate::nodes::{GoapAction, GoapAgent};
use crate::runtime::{Runtime, runtime};
use crate::setters::{own_setters, untyped};
use crate::tree::find;
use crate::values::to_variant;

/// One action on one target, as part of a plan.
///
/// One action node may serve many agents at once, so whatever belongs to one run goes in
/// [member data], and not in the action's own variables.
#[derive(GodotClass)]
#[class(base = RefCounted, no_init, tool)]
pub struct GoapStep {
    /// The agent whose step it is; null once that is freed.
    #[var(get, no_set)]
    agent: PhantomVar<Option<Gd<GoapAgent>>>,
    /// The agent's parent; null once that is freed.
    #[var(get, no_set)]
    actor: PhantomVar<Option<Gd<Node>>>,
    /// The action; null once it is freed.
    #[var(get, no_set)]
    action: PhantomVar<Option<Gd<GoapAction>>>,
    /// The node or position that it acts on. Null if it has none, or if the node has been freed.
    #[var(get, no_set)]
    target: PhantomVar<Variant>,
    /// For how many seconds of game time it has run, with its walk.
    #[var(get, no_set)]
    elapsed: PhantomVar<f64>,
    /// Whatever script wants to keep for this run alone.
    #[var(set)]
    data: VarDictionary,
    /// Its cost in the plan.
    #[var(no_set)]
    cost: f64,
    /// Its `distance` in the plan.
    #[var(no_set)]
    distance: f64,
    /// Why it failed or was aborted; empty otherwise.
    #[var(no_set)]
    reason: GString,

    pub(crate) owner: AgentId,
    pub(crate) id: StepId,
    pub(crate) action_node: NodeId,
    nodes: Option<(NodeId, NodeId)>,
    aim: Value,
    ran_for: f64,
}

impl GoapStep {
    pub fn of(runtime: &Runtime, owner: AgentId, step: &Step) -> Gd<Self> {
        let nodes = runtime.state().nodes_of(owner);
        Gd::from_object(Self {
            agent: PhantomVar::default(),
            actor: PhantomVar::default(),
            action: PhantomVar::default(),
            target: PhantomVar::default(),
            elapsed: PhantomVar::default(),
            data: VarDictionary::new(),
            cost: step.cost,
            distance: step.distance,
            reason: GString::new(),
            owner,
            id: step.id,
            action_node: step.action,
            nodes,
            aim: step.target.clone(),
            ran_for: 0.0,
        })
    }

    pub fn note_ending(&mut self, step: &Step, ending: &Ending, elapsed: f64) {
        (self.aim, self.ran_for) = (step.target.clone(), elapsed);
        if let Ending::Failure(reason) | Ending::Aborted(reason) = ending {
            self.reason = reason.to_string().as_str().into();
        }
    }
}

own_setters!(GoapStep, __godot_GoapStep_Funcs, set_data: VarDictionary);

#[godot_api]
impl IRefCounted for GoapStep {
    fn to_string(&self) -> GString {
        let action = self.get_action().map_or("(freed)".into(), |it| it.get_name().to_string());
        let target = self.get_target();
        let text = match target.try_to::<Gd<Node>>() {
            Ok(node) => format!("{action}({})", node.get_name()),
            Err(_) if target.is_nil() => action,
            Err(_) => format!("{action}{target}"),
        };
        text.as_str().into()
    }
}

#[godot_api]
impl GoapStep {
    /// Returns whether it is running, and nothing has yet ended it.
    #[func]
    fn is_active(&self) -> bool {
        runtime().state().is_step_active(self.owner, self.id)
    }

    /// Ends it with success, at the agent's next turn. Does nothing unless it is active.
    #[func]
    fn succeed(&self) {
        runtime().state().conclude(self.owner, self.id, Ending::Success);
    }

    /// Ends it with failure, at the agent's next turn. The [param reason] shows in explanations.
    /// Does nothing unless it is active.
    #[func]
    fn fail(&self, #[opt(default = "")] reason: GString) {
        let reason =
            if reason.is_empty() { "script called fail()".into() } else { reason.to_string() };
        runtime().state().conclude(self.owner, self.id, Ending::Failure(reason.into()));
    }

    #[func(rename = set_data)]
    fn set_any_data(&mut self, data: AnyDictionary) {
        self.data = untyped(data);
    }

    #[func]
    fn get_agent(&self) -> Option<Gd<GoapAgent>> {
        find(self.nodes?.0)
    }

    #[func]
    fn get_actor(&self) -> Option<Gd<Node>> {
        find(self.nodes?.1)
    }

    #[func]
    fn get_action(&self) -> Option<Gd<GoapAction>> {
        find(self.action_node)
    }

    #[func]
    fn get_target(&self) -> Variant {
        let runtime = runtime();
        let state = runtime.state();
        let running = state.current_step(self.owner).filter(|step| step.id == self.id);
        to_variant(&state, running.map_or(&self.aim, |step| &step.target))
    }

    #[func]
    fn get_elapsed(&self) -> f64 {
        runtime().state().elapsed(self.owner, self.id).unwrap_or(self.ran_for)
    }
}
