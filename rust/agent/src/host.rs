//! What the rules ask of a game.

use std::rc::Rc;
use std::sync::Arc;

use goap_planner::embed::{Bulk, Leg, Name, ObjectId, Position, Sight, Simulation, Value};

use smallvec::SmallVec;

use crate::behavior::Spec;
use crate::ids::{AgentId, NodeId};
use crate::movement::{Path, Portal, Terrain};
use crate::plan::{Ending, Plan, Step};
use crate::reason::{NoPlan, Reason};

/// Where a node is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Whereabouts {
    /// It has been freed.
    Gone,
    /// It is outside the game, for now.
    Absent,
    /// It is in the game, and has no position.
    Nowhere,
    /// It is here.
    At(Position),
}

/// How an actor stands to the navigation mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MeshContact {
    /// It is on the mesh, can walk straight back to it, or needs none.
    OnMesh,
    /// It cannot get back to the mesh.
    OffMesh,
    /// The map has regions, and nothing in them.
    NoMesh,
}

/// What a stretch of a walk goes along.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    /// A straight line, or a graph's connection.
    Line,
    /// A navigation mesh.
    Mesh,
    /// A navigation link in 2D.
    Link,
    /// Something that leaves the ground.
    Leap,
}

/// One frame of a walk.
#[derive(Clone, Debug, PartialEq)]
pub struct Stride {
    /// Where the actor is.
    pub here: Position,
    /// Where this frame's walking takes it, if nothing is in the way.
    pub to: Position,
    /// The points of its path that it passes on the way there.
    pub turns: SmallVec<[Position; 2]>,
    /// The next turn of its path.
    pub corner: Position,
    /// The end of its path.
    pub end: Position,

    /// What leads to the corner.
    pub way: Way,
    /// For how many seconds it has come no nearer.
    pub held_for: f64,
    /// How fast it walks.
    pub speed: f64,
    /// The frame's length in seconds.
    pub delta: f64,
}

/// What a call to an action's `_perform` came to.
#[derive(Clone, Debug, PartialEq)]
pub enum Performed {
    /// Call it again next frame.
    Running,
    /// It goes on by itself, and its end is told to [`Session::resumed`](crate::Session::resumed).
    Awaiting,
    /// The step is over.
    Ended(Ending),
}

/// Something that a game may want to hear of.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// The agent took up this goal, or now has none.
    GoalChanged(Option<NodeId>),
    /// The facts meet the goal that the agent pursued.
    GoalAchieved(NodeId),
    /// The agent adopted a plan.
    PlanFound(&'a Rc<Plan>),
    /// A search for the goal found no plan, for this reason.
    PlanFailed(NodeId, &'a NoPlan),
    /// The step's walk is over, or it has none, and it is about to perform.
    StepArrived(&'a Step),
    /// The agent's order is over: it was carried out, or else failed for this reason.
    OrderEnded(Option<&'a Reason>),
}

/// How grave a message is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Level {
    Warning,
    Error,
}

/// Something that the game's developer should read.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    /// How grave it is.
    pub level: Level,
    /// The node at fault, whose path goes before the text.
    pub node: Option<NodeId>,
    /// The cause and the way out.
    pub text: String,
}

/// Questions that only read. They are asked with the state borrowed, so nothing that can emit a
/// signal or run script belongs here.
pub trait Scene {
    /// Whether the node has not been freed.
    fn exists(&self, node: NodeId) -> bool;

    /// Where the object's node is.
    fn locate(&self, object: ObjectId, node: NodeId) -> Whereabouts;

    /// The room that the node takes up, if it is solid.
    fn bulk(&self, _node: NodeId) -> Option<Bulk> {
        None
    }

    /// Has [`WorldStore::doubt`](crate::WorldStore::doubt) called when the node may next be freed,
    /// and says whether it can.
    fn watch(&self, _node: NodeId) -> bool {
        false
    }

    /// Where the agent's actor stands, if it has a position.
    fn position(&self, agent: AgentId) -> Option<Position>;

    /// Hints that the first agent's actor is about to be moved, and soon after that the second's.
    fn expect_walkers(&self, _next: AgentId, _later: AgentId) {}

    /// Appends the nodes in a group, in the order of the tree.
    fn members(&self, group: Name, nodes: &mut Vec<NodeId>);

    /// How many there are.
    fn count_members(&self, group: Name) -> usize {
        let mut nodes = Vec::new();
        self.members(group, &mut nodes);
        nodes.len()
    }

    /// Whether a node, which may be gone, is in a group.
    fn is_member(&self, node: NodeId, group: Name) -> bool;

    /// The groups that a node is in.
    fn groups(&self, _node: NodeId) -> Vec<Name> {
        Vec::new()
    }

    /// A number that tells a goal, action or sensor from the others of its agent, and is the same
    /// in every run.
    fn author(&self, node: NodeId) -> u32 {
        node.0 as u32
    }

    /// The goals, actions and sensors at or beneath a node, in the order of the tree.
    fn behaviors(&self, root: NodeId) -> Vec<NodeId>;

    /// What a goal, action or sensor says.
    fn spec(&self, node: NodeId) -> Option<Spec>;

    /// The built-in functions whose names the node's script has taken.
    fn shadowed_functions(&self, node: NodeId) -> Vec<&'static str>;

    /// Whether the node, its agent or its actor has a method that an expression can call with this
    /// many arguments. The error says what is wrong.
    fn check_function(&self, node: NodeId, function: Name, arguments: usize) -> Result<(), String>;

    /// Whether the actor's last stride ran into something that held it back.
    fn is_blocked(&self, _agent: AgentId) -> bool {
        false
    }

    /// The nodes at or beneath which the goal's actions must lie; none if any will do.
    fn allowed_actions(&self, goal: NodeId) -> Vec<NodeId>;

    /// Whether the node is one of these, or lies beneath one.
    fn is_within(&self, node: NodeId, roots: &[NodeId]) -> bool;

    /// Whether the node has left the game, or is about to.
    fn is_leaving(&self, node: NodeId) -> bool;

    /// The same for an object's node, which the scene may find faster.
    fn is_object_leaving(&self, _object: ObjectId, node: NodeId) -> bool {
        self.is_leaving(node)
    }

    /// Whether the node is still there, and is to be freed as the frame ends.
    fn is_queued(&self, _node: NodeId) -> bool {
        false
    }

    /// Whether the node has been freed, or is about to be.
    fn is_freed(&self, node: NodeId) -> bool {
        !self.exists(node) || self.is_queued(node)
    }
}

/// Calls that may run script. They are made with the state free, and any node may be gone after.
pub trait Game: Scene {
    /// What the agent walks on in a space, or with 0 where it is.
    fn terrain(&self, agent: AgentId, space: u16) -> Terrain;

    /// The portals; `None` if the game has none, and only one space.
    fn portals(&self) -> Option<Arc<[Portal]>> {
        None
    }

    /// Puts the actor at a portal's exit, and tells the game.
    fn cross(&self, agent: AgentId, portal: &Portal);

    /// Whether paths can begin where the agent's actor stands.
    fn mesh_contact(&self, _agent: AgentId) -> MeshContact {
        MeshContact::OnMesh
    }

    /// The agent's way along a leg on a mesh, if one comes within reach.
    fn path(&self, agent: AgentId, leg: &Leg) -> Option<Path>;

    /// What a function of the node's script, or else of the agent or its actor, returns, if that is
    /// a value.
    fn call(
        &self,
        agent: AgentId,
        node: NodeId,
        function: Name,
        arguments: &[Value],
    ) -> Option<Value>;

    /// Whether no body lies on a line, unless no ray can be cast. `sensors` lists the agent's.
    fn sees(
        &self,
        _agent: AgentId,
        _sight: &Sight,
        _sensors: &dyn Fn() -> Vec<NodeId>,
    ) -> Option<bool> {
        Some(true)
    }

    /// Whether one of the action's lambdas accepts the state.
    fn allows(&self, action: NodeId, lambda: u32, state: &Simulation<'_>, target: &Value) -> bool;

    /// What the goal's script scores for the agent.
    fn utility(&self, goal: NodeId, agent: AgentId) -> Option<f64>;

    /// The utility after the goal's curve.
    fn reshape(&self, goal: NodeId, utility: f64) -> f64;

    /// Runs the sensor's script.
    fn sense(&self, sensor: NodeId, agent: AgentId, delta: f64);

    /// Runs the action's `_start` if `hook` is set, and tells the game.
    fn start(&self, agent: AgentId, step: &Step, hook: bool);

    /// Moves the actor, through the `_move` of `custom`'s action if given, and says where it is.
    fn stride(&self, agent: AgentId, stride: &Stride, custom: Option<&Step>) -> Option<Position>;

    /// Puts the actor at `to`, if it is at `from` and nothing but its position moves it. Says
    /// whether it did.
    fn glide(&self, agent: AgentId, from: Position, to: Position) -> bool;

    /// Brings the actor to rest, and lets it face a place.
    fn stand(&self, agent: AgentId, facing: Option<Position>);

    /// Runs the action's `_perform`.
    fn perform(&self, agent: AgentId, step: &Step, delta: f64) -> Performed;

    /// Runs the action's `_stop` if `hook` is set and the action exists, and tells the game.
    fn stop(&self, agent: AgentId, step: &Step, ending: &Ending, elapsed: f64, hook: bool);

    /// Tells the game.
    fn emit(&self, agent: AgentId, event: Event<'_>);

    /// Shows a message.
    fn report(&self, message: &Message);

    /// The agent will not be named again.
    fn release(&self, agent: AgentId);
}
