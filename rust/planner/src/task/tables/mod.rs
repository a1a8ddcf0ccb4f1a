//! Lets a search see through tables, by rewriting the problem into one that has none to change.
//!
//! Each entry of a table that effects change becomes a fact of its own. An action whose key or
//! recipe depends on its target, or on a fact, becomes one variant for each key or recipe that it
//! can meet. The search and its heuristics then run on what they would have been given had each
//! item and recipe been written out, and relevance drops the items that the goal does not need.
//!
//! Which facts are tables, and what they hold, only a snapshot tells. The rewriting learns that by
//! putting questions to a `survey`, and is kept with the answers. It serves any later snapshot that
//! gives the same ones. Where it could not be exact, as for a key that script returns, tables stay
//! whole values, which is slower and still right.
//!
//! Variants multiply the passes over each group, so the members are first sorted into lookalikes, by
//! the `traits` that the text reads. The survey and the search then ask one sample of each class.
//!
//! `syntax` has what the text alone tells, `flow` finds the values that an expression can take,
//! `reads` and `writes` rewrite expressions and effects, and `variants` splits actions.

mod flow;
mod reads;
mod survey;
mod syntax;
mod traits;
mod unfolded;
mod variants;
mod writes;

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use crate::model::{Action, Goal, Lookalikes, Snapshot, Traits};
use flow::Sources;
use survey::{Survey, Transcript};
pub use syntax::widen;
use unfolded::Flat;
pub use unfolded::Unfolded;

/// How many rewritings of one task are kept.
const MOST_KEPT: usize = 16;

/// The answers that a rewriting rests on, and what it came to if it changed anything.
type Kept = Arc<(Transcript, Option<Arc<Flat>>)>;

/// The actions and the goal of a task that may use tables.
#[derive(Debug)]
pub struct Unfolding {
    actions: Vec<Arc<Action>>,
    /// The index of each in the caller's list.
    indices: Vec<usize>,
    goal: Goal,
    max_memory: usize,
    is_needed: bool,
    sources: OnceLock<(Sources, Traits)>,
    /// The last used comes first.
    kept: Mutex<VecDeque<Kept>>,
}

impl Unfolding {
    /// `None` if no snapshot could make the actions with these indices, or the goal, use a table.
    pub fn new(
        all: &[Arc<Action>],
        indices: &[usize],
        goal: &Goal,
        max_memory: usize,
    ) -> Option<Self> {
        let actions = || indices.iter().map(|&index| &all[index]);
        syntax::may_use_tables(actions().map(|it| &**it), goal).then(|| Self {
            actions: actions().cloned().collect(),
            indices: indices.into(),
            goal: goal.clone(),
            max_memory,
            is_needed: actions()
                .flat_map(|it| &it.effects)
                .any(|it| it.fact.root.as_entry().is_some()),
            sources: OnceLock::new(),
            kept: Mutex::default(),
        })
    }

    /// Whether the actions cannot be searched as they are, whatever the snapshot.
    pub fn is_needed(&self) -> bool {
        self.is_needed
    }

    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// Whether this list has its actions in the same places.
    pub fn is_of(&self, all: &[Arc<Action>]) -> bool {
        self.indices.iter().zip(&self.actions).all(|(&index, own)| Arc::ptr_eq(&all[index], own))
    }

    /// `None` if the snapshot has no table that matters.
    pub fn unfold(&self, snapshot: &Snapshot) -> Option<Unfolded> {
        let (sources, traits) = self.sources.get_or_init(|| {
            let sources = Sources::new(&self.actions);
            let traits = traits::traits(&self.actions, &self.goal, &sources);
            (sources, traits)
        });
        let mut sorted = snapshot.clone();
        sorted.groups.set_lookalikes(Lookalikes::of(snapshot, traits));
        let mut survey = Survey::new(&self.actions, sources, &sorted);
        // The lock is not held meanwhile, since workers search for one goal at once.
        let all = self.kept.lock().clone();
        let kept = all.into_iter().find(|kept| survey.agrees_with(&kept.0)).unwrap_or_else(|| {
            let flat = Flat::new(self, &mut survey).map(Arc::new);
            Arc::new((survey.transcript(), flat))
        });
        let mut all = self.kept.lock();
        all.retain(|other| !Arc::ptr_eq(other, &kept));
        all.truncate(MOST_KEPT - 1);
        all.push_front(kept.clone());
        drop(all);
        kept.1.as_ref().map(|flat| Unfolded::new(flat, survey.flow()))
    }
}
