//! What a game asks of an agent, through its actor.

use std::rc::Rc;

use goap_agent::{
    AgentId, AgentSettings, Cause, Ending, NoPlan, Performed, Plan, Resumption, Step, StepId,
    account,
};
use goap_planner::embed::{ObjectId, Value};

use super::{Node, consult, fake, quietly, request, state};

#[derive(Clone)]
pub(super) struct Mind {
    pub id: AgentId,
    pub settings: AgentSettings,
    /// The step that has started and not stopped.
    pub running: Option<Running>,
    pub is_moving: bool,
    pub is_released: bool,
}

impl Mind {
    pub fn new(id: AgentId, settings: AgentSettings) -> Self {
        Self { id, settings, running: None, is_moving: false, is_released: false }
    }
}

/// A step as its hooks see it.
#[derive(Clone, Debug)]
pub struct Running {
    pub id: StepId,
    pub actor: Node,
    pub target: Option<Node>,
    pub label: String,
}

impl Running {
    pub fn conclude(&self, ending: Ending) {
        let agent = self.actor.agent_id();
        state(|state| state.conclude(agent, self.id, ending));
    }

    /// Runs what follows an `await` of its `_perform`, unless the rules forbid that.
    pub fn resume(&self, rest: impl FnOnce() -> Option<Performed>) -> bool {
        let agent = self.actor.agent_id();
        let Some(Some(resumption)) = consult(|it| Resumption::begin(it, agent, Some(self.id)))
        else {
            return false;
        };
        let performed = rest();
        consult(|session| resumption.end(session, performed)).is_some()
    }

    pub fn elapsed(&self) -> Option<f64> {
        let agent = self.actor.agent_id();
        quietly(|state| state.elapsed(agent, self.id))
    }
}

pub(super) fn node_of(value: &Value) -> Option<Node> {
    quietly(|state| state.world().node_of(value.as_object()?)).map(Node)
}

/// `Action`, or `Action(Target)`.
pub(super) fn label(step: &Step) -> String {
    let action = Node(step.action).name();
    match (&step.target, node_of(&step.target)) {
        (Value::Position(position), _) => format!("{action}{position}"),
        (_, Some(target)) => format!("{action}({})", target.name()),
        _ => action,
    }
}

pub(super) fn labels(plan: &Plan) -> String {
    plan.steps.iter().map(label).collect::<Vec<_>>().join(", ")
}

fn names(objects: impl IntoIterator<Item = ObjectId>) -> Vec<String> {
    objects.into_iter().filter_map(|id| node_of(&Value::Object(id))).map(Node::name).collect()
}

impl Node {
    pub(super) fn mind<T>(self, work: impl FnOnce(&mut Mind) -> T) -> T {
        self.with(|data| work(data.mind.as_mut().expect("it is an actor")))
    }

    pub fn agent_id(self) -> AgentId {
        self.mind(|mind| mind.id)
    }

    pub fn configure(self, change: impl FnOnce(&mut AgentSettings)) -> Self {
        let mut settings = self.mind(|mind| mind.settings.clone());
        change(&mut settings);
        self.mind(|mind| mind.settings = settings.clone());
        let id = self.agent_id();
        state(|state| state.configure(id, settings));
        self
    }

    pub fn active(self, is_active: bool) -> Self {
        self.configure(|it| it.active = is_active)
    }

    pub fn uses(self, behaviors: Self) -> Self {
        self.configure(|it| it.behaviors.push(behaviors.0))
    }

    pub fn pause(self, is_paused: bool) {
        let id = self.agent_id();
        state(|state| state.set_paused(id, is_paused));
    }

    pub fn know(self, object: Self, is_known: bool) {
        let (id, object) = (self.agent_id(), object.id());
        state(
            |state| {
                if is_known { state.notice(id, object, &*fake()) } else { state.forget(id, object) }
            },
        );
    }

    pub fn replan(self) {
        let id = self.agent_id();
        state(|state| state.replan(id));
    }

    pub fn order(self, action: Self, target: impl Into<Value>) {
        let (id, target) = (self.agent_id(), target.into());
        request(move |session| session.order(id, action.0, target));
    }

    pub fn cancel_order(self) {
        let id = self.agent_id();
        request(move |session| session.cancel_order(id));
    }

    pub fn advance(self, delta: f64) {
        let id = self.agent_id();
        request(move |session| session.advance(id, delta));
    }

    pub fn plan_now(self, goal: Self) -> Plan {
        let id = self.agent_id();
        consult(|session| session.plan_now(id, goal.0))
            .unwrap_or(Plan::none(goal.0, &NoPlan::TooDeep))
    }

    /// The steps that [`Self::plan_now`] finds.
    pub fn would(self, goal: Self) -> String {
        labels(&self.plan_now(goal))
    }

    pub fn explain(self, goal: Self) -> String {
        let (id, name) = (self.agent_id(), goal.name());
        consult(|session| account(session, id, goal.0).words(&name)).unwrap_or_default()
    }

    pub fn cause(self, goal: Self) -> Option<Cause> {
        let id = self.agent_id();
        consult(|session| account(session, id, goal.0).cause()).flatten()
    }

    pub fn utility_of(self, goal: Self) -> f64 {
        let id = self.agent_id();
        consult(|session| session.utility(id, goal.0)).flatten().unwrap_or(0.0)
    }

    /// The name of its goal, or nothing.
    pub fn pursues(self) -> String {
        let id = self.agent_id();
        quietly(|state| state.current_goal(id)).map(|goal| Self(goal).name()).unwrap_or_default()
    }

    pub fn running(self) -> Option<Running> {
        self.mind(|mind| mind.running.clone())
    }

    /// The label of its step, or nothing.
    pub fn doing(self) -> String {
        self.running().map(|step| step.label).unwrap_or_default()
    }

    pub fn is_in_play(self) -> bool {
        self.is_inside() && self.mind(|mind| mind.settings.active)
    }

    pub fn is_moving(self) -> bool {
        self.mind(|mind| mind.is_moving)
    }

    /// The names of the objects in which it holds a place.
    pub fn held(self) -> Vec<String> {
        let id = self.agent_id();
        names(quietly(|state| state.claims(id).to_vec()))
    }

    pub fn noticed(self) -> Vec<String> {
        let id = self.agent_id();
        names(quietly(|state| state.known(id).map(|it| it.0).collect::<Vec<_>>()))
    }

    pub fn claimants(self) -> usize {
        let id = self.id();
        quietly(|state| state.claimants(id).len())
    }

    /// Calls `hook` with each new line of its log, as a signal would.
    pub fn listen(self, hook: impl Fn(&str) + 'static) {
        self.with(|data| data.script.listener = Some(Rc::new(hook)));
    }

    pub fn log(self) -> Vec<String> {
        self.lines("")
    }

    /// The rest of each line of its log that starts with `verb`.
    pub fn lines(self, verb: &str) -> Vec<String> {
        let fake = fake();
        let log = fake.log.borrow();
        let lines = log.iter().filter(|it| it.0 == self).filter_map(|it| it.1.strip_prefix(verb));
        lines.map(|rest| rest.trim().into()).collect()
    }

    /// The steps that have succeeded.
    pub fn done(self) -> Vec<String> {
        self.lines("did")
    }
}
