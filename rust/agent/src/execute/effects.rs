//! A running step's conditions and effects on the present facts.

use std::cmp::Ordering;
use std::sync::Arc;

use goap_planner::embed::{
    Action, Assign, Changes, Context, Effect, NoAnswer, NoHost, Node, Simulation, Snapshot,
    Targeting, Value,
};

use super::{Lines, RunningStep};
use crate::ids::{Holder, WorldId};
use crate::script::ScriptHost;
use crate::world::RemovedObject;

/// All that it takes to evaluate them, so that script can be called with the state free. The action
/// may have left the agent's behaviours, so its script is called by node and not by index.
pub(crate) struct StepView {
    snapshot: Snapshot,
    action: Arc<Action>,
    target: Value,
    distance: f64,
    sides: Vec<Option<Ordering>>,
    /// What its `target_fact` holds, unless that has been changed from outside.
    own_target: Value,
}

impl StepView {
    /// `None` if the step's action has a bad expression by now.
    pub fn new(step: &RunningStep, mut snapshot: Snapshot, world: WorldId) -> Option<Self> {
        restore_remains(&mut snapshot, step.remains(), Holder::World(world));
        let target = &step.step().target;
        let action = step.def().rules.as_ref().ok()?.action.clone();
        face_facts(&mut snapshot, &action.effects, target);
        Some(Self {
            snapshot,
            action,
            target: target.clone(),
            distance: step.distance(),
            sides: step.sides.clone(),
            own_target: step.guard().target_fact().unwrap_or(target).clone(),
        })
    }

    fn context(&self) -> Context<'_> {
        Context { target: &self.target, distance: self.distance, ..Context::GOAL }
    }

    fn evaluate(&self, node: &Node, host: &mut ScriptHost<'_>) -> Option<Value> {
        Simulation::new(&self.snapshot).evaluate(node, self.context(), host).ok()
    }

    pub fn number(&self, node: &Node, host: &mut ScriptHost<'_>) -> Result<f64, NoAnswer> {
        Simulation::new(&self.snapshot).evaluate(node, self.context(), host)?.number()
    }

    /// Those of the requirements that are false.
    pub fn false_lines(&self, mut lines: Lines, host: &mut ScriptHost<'_>) -> Lines {
        let state = Simulation::new(&self.snapshot);
        lines.retain(|line| {
            state.holds(&self.action.requires[*line].root, self.context(), host) == Ok(false)
        });
        lines
    }

    /// What its `target_fact` holds, if it has one.
    pub fn target_fact(&self, host: &mut ScriptHost<'_>) -> Option<Value> {
        let Targeting::Fact(fact) = &self.action.targeting else { return None };
        self.evaluate(&fact.root, host)
    }

    /// How the fact of each `=` effect stands to its value. Only numbers can be less or greater.
    pub fn sides(&self, host: &mut ScriptHost<'_>) -> Vec<Option<Ordering>> {
        self.action.effects.iter().map(|effect| self.side(effect, host)).collect()
    }

    fn side(&self, effect: &Effect, host: &mut ScriptHost<'_>) -> Option<Ordering> {
        (effect.assign == Assign::Set).then_some(())?;
        match (self.evaluate(&effect.fact.root, host)?, self.evaluate(&effect.value.root, host)?) {
            (fact, value) if fact.equals(&value) => Some(Ordering::Equal),
            (Value::Number(fact), Value::Number(value)) => fact.partial_cmp(&value),
            _ => None,
        }
    }

    /// What its effects come to, but for those that the game has overtaken: a number that has
    /// passed its value, and a `target_fact` that has been changed from outside.
    pub fn changes(&self, host: &mut ScriptHost<'_>) -> Result<Changes, NoAnswer> {
        let mut is_overtaken = |at: usize, effect: &Effect| {
            let began = self.sides.get(at).copied().flatten();
            let is_on_target = matches!(&self.action.targeting, Targeting::Fact(it) if it.root == effect.fact.root);
            began.is_some_and(|began| self.side(effect, host) == Some(began.reverse()))
                || is_on_target
                    && self.target_fact(host).is_some_and(|held| held != self.own_target)
        };
        let (state, effects) = (Simulation::new(&self.snapshot), &self.action.effects);
        let overtaken: Vec<_> =
            (0..effects.len()).filter(|&at| is_overtaken(at, &effects[at])).collect();
        if overtaken.is_empty() {
            return state.effects(effects, self.context(), host);
        }
        let kept = effects.iter().enumerate().filter(|it| !overtaken.contains(&it.0));
        state.effects(&kept.map(|it| it.1.clone()).collect::<Vec<_>>(), self.context(), host)
    }
}

/// Effects work on what an object really holds, whatever the agent believes of it.
pub(crate) fn face_facts(snapshot: &mut Snapshot, effects: &[Effect], target: &Value) {
    for effect in effects.iter().filter(|_| snapshot.known.is_some()).collect::<Vec<_>>() {
        let mut written = effect.written();
        while let Node::FactOf(holder, _) = written {
            let context = Context { target, ..Context::GOAL };
            // What is no object may be a table, which is a fact of one.
            match Simulation::new(snapshot).evaluate(holder, context, &mut NoHost) {
                Ok(Value::Object(id)) => {
                    snapshot.objects.take_real_facts(id);
                    break;
                }
                _ => written = holder,
            }
        }
    }
}

/// Puts back what the step has freed, with the facts that held it, so that effects can read them.
fn restore_remains(snapshot: &mut Snapshot, remains: &[RemovedObject], world: Holder) {
    for removed in remains {
        snapshot.objects.insert(removed.id, removed.object.clone());
    }
    for removed in remains {
        for &(holder, name) in &removed.held_by {
            let facts = match holder {
                Holder::Object(id) => snapshot.objects.get_mut(id).map(|object| &mut object.facts),
                _ => (holder == world).then_some(&mut snapshot.world),
            };
            if let Some(facts) = facts.filter(|facts| facts.get(name) == Some(&Value::Null)) {
                facts.set(name, Value::Object(removed.id));
            }
        }
    }
}
