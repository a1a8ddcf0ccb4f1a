//! Notices `append` and `erase` on an agent's `behaviors`, of which an array gives no sign.

use goap_agent::NodeId;
use godot::prelude::*;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::GoapAgent;
use crate::runtime::Runtime;
use crate::tree::find;

/// Script may keep an array and edit it later, so each is looked at once in this many frames.
const POLL_FRAMES: usize = 15;

/// The arrays that script has had in its hands.
#[derive(Default)]
pub struct BehaviorLists {
    /// By agent, each with its hash when it was last looked at.
    lists: IndexMap<NodeId, (Array<Gd<Node>>, u32), FxBuildHasher>,
    /// The agents whose array script has had since the last frame.
    fresh: Vec<NodeId>,
    cursor: usize,
}

impl BehaviorLists {
    pub fn watch(&mut self, agent: NodeId, list: &Array<Gd<Node>>) {
        self.lists.insert(agent, (list.clone(), list.hash_u32()));
        if self.fresh.last() != Some(&agent) {
            self.fresh.push(agent);
        }
    }

    pub fn forget(&mut self, agent: NodeId) {
        self.lists.swap_remove(&agent);
    }

    /// The agents whose array may have been edited.
    fn take_suspects(&mut self) -> Vec<NodeId> {
        let mut suspects = std::mem::take(&mut self.fresh);
        for _ in 0..self.lists.len().div_ceil(POLL_FRAMES) {
            self.cursor = (self.cursor + 1) % self.lists.len();
            let Some((&agent, (list, hash))) = self.lists.get_index_mut(self.cursor) else { break };
            if std::mem::replace(hash, list.hash_u32()) != *hash {
                suspects.push(agent);
            }
        }
        suspects
    }
}

impl Runtime {
    pub fn notice_edited_lists(&self) {
        let suspects = self.lists.borrow_mut().take_suspects();
        for agent in suspects.into_iter().filter_map(find::<GoapAgent>) {
            agent.bind().send_settings();
        }
    }
}
