//! The objects that a step cannot do without: its target, and those in the agent's facts that it
//! reads.
//!
//! One that goes aborts the step, unless the step's own hook did away with it. Of the steps that
//! succeed just as an object goes, only the first counts.

use std::cell::Cell;
use std::rc::Rc;

use goap_planner::embed::{Dependency, FactKey, Name, ObjectId, Value};

use super::Run;
use super::step::TARGET_GONE;
use crate::host::Scene;
use crate::ids::{AgentId, NodeId};
use crate::session::Session;
use crate::state::State;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    Present,
    Gone,
    /// The step's own hook did away with it.
    Used,
}

#[derive(Clone, Debug)]
pub(super) struct Needed {
    object: ObjectId,
    node: NodeId,
    /// The agent's fact that holds it; `None` for the target.
    fact: Option<Name>,
    fate: Fate,
    /// Shared by all the steps that need the object.
    is_used_up: Rc<Cell<bool>>,
}

impl Needed {
    /// What is carried may well be outside the tree, and a target may not.
    fn is_going(&self, scene: &dyn Scene) -> bool {
        if self.fact.is_some() { scene.is_freed(self.node) } else { scene.is_leaving(self.node) }
    }

    fn loss(&self) -> String {
        self.fact.map_or(TARGET_GONE.into(), |fact| format!("the object in {fact} is gone"))
    }
}

impl Run {
    /// Why it may not succeed, if another step has succeeded on an object that went.
    pub(super) fn lost_race(&self) -> Option<String> {
        let lost = self.needed.iter().find(|it| it.fate != Fate::Used && it.is_used_up.get());
        lost.map(Needed::loss)
    }

    /// It has succeeded, so no other step may on the objects that are going.
    pub(super) fn use_up_objects(&self, scene: &dyn Scene) {
        self.needed.iter().filter(|it| it.is_going(scene)).for_each(|it| it.is_used_up.set(true));
    }
}

impl State {
    /// Lists what the running step needs. Held objects count from when it performs.
    pub(super) fn list_needs(&mut self, id: AgentId) {
        let agent = &self.agents[id];
        let Some(run) = &agent.run else { return };
        let facts = self.objects.get(agent.actor).map(|actor| &actor.facts);
        let action = run.action.rules.as_ref().ok().filter(|_| !run.is_walking());
        let reads = action.into_iter().flat_map(|rules| {
            let requires = rules.action.requires.iter().flat_map(|it| it.root.dependencies());
            requires.chain(rules.action.effects.iter().flat_map(|it| it.dependencies()))
        });
        let holds_any = facts.is_some_and(|it| it.iter().any(|fact| fact.1.as_object().is_some()));
        let held = holds_any.then_some(reads).into_iter().flatten().filter_map(|read| {
            let Dependency::Fact(FactKey::Own(name), _) = read else { return None };
            Some((facts?.get(name)?.as_object()?, Some(name)))
        });
        let mut needed = run.needed.clone();
        for (object, fact) in
            run.step.target.as_object().map(|it| (it, None)).into_iter().chain(held)
        {
            if let Some(record) = self.records.get(object)
                && needed.iter().all(|it| it.object != object)
            {
                let is_used_up = record.is_used_up.clone();
                needed.push(Needed {
                    object,
                    node: record.node,
                    fact,
                    fate: Fate::Present,
                    is_used_up,
                });
            }
        }
        if let Some(run) = &mut self.agents[id].run {
            run.needed = needed;
        }
    }

    /// Why the running step may not succeed, if an object went before this frame or to another step.
    pub(crate) fn past_loss(&self, id: AgentId) -> Option<String> {
        let run = self.agents[id].run.as_ref()?;
        let is_long_gone = |it: &&Needed| {
            it.fate != Fate::Used
                && self.records.get(it.object).is_none()
                && self.graves.iter().all(|grave| grave.id != it.object)
        };
        run.lost_race().or_else(|| run.needed.iter().find(is_long_gone).map(Needed::loss))
    }
}

impl Session<'_> {
    /// Looks at the running step's objects, and says why it must be aborted if one is going.
    pub(super) fn note_gone_objects(&mut self, id: AgentId) -> Option<String> {
        let game = self.game;
        let State { agents, objects, .. } = &mut **self;
        let agent = &mut agents[id];
        let run = agent.run.as_mut().filter(|run| !run.needed.is_empty() && !run.is_in_script)?;
        run.needed.retain(|it| {
            if it.fate != Fate::Used {
                it.fate = if it.is_going(game) { Fate::Gone } else { Fate::Present };
            }
            let held = it.fact.and_then(|name| objects.get(agent.actor)?.facts.get(name));
            it.fact.is_none()
                || held == Some(&Value::Object(it.object))
                || it.fate != Fate::Present && held == Some(&Value::Null)
        });
        // An `await` may be for the very signal with which a queued node leaves.
        let is_due = |it: &Needed| !run.is_awaiting() || !game.is_queued(it.node);
        run.needed.iter().find(|it| it.fate == Fate::Gone && is_due(it)).map(Needed::loss)
    }

    /// After one of the step's hooks: what has gone since the last look is its own doing.
    pub(super) fn own_gone_objects(&mut self, id: AgentId) {
        let game = self.game;
        let Some(run) = &mut self.agents[id].run else { return };
        for it in run.needed.iter_mut().filter(|it| it.fate == Fate::Present && it.is_going(game)) {
            it.fate = Fate::Used;
            it.is_used_up.set(true);
            run.has_doomed_target |= it.fact.is_none();
        }
    }
}
