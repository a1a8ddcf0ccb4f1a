//! What a set of expressions depends on.

use goap_planner::embed::{Effect, Node};

use crate::board::{Topic, Topics};

#[derive(Clone, Debug, Default)]
pub(crate) struct Reads {
    pub topics: Topics,
    /// The expressions that yield the objects whose facts are read or written.
    pub holders: Vec<Node>,
    /// Whether facts are read of objects that `holders` cannot name.
    pub any_object: bool,
    pub uses_here: bool,
    pub uses_distance: bool,
    pub uses_script: bool,
}

impl Reads {
    pub fn add(&mut self, root: &Node) {
        root.visit(&mut |node| match node {
            Node::Fact(name) => self.topics.add(Topic::Own(*name)),
            Node::WorldFact(name) => self.topics.add(Topic::WorldFact(*name)),
            Node::FactOf(holder, name) => {
                self.topics.add(Topic::ObjectFact(*name));
                self.add_holder(holder);
            }
            Node::Count(group, _) => self.topics.add(Topic::Group(*group)),
            Node::Here => self.uses_here = true,
            Node::Distance => self.uses_distance = true,
            Node::Script(..) => self.uses_script = true,
            _ => {}
        });
    }

    /// The fact that an effect writes is not among its reads: it matters only to those that read it.
    pub fn add_effect(&mut self, effect: &Effect) {
        self.add(&effect.value.root);
        if let Node::FactOf(holder, _) = &effect.fact.root {
            self.add(holder);
            self.add_holder(holder);
        }
    }

    fn add_holder(&mut self, holder: &Node) {
        if holder.any(&|node| matches!(node, Node::It | Node::Script(..))) {
            self.any_object = true;
        } else if !self.holders.contains(holder) {
            self.holders.push(holder.clone());
        }
    }
}
