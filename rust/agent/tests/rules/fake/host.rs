//! The fake's answers to the rules.

use std::sync::Arc;

use goap_agent::{
    AgentId, Ending, Event, Game, Message, NodeId, Path, Performed, Portal, Scene, Spec, Step,
    Stride, Terrain, Whereabouts,
};
use goap_planner::embed::{Leg, Name, ObjectId, Position, Simulation, Value};

use super::agent::{label, labels, node_of};
use super::behavior::Script;
use super::tree::Kind;
use super::{Fake, Node, Running, root};

impl Fake {
    fn ask(&self) {
        self.questions.set(self.questions.get() + 1);
    }

    fn actor(&self, agent: AgentId) -> Node {
        self.ask();
        let nodes = self.nodes.borrow();
        let is_its = |mind: &super::agent::Mind| mind.id == agent && !mind.is_released;
        let index = nodes.iter().position(|data| data.mind.as_ref().is_some_and(is_its));
        Node(NodeId(index.expect("an agent is not named after its release") as u64))
    }

    /// A freed node has none.
    fn script(&self, node: NodeId) -> Script {
        self.ask();
        Node(node).with(|data| if data.is_freed { Script::default() } else { data.script.clone() })
    }

    fn tell(&self, actor: Node, line: String) {
        self.log.borrow_mut().push((actor, line.clone()));
        self.script(actor.0).listener.inspect(|hear| hear(&line));
    }

    fn running(&self, agent: AgentId, step: &Step) -> Running {
        let running = self.actor(agent).running().expect("only a step that has started goes on");
        assert_eq!(running.id, step.id, "the step is not the one that started");
        running
    }
}

impl Scene for Fake {
    fn exists(&self, node: NodeId) -> bool {
        Node(node).exists()
    }

    fn locate(&self, _: ObjectId, node: NodeId) -> Whereabouts {
        self.ask();
        Node(node).with(|data| match data.position {
            _ if data.is_freed => Whereabouts::Gone,
            _ if !data.is_inside => Whereabouts::Absent,
            position => position.map_or(Whereabouts::Nowhere, Whereabouts::At),
        })
    }

    fn position(&self, agent: AgentId) -> Option<Position> {
        self.actor(agent).with(|data| data.position.filter(|_| !data.is_freed))
    }

    fn members(&self, group: Name, nodes: &mut Vec<NodeId>) {
        let is_member = |node: &Node| node.with(|data| data.groups.contains(&group));
        nodes.extend(root().subtree().into_iter().filter(is_member).map(|node| node.0));
    }

    fn is_member(&self, node: NodeId, group: Name) -> bool {
        Node(node).with(|data| data.groups.contains(&group))
    }

    fn behaviors(&self, root: NodeId) -> Vec<NodeId> {
        let nodes = Node(root).subtree().into_iter().map(|node| node.0);
        nodes.filter(|&node| self.spec(node).is_some()).collect()
    }

    fn spec(&self, node: NodeId) -> Option<Spec> {
        self.ask();
        match Node(node).kind() {
            Kind::Behavior(spec) if self.exists(node) => Some(*spec),
            _ => None,
        }
    }

    fn shadowed_functions(&self, node: NodeId) -> Vec<&'static str> {
        self.script(node).shadows
    }

    fn check_function(&self, node: NodeId, function: Name, _: usize) -> Result<(), String> {
        self.script(node).function.map(drop).ok_or(format!("its script has no method {function}"))
    }

    fn allowed_actions(&self, goal: NodeId) -> Vec<NodeId> {
        Node(goal).with(|data| data.script.allowed.iter().map(|it| it.0).collect())
    }

    fn is_within(&self, node: NodeId, roots: &[NodeId]) -> bool {
        Node(node).lineage().any(|it| roots.contains(&it.0))
    }

    fn is_leaving(&self, node: NodeId) -> bool {
        !Node(node).is_inside() || self.is_queued(node)
    }

    fn is_queued(&self, node: NodeId) -> bool {
        Node(node).with(|data| data.is_queued && !data.is_freed)
    }
}

impl Game for Fake {
    fn cross(&self, agent: AgentId, portal: &Portal) {
        self.actor(agent).at(portal.exit.x, portal.exit.y);
    }

    fn portals(&self) -> Option<Arc<[Portal]>> {
        Some(self.map.borrow().portals.clone().into()).filter(|it: &Arc<[_]>| !it.is_empty())
    }

    fn terrain(&self, _: AgentId, _: u16) -> Terrain {
        self.map.borrow().terrain()
    }

    fn path(&self, _: AgentId, leg: &Leg) -> Option<Path> {
        self.map.borrow().path(leg)
    }

    fn call(&self, _: AgentId, node: NodeId, _: Name, arguments: &[Value]) -> Option<Value> {
        self.script(node).function?(arguments)
    }

    fn allows(&self, action: NodeId, _: u32, state: &Simulation<'_>, target: &Value) -> bool {
        self.script(action).lambda.is_some_and(|lambda| lambda(state, target))
    }

    fn utility(&self, goal: NodeId, agent: AgentId) -> Option<f64> {
        self.script(goal).utility?(self.actor(agent))
    }

    fn reshape(&self, goal: NodeId, utility: f64) -> f64 {
        self.script(goal).curve.map_or(utility, |curve| curve(utility))
    }

    fn sense(&self, sensor: NodeId, agent: AgentId, delta: f64) {
        self.script(sensor).sense.inspect(|sense| sense(self.actor(agent), delta));
    }

    fn start(&self, agent: AgentId, step: &Step, hook: bool) {
        let (actor, target) = (self.actor(agent), node_of(&step.target));
        let running = Running { id: step.id, actor, target, label: label(step) };
        let earlier = actor.mind(|mind| mind.running.replace(running.clone()));
        assert!(earlier.is_none(), "{} started before {earlier:?} stopped", running.label);
        self.script(step.action).start.filter(|_| hook).inspect(|start| start(&running));
        self.tell(actor, format!("start {}", running.label));
    }

    fn stride(&self, agent: AgentId, stride: &Stride, _: Option<&Step>) -> Option<Position> {
        let (actor, there) = (self.actor(agent), self.map.borrow().slide(stride.here, stride.to));
        actor.mind(|mind| mind.is_moving = true);
        Some(actor.at(there.x, there.y).position())
    }

    fn glide(&self, agent: AgentId, from: Position, to: Position) -> bool {
        let actor = self.actor(agent);
        let glides = actor.position() == from && self.map.borrow().slide(from, to) == to;
        glides.then(|| actor.at(to.x, to.y)).is_some()
    }

    fn stand(&self, agent: AgentId, _: Option<Position>) {
        self.actor(agent).mind(|mind| mind.is_moving = false);
    }

    fn perform(&self, agent: AgentId, step: &Step, _: f64) -> Performed {
        let running = self.running(agent, step);
        self.script(step.action).perform.map_or(Performed::Running, |perform| perform(&running))
    }

    fn stop(&self, agent: AgentId, step: &Step, ending: &Ending, _: f64, hook: bool) {
        let running = self.running(agent, step);
        let (actor, label) = (running.actor, &running.label);
        assert!(!actor.is_moving(), "{label} stopped with its actor still moving");
        actor.mind(|mind| mind.running = None);
        self.script(step.action).stop.filter(|_| hook).inspect(|stop| stop(&running, ending));
        let line = match ending {
            Ending::Success => format!("did {label}"),
            Ending::Failure(why) => format!("failed {label}: {why}"),
            Ending::Aborted(why) => format!("aborted {label}: {why}"),
        };
        self.tell(actor, line);
    }

    fn emit(&self, agent: AgentId, event: Event<'_>) {
        let line = match event {
            Event::GoalChanged(Some(goal)) => format!("goal {}", Node(goal).name()),
            Event::GoalChanged(None) => "idle".into(),
            Event::GoalAchieved(goal) => format!("achieved {}", Node(goal).name()),
            Event::PlanFound(plan) => format!("plan {}", labels(plan)),
            Event::PlanFailed(goal, why) => format!("no plan {}: {why}", Node(goal).name()),
            Event::OrderEnded(why) => {
                format!("order {}", why.map_or("done".into(), ToString::to_string))
            }
            Event::StepArrived(_) => return,
        };
        self.tell(self.actor(agent), line);
    }

    fn report(&self, message: &Message) {
        let node = message.node.map(|node| Node(node).name()).unwrap_or_default();
        self.messages.borrow_mut().push(format!("{node}: {}", message.text));
    }

    fn release(&self, agent: AgentId) {
        let actor = self.actor(agent);
        assert!(actor.running().is_none(), "{} was released mid-step", actor.name());
        actor.mind(|mind| mind.is_released = true);
    }
}
