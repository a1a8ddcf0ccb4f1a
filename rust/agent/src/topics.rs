//! The things that can change, and sets of them that an agent can test with one comparison.

use std::hash::BuildHasher;

use goap_planner::embed::Name;
use rustc_hash::FxBuildHasher;

/// Something that can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    /// A fact of the agent's own. These go straight to the agent, and are never posted.
    Own(Name),
    WorldFact(Name),
    /// This fact, of any object.
    ObjectFact(Name),
    /// Who is in a group.
    Group(Name),
    /// Some object has left the game or a group.
    Presence,
    /// Which crews are full, and which are short of hands.
    Crews,
    Map,
    /// Some goal, action or sensor.
    Rules,
}

impl Topic {
    pub fn bit(self) -> u64 {
        // Kinds have bits of their own, since a crowd posts facts of objects in every frame.
        let among = |first: u64, count: u64| first + FxBuildHasher.hash_one(self) % count;
        1 << match self {
            Self::Presence => 0,
            Self::Map => 1,
            Self::Rules => 2,
            Self::Group(_) | Self::Crews => among(3, 13),
            Self::WorldFact(_) => among(16, 17),
            Self::Own(_) | Self::ObjectFact(_) => among(33, 31),
        }
    }
}

/// The topics that something depends on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Topics {
    list: Vec<Topic>,
    /// The bits of those that are posted.
    mask: u64,
    /// Set where script reads facts that no expression names.
    pub any_own: bool,
}

impl Topics {
    pub fn add(&mut self, topic: Topic) {
        if !self.list.contains(&topic) {
            self.list.push(topic);
            if !matches!(topic, Topic::Own(_)) {
                self.mask |= topic.bit();
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.iter().for_each(|topic| self.add(topic));
        self.any_own |= other.any_own;
    }

    pub fn iter(&self) -> impl Iterator<Item = Topic> {
        self.list.iter().copied()
    }

    pub fn mask(&self) -> u64 {
        self.mask
    }

    /// Those that may be among the topics with these bits.
    pub fn among(&self, bits: u64) -> &[Topic] {
        if self.mask & bits == 0 { &[] } else { &self.list }
    }

    pub fn has_own(&self, name: Name) -> bool {
        self.any_own || self.list.contains(&Topic::Own(name))
    }

    pub fn groups(&self) -> impl Iterator<Item = Name> {
        self.iter()
            .filter_map(|topic| if let Topic::Group(name) = topic { Some(name) } else { None })
    }
}
