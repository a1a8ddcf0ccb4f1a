//! Puts back facts, and what each agent remembers.

use std::collections::BTreeSet;
use std::sync::Arc;

use goap_planner::embed::{Name, ObjectId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Tree;
use super::format::{Facts, Mind, Save};
use super::matching::Matches;
use super::scalars::{Path, Stored};
use crate::agent::{Footing, Initial};
use crate::host::Level;
use crate::ids::{AgentId, Holder, NodeId};
use crate::memory::Failure;
use crate::session::Session;
use crate::state::State;

/// How many of the missing nodes the warning names.
const NAMED: usize = 5;

/// Finds a save's nodes, and keeps a list of those that it could not.
pub(super) struct Finder<'a> {
    tree: &'a dyn Tree,
    matches: Matches<'a>,
    missing: BTreeSet<String>,
    /// Why some were skipped although others like them are there.
    doubt: Option<String>,
}

impl Finder<'_> {
    /// Passes on what a path led to, and notes the path if that is nothing.
    pub fn expect<T>(&mut self, path: &Path, found: Option<T>) -> Option<T> {
        self.missing.extend(found.is_none().then(|| path.to_string()));
        found
    }

    pub fn node(&mut self, path: &Path) -> Option<NodeId> {
        let found = self.matches.find(path).map_err(|why| self.doubt = self.doubt.take().or(why));
        self.expect(path, found.ok())
    }

    pub fn object(&mut self, state: &mut State, path: &Path) -> Option<ObjectId> {
        let node = self.node(path)?;
        Some(
            state
                .object_of(node)
                .unwrap_or_else(|| state.add_object(node, &self.tree.name_of(node))),
        )
    }

    pub fn initial(&mut self, state: &mut State, saved: &Facts) -> Initial {
        saved.iter().map(|it| (it.0.as_str().into(), self.value(state, it.1))).collect()
    }

    /// An object that is missing is null.
    pub fn value(&mut self, state: &mut State, stored: &Stored) -> Value {
        stored.value(|path| self.object(state, path).map_or(Value::Null, Value::Object))
    }

    fn warning(&self) -> Option<String> {
        self.missing.first()?;
        let named = self.missing.iter().take(NAMED).map(|path| format!("\"{path:.200}\""));
        let mut list = named.collect::<Vec<_>>().join(", ");
        if self.missing.len() > NAMED {
            list += &format!(" and {} more", self.missing.len() - NAMED);
        }
        let advice = self.doubt.as_deref().unwrap_or("Add them before loading");
        Some(format!("load_state skipped nodes that are missing: {list}. {advice}."))
    }
}

impl Session<'_> {
    /// Script runs only before and after the state is written, so it never sees half a save.
    pub(super) fn restore(&mut self, save: &Save, tree: &dyn Tree) {
        let matches = self.outside(|_| Matches::new(&save.siblings, tree));
        let mut finder = Finder { tree, matches, missing: BTreeSet::new(), doubt: None };
        let ids: FxHashMap<_, _> = self.agents.iter().map(|(id, it)| (it.node, id)).collect();
        let mut seen = FxHashSet::default();
        let agents = save.agents.iter().filter_map(|(path, mind)| {
            let id = finder.node(path).and_then(|node| ids.get(&node).copied());
            Some((finder.expect(path, id).filter(|id| seen.insert(*id))?, mind))
        });
        let agents: Vec<_> = agents.collect();
        for &(id, _) in &agents {
            self.abandon(id, "a save was loaded");
        }
        self.look_again();
        self.restore_facts(save, &mut finder);
        for &(id, mind) in &agents {
            self.restore_mind(id, mind, &mut finder);
        }
        if let Some(text) = finder.warning() {
            self.say(Level::Warning, None, text);
        }
        for &(id, _) in &agents {
            self.announce_pursuit(id);
        }
    }

    fn restore_facts(&mut self, save: &Save, finder: &mut Finder<'_>) {
        let tree = finder.tree;
        let (worlds, outer) = self.outside(|_| (tree.worlds(), tree.outer_world()));
        let mut holders = Vec::from_iter(
            outer
                .zip(save.world.as_ref())
                .map(|((node, id), facts)| (node, Holder::World(id), facts)),
        );
        for (path, facts) in &save.objects {
            let object = finder.object(self, path);
            holders.extend(object.map(|id| (self.node_of(id), Holder::Object(id), facts)));
        }
        for (path, facts) in &save.worlds {
            let world = finder.node(path).and_then(|node| worlds.iter().find(|it| it.0 == node));
            holders.extend(
                finder.expect(path, world).map(|it| (Some(it.0), Holder::World(it.1), facts)),
            );
        }
        // A plain node that is not in the save had no facts then.
        let saved: FxHashSet<_> = holders.iter().map(|it| it.1).collect();
        for id in self.records.plain.clone() {
            let path = self.node_of(id).and_then(|node| tree.path_to(node)).map(Path);
            if path.is_some_and(|it| it.is_within_root()) && !saved.contains(&Holder::Object(id)) {
                self.clear_facts(Holder::Object(id));
            }
        }
        for (node, holder, facts) in holders {
            self.replace_facts((node, holder), facts, finder);
        }
    }

    /// A fact that has been declared since the save was made gets its initial value.
    fn replace_facts(
        &mut self,
        (node, holder): (Option<NodeId>, Holder),
        facts: &Facts,
        finder: &mut Finder<'_>,
    ) {
        let (old, is_new) =
            (self.facts(holder).cloned(), |name: &Name| !facts.contains_key(name.as_str()));
        for &(name, _) in old.iter().flat_map(|it| it.iter()).filter(|fact| is_new(&fact.0)) {
            self.erase_fact(holder, name);
        }
        if let Some(node) = node.filter(|&node| finder.tree.declared(node).iter().any(is_new)) {
            self.outside(|_| finder.tree.declare(node));
        }
        for (name, stored) in facts {
            let (name, value) = (Name::new(name), finder.value(self, stored));
            self.set_real(holder, name, stored.is_real());
            self.set_fact(holder, name, value);
        }
    }

    fn restore_mind(&mut self, id: AgentId, mind: &Mind, finder: &mut Finder<'_>) {
        let known = mind.noticed.iter().filter_map(|path| finder.object(self, path)).collect();
        self.agents[id].known = Some(Arc::new(known));
        let behaviors = self.refresh_behaviors(id);
        if let Some(goal) = &mind.goal {
            self.restore_pursuit(id, goal, &behaviors, finder);
        }
        if !self.agents[id].is_live() {
            return;
        }
        for path in &mind.claims {
            if let Some(it) = finder.object(self, path) {
                self.reclaim(id, it);
            }
        }
        // A save does not say what wrote a fact. A claim that no step needs can only be carried.
        for slot in &behaviors.actions {
            self.carry_as_written(id, &slot.action);
        }
        let facts = self.facts(Holder::Object(self.agents[id].actor)).cloned().unwrap_or_default();
        for (name, value) in facts.iter() {
            if self.agents[id].planned.iter().all(|it| Some(it.object) != value.as_object()) {
                self.carry(id, *name, value);
            }
        }
        self.settle_claims(id);
        for (path, saved) in &mind.initials {
            let kept = finder.node(path).map(|goal| (goal, finder.initial(self, saved)));
            self.agents[id].memory.initials.extend(kept);
        }
        let now = self.agents[id].clock;
        for bar in &mind.bars {
            let Some(action) = finder.node(&bar.action) else { continue };
            let (target, reason) = (finder.value(self, &bar.target), bar.reason.as_str().into());
            let failure =
                Failure { action, target, until: now + bar.left.0, times: bar.failures, reason };
            self.agents[id].memory.failures.push(failure);
        }
        let agent = &mut self.agents[id];
        for (path, left) in &mind.cooldowns {
            if let Some(node) = finder.node(path) {
                agent.memory.cool(node, now, left.0);
            }
        }
        for (path, saved) in &mind.sensors {
            let node = finder.node(path);
            if let Some(clock) = agent.sensors.iter_mut().find(|it| Some(it.sensor.node) == node) {
                let left = saved.left.0.min(clock.sensor.settings.interval.max(0.0));
                (clock.last, clock.due) = (now - saved.since.0, now + left);
            }
        }
        agent.find_next_sensor();
        agent.footing = mind.footing.as_ref().map(|it| Footing {
            target: it.target.0,
            actor: it.actor.0,
            slack: it.slack.0,
            is_on_map: it.on_map,
        });
        agent.tune_in();
    }
}
