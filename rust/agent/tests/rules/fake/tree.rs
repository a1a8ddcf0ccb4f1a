//! Nodes, and what the rules are told as they come and go.

use goap_agent::{AgentId, AgentSettings, Holder, NodeId, Spec, WorldId};
use goap_planner::embed::{Name, ObjectId, Position, Value};

use super::agent::Mind;
use super::behavior::Script;
use super::{fake, quietly, state};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Node(pub NodeId);

#[derive(Clone, Default)]
pub(super) enum Kind {
    #[default]
    Plain,
    Agent(AgentId),
    Marker(ObjectId),
    World(WorldId),
    Behavior(Box<Spec>),
}

#[derive(Default)]
pub(super) struct Data {
    pub name: String,
    pub kind: Kind,
    pub parent: Option<Node>,
    pub children: Vec<Node>,
    pub is_freed: bool,
    pub is_inside: bool,
    pub is_queued: bool,
    pub scene: Option<&'static str>,
    pub declared: Vec<(&'static str, f64)>,
    pub position: Option<Position>,
    pub groups: Vec<Name>,
    pub script: Script,
    /// Of an actor.
    pub mind: Option<Mind>,
}

impl Data {
    pub fn root() -> Self {
        Self { name: "root".into(), is_inside: true, ..Self::default() }
    }
}

pub fn root() -> Node {
    Node(NodeId(0))
}

/// An actor at the origin, with an agent.
pub fn agent(name: &str) -> Node {
    root().agent(name)
}

/// A target at `x`, in a group.
pub fn object(name: &str, group: &str, x: f32) -> Node {
    root().object(name, group, x)
}

impl Node {
    pub(super) fn with<T>(self, work: impl FnOnce(&mut Data) -> T) -> T {
        work(&mut fake().data(self))
    }

    fn make(name: &str) -> Self {
        let fake = fake();
        let mut nodes = fake.nodes.borrow_mut();
        nodes.push(Data { name: name.into(), ..Data::default() });
        Self(NodeId(nodes.len() as u64 - 1))
    }

    pub(super) fn add(self, name: &str, kind: impl FnOnce(Self) -> Kind) -> Self {
        let node = Self::make(name);
        let kind = kind(node);
        node.with(|data| data.kind = kind);
        node.attach(self);
        node
    }

    pub fn child(self, name: &str) -> Self {
        self.add(name, |_| Kind::Plain)
    }

    pub fn world(self, name: &str) -> Self {
        self.add(name, |_| Kind::World(quietly(|state| state.world_mut().add_world())))
    }

    pub fn agent(self, name: &str) -> Self {
        let actor = self.child(name).at(0.0, 0.0);
        let object = actor.id();
        actor.add("Agent", |node| {
            let settings = AgentSettings { max_expansions: 200, ..AgentSettings::default() };
            let id = quietly(|state| state.add_agent(node.0, object, settings.clone()));
            actor.with(|data| data.mind = Some(Mind::new(id, settings)));
            Kind::Agent(id)
        });
        actor
    }

    pub fn object(self, name: &str, group: &str, x: f32) -> Self {
        self.child(name).at(x, 0.0).marked().join(group)
    }

    /// Makes it a target.
    pub fn marked(self) -> Self {
        let object = self.id();
        self.add("Object", |node| {
            quietly(|state| state.world_mut().add_marker(object, node.0));
            Kind::Marker(object)
        });
        self
    }

    pub fn capacity(self, places: u32) -> Self {
        let object = self.id();
        state(|state| state.set_capacity(object, places));
        self
    }

    pub fn at(self, x: f32, y: f32) -> Self {
        self.with(|data| data.position = Some(Position::new_2d(x, y)));
        self
    }

    pub fn join(self, group: &str) -> Self {
        self.with(|data| data.groups.push(Name::new(group)));
        self
    }

    pub fn quit_groups(self) {
        self.with(|data| data.groups.clear());
    }

    pub fn name(self) -> String {
        self.with(|data| data.name.clone())
    }

    pub fn position(self) -> Position {
        self.with(|data| data.position.unwrap_or_default())
    }

    pub fn exists(self) -> bool {
        self.with(|data| !data.is_freed)
    }

    pub fn parent(self) -> Option<Self> {
        self.with(|data| data.parent)
    }

    pub fn is_inside(self) -> bool {
        self.with(|data| data.is_inside)
    }

    pub(super) fn kind(self) -> Kind {
        self.with(|data| data.kind.clone())
    }

    /// It and all beneath it, in the order of the tree.
    pub fn subtree(self) -> Vec<Self> {
        let children = self.with(|data| data.children.clone());
        std::iter::once(self).chain(children.into_iter().flat_map(Self::subtree)).collect()
    }

    pub(super) fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// The object that it is, made if need be.
    pub fn id(self) -> ObjectId {
        let name = self.name();
        quietly(|state| {
            state
                .world()
                .object_of(self.0)
                .unwrap_or_else(|| state.world_mut().add_object(self.0, &name))
        })
    }

    pub(super) fn world_id(self) -> WorldId {
        let world = |node: Self| if let Kind::World(id) = node.kind() { Some(id) } else { None };
        self.lineage()
            .find_map(world)
            .unwrap_or_else(|| quietly(|state| state.world().default_world()))
    }

    /// The root stands for the default world.
    pub fn holder(self) -> Holder {
        if self == root() || matches!(self.kind(), Kind::World(_)) {
            Holder::World(self.world_id())
        } else {
            Holder::Object(self.id())
        }
    }

    pub fn set(self, fact: &str, value: impl Into<Value>) -> Self {
        let (holder, value) = (self.holder(), value.into());
        state(|state| state.world_mut().set_fact(holder, Name::new(fact), value));
        self
    }

    pub fn get(self, fact: &str) -> Value {
        let holder = self.holder();
        quietly(|state| state.world().facts(holder).map(|it| it.value(Name::new(fact))))
            .unwrap_or_default()
    }

    pub fn number(self, fact: &str) -> f64 {
        self.get(fact).as_number().expect("the fact is a number")
    }

    pub fn reserved(self, fact: &str) -> f64 {
        let holder = self.holder();
        quietly(|state| state.world().reserved(holder, Name::new(fact)))
    }

    pub fn is(self, fact: &str) -> bool {
        self.get(fact).is_true()
    }

    pub fn attach(self, parent: Self) {
        self.with(|data| data.parent = Some(parent));
        parent.with(|data| data.children.push(self));
        if parent.is_inside() {
            self.subtree().into_iter().for_each(Self::enter);
        }
        self.announce_to(parent);
        state(|_| {});
    }

    pub fn detach(self) {
        self.unlink();
        state(|_| {});
    }

    pub fn reparent(self, parent: Self) {
        self.unlink();
        self.attach(parent);
    }

    pub fn free(self) {
        self.unlink();
        for node in self.subtree().into_iter().rev() {
            let kind = node.kind();
            if !node.with(|data| std::mem::replace(&mut data.is_freed, true)) {
                quietly(|state| match kind {
                    Kind::Plain => {}
                    Kind::Agent(id) => state.remove_agent(id),
                    Kind::Marker(id) => state.world_mut().remove_marker(id, node.0),
                    Kind::World(id) => state.remove_world(id),
                    Kind::Behavior(_) => state.world_mut().behavior_changed(node.0),
                });
            }
        }
        state(|_| {});
    }

    fn unlink(self) {
        let Some(parent) = self.with(|data| data.parent.take()) else { return };
        parent.with(|data| data.children.retain(|child| *child != self));
        if self.is_inside() {
            self.subtree().into_iter().rev().for_each(Self::exit);
        }
        self.announce_to(parent);
    }

    fn announce_to(self, parent: Self) {
        if self.subtree().iter().any(|node| matches!(node.kind(), Kind::Behavior(_))) {
            parent
                .lineage()
                .for_each(|node| quietly(|state| state.world_mut().subtree_changed(node.0)));
        }
    }

    fn enter(self) {
        self.with(|data| data.is_inside = true);
        let (kind, world) = (self.kind(), self.world_id());
        quietly(|state| match kind {
            Kind::Agent(id) => state.enter(id, world),
            Kind::Marker(id) => state.world_mut().enter_object(id, self.0, world),
            _ => {}
        });
    }

    fn exit(self) {
        self.with(|data| data.is_inside = false);
        let kind = self.kind();
        quietly(|state| match kind {
            Kind::Agent(id) => state.leave(id),
            Kind::Marker(id) => state.world_mut().leave_object(id),
            _ => {}
        });
    }
}

impl From<Node> for Value {
    fn from(node: Node) -> Self {
        Self::Object(node.id())
    }
}
