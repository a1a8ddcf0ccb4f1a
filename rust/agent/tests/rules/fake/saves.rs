//! Saves, with a node as their root.

use goap_agent::{LoadError, NodeId, Tree, WorldId};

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

    fn find(&self, path: &str) -> Option<(NodeId, String)> {
        let node = path.split('/').try_fold(*self, |node, part| match part {
            "." => Some(node),
            ".." => node.lineage().nth(1),
            _ => node.with(|data| data.children.clone()).into_iter().find(|it| it.name() == part),
        })?;
        Some((node.0, node.name()))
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
    pub fn save(self) -> Saved {
        let (fake, nodes) = (fake(), self.subtree().into_iter());
        let places = nodes.filter_map(|node| {
            let position = node.with(|data| data.position)?;
            Some((self.path_to(node.0)?, position.x, position.y))
        });
        Saved { places: places.collect(), data: fake.minds.save(&*fake, &self) }
    }

    pub fn load(self, saved: &Saved) {
        for (path, x, y) in &saved.places {
            self.find(path).inspect(|found| _ = Self(found.0).at(*x, *y));
        }
        self.load_data(&saved.data).expect("the save is sound");
    }

    pub fn load_data(self, data: &serde_json::Value) -> Result<(), LoadError> {
        let fake = fake();
        fake.minds.load(&*fake, self, data)
    }
}
