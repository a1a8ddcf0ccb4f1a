//! Who watches which agent, and what waits to be collected.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::inquest::Inquest;
use super::{Cause, Heading, Outline, Report};
use crate::ids::{AgentId, NodeId};
use crate::plan::Plan;
use crate::state::State;

/// A viewer that does not collect its reports loses the oldest beyond this many bytes.
const MOST_UNREAD: usize = 8 << 20;

/// Names one debugger. The game never gives two the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Viewer(pub u64);

/// What has been noted inside the rules, and waits until script may be called to write it up.
#[derive(Debug)]
pub(super) enum Note {
    Event(Heading),
    Search(Box<Inquest>),
}

/// What is kept for a watched agent.
#[derive(Debug, Default)]
pub(super) struct Watch {
    pub notes: Vec<Note>,
    /// What has ended since it last thought.
    pub endings: Vec<String>,
    /// Why it last thought, and why it had when its search began.
    pub trigger: String,
    pub search_trigger: String,
    /// For each goal whose last search found no plan: the reason, and the tree.
    pub setbacks: FxHashMap<NodeId, (String, Vec<Cause>)>,
    /// The plan under way, as it was foreseen.
    pub plan: Option<(Rc<Plan>, Outline)>,
}

#[derive(Debug)]
pub(super) struct Seat {
    pub agent: AgentId,
    pub node: NodeId,
    unread: VecDeque<Rc<str>>,
    unread_bytes: usize,
}

impl Seat {
    pub fn take_unread(&mut self) -> Vec<String> {
        self.unread_bytes = 0;
        self.unread.drain(..).map(|json| json.to_string()).collect()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Watches {
    pub(super) agents: FxHashMap<AgentId, Watch>,
    pub(super) seats: FxHashMap<Viewer, Seat>,
}

impl Watches {
    /// Leaves a report for each viewer of the agent.
    pub(super) fn post(&mut self, id: AgentId, report: &Report) {
        let json: Rc<str> = report.to_json().into();
        for seat in self.seats.values_mut().filter(|seat| seat.agent == id) {
            seat.unread_bytes += json.len();
            seat.unread.push_back(json.clone());
            while seat.unread_bytes > MOST_UNREAD {
                seat.unread_bytes -= seat.unread.pop_front().map_or(0, |lost| lost.len());
            }
        }
    }
}

impl State {
    pub(super) fn watch(&mut self, viewer: Viewer, id: AgentId) {
        self.unwatch(viewer);
        let agent = &mut self.agents[id];
        agent.is_watched = true;
        let seat = Seat { agent: id, node: agent.node, unread: VecDeque::new(), unread_bytes: 0 };
        self.watches.seats.insert(viewer, seat);
        self.watches.agents.entry(id).or_default();
    }

    /// Stops recording for the viewer, and lets go of all that was kept for it.
    pub fn unwatch(&mut self, viewer: Viewer) {
        let Some(Seat { agent: id, .. }) = self.watches.seats.remove(&viewer) else { return };
        if self.watches.seats.values().all(|seat| seat.agent != id) {
            self.watches.agents.remove(&id);
            if let Some(agent) = self.agents.get_mut(id) {
                agent.is_watched = false;
            }
        }
    }
}
