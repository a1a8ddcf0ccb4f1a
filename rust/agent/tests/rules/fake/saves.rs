//! Saves, with a node as their root.

use goap_agent::{Child, LoadError, NodeId, Tree, WorldId};
use goap_planner::embed::Name;

use super::tree::Kind;
use super::{Node, fake};

impl Tree for Node {
    fn path_to(&self, node: NodeId) -> Option<String> {
        let (up, down): (Vec<_>, Vec<_>) =
            (self.lineage().collect(), Node(node).lineage().collect());
        let climb = up.iter().position(|it| down.contains(it) && Node(node).exists())?;
        let descent = down.iter().rev().skip_while(|it| **it != up[climb]).skip(1);
        let parts = std::iter::repeat_n("..".into(), climb).chain(descent.map(|it| it.name()));
        let path = parts.collect::<Vec<_>>().join("/");
        Some(if path.is_empty() { ".".into() } else { path })
    }

    fn nodes(&self) -> Vec<NodeId> {
        self.subtree().into_iter().map(|node| node.0).collect()
    }

    fn find(&self, path: &str) -> Option<NodeId> {
        let node = path.split('/').try_fold(*self, |node, part| match part {
            "." => Some(node),
            ".." => node.lineage().nth(1),
            _ => node.with(|data| data.children.clone()).into_iter().find(|it| it.name() == part),
        })?;
        Some(node.0)
    }

    fn children(&self, parent: NodeId) -> Vec<Child> {
        let is_part =
            |it: Self| matches!(it.kind(), Kind::Agent(_) | Kind::Marker(_) | Kind::World(_));
        let child = |it: Self| Child {
            node: it.0,
            name: it.name(),
            class: "Node".into(),
            kind: self.root_name(it.0).unwrap_or("Node".into()),
            is_goap: it.subtree().into_iter().any(is_part),
            is_queued: it.with(|data| data.is_queued),
        };
        Node(parent).with(|data| data.children.clone()).into_iter().map(child).collect()
    }

    fn name_of(&self, node: NodeId) -> String {
        Node(node).name()
    }

    fn declared(&self, node: NodeId) -> Vec<Name> {
        Node(node).with(|data| data.declared.iter().map(|it| Name::new(it.0)).collect())
    }

    fn root_name(&self, node: NodeId) -> Option<String> {
        Node(node).with(|data| data.scene.map(String::from))
    }

    fn declare(&self, node: NodeId) {
        let (node, holder) = (Node(node), Node(node).holder());
        for (name, value) in node.with(|data| data.declared.clone()) {
            let fake = fake();
            let mut state = fake.minds.state();
            if state.world().facts(holder).is_some_and(|it| it.get(Name::new(name)).is_none()) {
                state.world_mut().set_fact(holder, Name::new(name), value.into());
            }
        }
    }

    fn outer_world(&self) -> Option<(Option<NodeId>, WorldId)> {
        (!matches!(self.kind(), Kind::World(_))).then(|| (None, self.world_id()))
    }

    fn worlds(&self) -> Vec<(NodeId, WorldId)> {
        let world =
            |it: Self| if let Kind::World(id) = it.kind() { Some((it.0, id)) } else { None };
        self.subtree().into_iter().filter_map(world).collect()
    }
}

/// A save, with where each node stood, which a game keeps for itself.
#[derive(Clone)]
pub struct Saved {
    pub data: serde_json::Value,
    places: Vec<(String, f32, f32)>,
}

impl Node {
    /// Makes it an instance of a scene whose root has this name.
    pub fn of_scene(self, scene: &'static str) -> Self {
        self.with(|data| data.scene = Some(scene));
        self
    }

    pub fn declares(self, fact: &'static str, value: f64) -> Self {
        self.with(|data| data.declared.push((fact, value)));
        self.set(fact, value)
    }

    /// Marks it for deletion, which the test itself must see to.
    pub fn queue(self) {
        self.with(|data| data.is_queued = true);
    }

    pub fn save(self) -> Saved {
        let (fake, nodes) = (fake(), self.subtree().into_iter());
        let places = nodes.filter_map(|node| {
            let position = node.with(|data| data.position)?;
            Some((self.path_to(node.0)?, position.x, position.y))
        });
        Saved { places: places.collect(), data: goap_agent::save(&fake.minds, &*fake, &self, true) }
    }

    pub fn load(self, saved: &Saved) {
        for (path, x, y) in &saved.places {
            self.find(path).inspect(|found| _ = Self(*found).at(*x, *y));
        }
        self.load_data(&saved.data).expect("the save is sound");
    }

    pub fn load_data(self, data: &serde_json::Value) -> Result<(), LoadError> {
        let fake = fake();
        goap_agent::load(&fake.minds, &*fake, self, data)
    }
}
