//! A step's effects on the real facts.

use std::cmp::Ordering;

use goap_planner::embed::{
    Action, Assign, Context, Effect, NoAnswer, Simulation, Snapshot, Targeting, Value,
};

use super::Run;
use crate::ids::{AgentId, Holder};
use crate::searching::Asker;
use crate::session::Session;

impl Session<'_> {
    /// Writes all the effects that still apply, or none if one has no answer.
    pub(super) fn apply_effects(&mut self, id: AgentId, run: &Run) -> Result<(), NoAnswer> {
        let changes = self.with_effects(id, run, |state, action, context, asker| {
            let mut is_outdated = |(at, effect): (usize, &Effect)| {
                let has_passed = run.sides.get(at).copied().flatten().is_some_and(|began| {
                    compare(state, effect, context, asker) == Some(began.reverse())
                });
                has_passed || has_new_target(state, (run, action, effect), context, asker)
            };
            let effects = action.effects.iter().enumerate();
            let outdated: Vec<_> = effects.clone().filter(|it| is_outdated(*it)).collect();
            if outdated.is_empty() {
                return state.effects(&action.effects, context, asker);
            }
            let kept = effects.filter(|it| !outdated.contains(it)).map(|it| it.1.clone());
            state.effects(&kept.collect::<Vec<_>>(), context, asker)
        });
        let Some(changes) = changes.transpose()? else { return Ok(()) };
        let (world, actor) = (self.agents[id].world, Holder::Object(self.agents[id].actor));
        for change in changes.iter().filter(|it| Holder::of(it.owner, world) == actor) {
            self.carry(id, change.name, &change.value);
        }
        self.apply_changes(world, changes);
        Ok(())
    }

    /// Whether the running step has `=` effects, and each fact has reached or passed its value.
    pub(super) fn assignments_hold(&mut self, id: AgentId) -> bool {
        let Some(run) = self.agents[id].run.as_ref().map(Run::outline) else { return false };
        let sides = self.with_effects(id, &run, |state, action, context, asker| {
            let effects = action.effects.iter();
            effects.map(|effect| compare(state, effect, context, asker)).collect::<Vec<_>>()
        });
        let (Some(sides), Ok(rules), Some(running)) =
            (sides, &run.action.rules, &mut self.agents[id].run)
        else {
            return false;
        };
        if running.sides.len() != sides.len() {
            running.sides.clone_from(&sides);
        }
        let mut assignments = (rules.action.effects.iter().zip(sides.iter().zip(&running.sides)))
            .filter(|(effect, _)| effect.assign == Assign::Set)
            .peekable();
        assignments.peek().is_some()
            && assignments.all(|(_, (&now, began))| {
                now.is_some_and(|now| now.is_eq() || *began == Some(now.reverse()))
            })
    }

    /// [`Self::with_step`] for an action that has effects.
    fn with_effects<T>(
        &mut self,
        id: AgentId,
        run: &Run,
        work: impl FnOnce(&Simulation<'_>, &Action, Context<'_>, &mut Asker<'_>) -> T,
    ) -> Option<T> {
        run.action.rules.as_ref().ok()?.action.effects.first()?;
        self.with_step(id, run, work)
    }

    /// Evaluates something of the step's action on the present facts.
    pub(super) fn with_step<T>(
        &mut self,
        id: AgentId,
        run: &Run,
        work: impl FnOnce(&Simulation<'_>, &Action, Context<'_>, &mut Asker<'_>) -> T,
    ) -> Option<T> {
        let game = self.game;
        let rules = run.action.rules.as_ref().ok()?;
        let behaviors = self.agents[id].behaviors.clone()?;
        self.refresh_counted(id, &rules.reads.topics, game);
        let agent = &self.agents[id];
        let mut snapshot = self.view(id, run.from);
        snapshot.initial.extend(agent.intent.iter().flat_map(|it| it.initial.iter().cloned()));
        restore_remains(&mut snapshot, run, Holder::World(agent.world));
        // The action may have left the behaviour set, so its script is called by node and not by index.
        let context = Context { target: &run.step.target, distance: run.distance, ..Context::GOAL };
        Some(self.outside(|game| {
            let mut asker = Asker::new(game, id, &behaviors, run.step.action);
            work(&Simulation::new(&snapshot), &rules.action, context, &mut asker)
        }))
    }
}

/// How the fact of an `=` effect stands to its value. Only numbers can be less or greater.
fn compare(
    state: &Simulation<'_>,
    effect: &Effect,
    context: Context<'_>,
    asker: &mut Asker<'_>,
) -> Option<Ordering> {
    if effect.assign != Assign::Set {
        return None;
    }
    let fact = state.evaluate(&effect.fact.root, context, asker).ok()?;
    match (fact, state.evaluate(&effect.value.root, context, asker).ok()?) {
        (fact, value) if fact.equals(&value) => Some(Ordering::Equal),
        (Value::Number(fact), Value::Number(value)) => fact.partial_cmp(&value),
        _ => None,
    }
}

/// Whether the effect writes the action's `target_fact`, which has been changed from outside.
fn has_new_target(
    state: &Simulation<'_>,
    (run, action, effect): (&Run, &Action, &Effect),
    context: Context<'_>,
    asker: &mut Asker<'_>,
) -> bool {
    matches!(&action.targeting, Targeting::Fact(fact) if fact.root == effect.fact.root)
        && (state.evaluate(&effect.fact.root, context, asker))
            .is_ok_and(|held| held != *run.own_target_fact.as_ref().unwrap_or(context.target))
}

/// Puts back what the step has freed, with the facts that held it, so that effects can read them.
fn restore_remains(snapshot: &mut Snapshot, run: &Run, world: Holder) {
    for grave in &run.remains {
        snapshot.objects.insert(grave.id, grave.object.clone());
    }
    for grave in &run.remains {
        for &(holder, name) in &grave.held_by {
            let facts = match holder {
                Holder::Object(id) => snapshot.objects.get_mut(id).map(|object| &mut object.facts),
                _ => (holder == world).then_some(&mut snapshot.world),
            };
            if let Some(facts) = facts.filter(|facts| facts.get(name) == Some(&Value::Null)) {
                facts.set(name, Value::Object(grave.id));
            }
        }
    }
}
