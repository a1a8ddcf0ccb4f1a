//! A step's effects on the real facts.

use goap_planner::embed::{Assign, Context, Effect, Expr, NoAnswer, Simulation, Snapshot, Value};

use super::Run;
use crate::ids::{AgentId, Holder};
use crate::searching::Asker;
use crate::session::Session;

impl Session<'_> {
    /// Writes all the effects, or none if one has no answer.
    pub(super) fn apply_effects(&mut self, id: AgentId, run: &Run) -> Result<(), NoAnswer> {
        let changes = self.with_effects(id, run, |state, effects, context, asker| {
            state.effects(effects, context, asker)
        });
        let world = self.agents[id].world;
        changes.transpose().map(|changes| self.apply_changes(world, changes.into_iter().flatten()))
    }

    /// Whether the running step has `=` effects, and the facts are already as they say.
    pub(super) fn assignments_hold(&mut self, id: AgentId) -> bool {
        let Some(run) = self.agents[id].run.as_ref().map(Run::outline) else { return false };
        let hold = self.with_effects(id, &run, |state, effects, context, asker| {
            let mut assignments = effects.iter().filter(|it| it.assign == Assign::Set).peekable();
            assignments.peek().is_some()
                && assignments.all(|effect| {
                    let mut value = |side: &Expr| state.evaluate(&side.root, context, asker);
                    matches!((value(&effect.fact), value(&effect.value)), (Ok(a), Ok(b)) if a.equals(&b))
                })
        });
        hold == Some(true)
    }

    /// Evaluates something of the step's effects on the present facts; `None` if it has none.
    fn with_effects<T>(
        &mut self,
        id: AgentId,
        run: &Run,
        work: impl FnOnce(&Simulation<'_>, &[Effect], Context<'_>, &mut Asker<'_>) -> T,
    ) -> Option<T> {
        let game = self.game;
        let rules = run.action.rules.as_ref().ok().filter(|it| !it.action.effects.is_empty())?;
        let repertoire = self.agents[id].repertoire.clone()?;
        self.refresh_counted(id, &rules.reads.topics, game);
        let agent = &self.agents[id];
        let mut snapshot = self.view(id, run.from);
        snapshot.initial.extend(agent.intent.iter().flat_map(|it| it.initial.iter().cloned()));
        restore_remains(&mut snapshot, run, Holder::World(agent.world));
        // The action may have left the repertoire, so its script is called by node and not by index.
        let context = Context { target: &run.step.target, distance: run.distance, ..Context::GOAL };
        Some(self.outside(|game| {
            let mut asker = Asker::new(game, &repertoire, run.step.action);
            work(&Simulation::new(&snapshot), &rules.action.effects, context, &mut asker)
        }))
    }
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
