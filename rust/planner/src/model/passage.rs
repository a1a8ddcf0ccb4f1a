//! Doors and the like, which a walk may cross only while their conditions hold.

use super::{Name, ObjectId, Snapshot};
use crate::expr::{Aggregate, Dependency, Expr, Node};

/// The passages that have the same conditions.
#[derive(Clone, Debug, PartialEq)]
pub struct Passages {
    /// Their objects.
    pub group: Name,
    /// As they are written, with `target` for the passage.
    pub passable_when: Vec<Expr>,
    /// How many can be passed. In this form, all that studies expressions knows what they read.
    pub count: Expr,
}

impl Passages {
    /// Each condition must have passed [`Self::fault`].
    pub fn new(group: Name, passable_when: Vec<Expr>) -> Self {
        let mut term = Node::And(passable_when.iter().map(|it| it.root.clone()).collect());
        make_member(&mut term);
        let texts: Vec<&str> = passable_when.iter().map(|it| &*it.text).collect();
        let root = Node::Aggregate(Aggregate::Count, group, term.into());
        Self { group, count: Expr { text: texts.join(" and ").into(), root }, passable_when }
    }

    /// Why an expression cannot be such a condition.
    pub fn fault(condition: &Expr) -> Option<&'static str> {
        let hides_target = |node: &Node| {
            matches!(node, Node::Aggregate(..)) && node.any(&|it| *it == Node::Target)
        };
        let of_dependency = |it| match it {
            Dependency::Script(..) => {
                Some("a passage cannot call script. Have script write a fact, and read that")
            }
            Dependency::Distance => {
                Some("`distance` depends on the passages, so they cannot read it")
            }
            _ => None,
        };
        let nested = "a passage cannot use `target` inside count(), sum() or nearest()";
        condition
            .root
            .dependencies()
            .find_map(of_dependency)
            .or(condition.root.any(&hides_target).then_some(nested))
    }

    /// Whether the member `it` can be passed.
    pub(crate) fn term(&self) -> &Node {
        self.count.root.children().first().unwrap_or(&self.count.root)
    }
}

fn make_member(node: &mut Node) {
    match node {
        Node::Target => *node = Node::It,
        _ => node.children_mut().iter_mut().for_each(make_member),
    }
}

impl Snapshot {
    /// The passages of a group that the agent heeds. One with beliefs takes those that it has not
    /// noticed to be open.
    pub(crate) fn passages(&self, group: Name) -> impl Iterator<Item = ObjectId> {
        let heeds = |&id: &ObjectId| {
            self.objects.get(id).is_some_and(|it| !it.absent)
                && (!self.objects.has_beliefs() || self.knows(id))
        };
        self.groups.members(group).iter().copied().filter(heeds)
    }
}
