//! Puts back facts, and what each agent remembers.

use std::collections::BTreeSet;
use std::sync::Arc;

use goap_planner::embed::{Name, ObjectId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Tree;
use super::format::{Facts, Mind, Save};
use super::scalars::{Path, Stored};
use crate::agent::Footing;
use crate::host::Level;
use crate::ids::{AgentId, Holder, NodeId, WorldId};
use crate::memory::Failure;
use crate::session::Session;
use crate::state::State;

/// How many of the missing nodes the warning names.
const NAMED: usize = 5;

/// Finds a save's nodes, and keeps a list of those that it could not.
pub(super) struct Finder<'a> {
    tree: &'a dyn Tree,
    missing: BTreeSet<String>,
}

impl Finder<'_> {
    /// Passes on what a path led to, and notes the path if that is nothing.
    pub fn expect<T>(&mut self, path: &Path, found: Option<T>) -> Option<T> {
        self.missing.extend(found.is_none().then(|| path.to_string()));
        found
    }

    pub fn node(&mut self, path: &Path) -> Option<NodeId> {
        self.expect(path, self.tree.find(path)).map(|found| found.0)
    }

    pub fn object(&mut self, state: &mut State, path: &Path) -> Option<ObjectId> {
        let (node, name) = self.expect(path, self.tree.find(path))?;
        Some(state.object_of(node).unwrap_or_else(|| state.add_object(node, &name)))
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
        let advice = match self.missing.iter().any(|path| path.contains('@')) {
            true => "Names with @ differ from run to run, so name the nodes that you spawn.",
            false => "Add them before loading.",
        };
        Some(format!("load_state skipped nodes that are missing: {list}. {advice}"))
    }
}

impl Session<'_> {
    /// Script runs only before and after the state is written, so it never sees half a save.
    pub(super) fn restore(&mut self, save: &Save, tree: &dyn Tree) {
        let mut finder = Finder { tree, missing: BTreeSet::new() };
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
        let worlds = self.outside(|_| tree.worlds());
        self.look_again();
        self.restore_facts(save, &worlds, &mut finder);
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

    fn restore_facts(
        &mut self,
        save: &Save,
        worlds: &[(NodeId, WorldId)],
        finder: &mut Finder<'_>,
    ) {
        // A plain node that is not in the save had no facts then.
        for id in self.records.plain.clone() {
            let path = self.node_of(id).and_then(|node| finder.tree.path_to(node)).map(Path);
            if path.is_some_and(|it| it.is_within_root() && !save.objects.contains_key(&it)) {
                self.clear_facts(Holder::Object(id));
            }
        }
        let mut objects = Vec::new();
        for (path, facts) in &save.objects {
            let Some(id) = finder.object(self, path) else { continue };
            self.replace_facts(Holder::Object(id), facts, finder);
            objects.push(id);
        }
        for (path, facts) in &save.worlds {
            let world = finder.node(path).and_then(|node| worlds.iter().find(|it| it.0 == node));
            if let Some(&(_, id)) = finder.expect(path, world) {
                self.replace_facts(Holder::World(id), facts, finder);
            }
        }
        if let Some((id, facts)) =
            self.outer_world(objects.into_iter(), worlds).zip(save.world.as_ref())
        {
            self.replace_facts(Holder::World(id), facts, finder);
        }
    }

    fn replace_facts(&mut self, holder: Holder, facts: &Facts, finder: &mut Finder<'_>) {
        let old = self.facts(holder).cloned().unwrap_or_default();
        for &(name, _) in old.iter().filter(|fact| !facts.contains_key(fact.0.as_str())) {
            self.erase_fact(holder, name);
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
