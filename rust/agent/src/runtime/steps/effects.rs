//! Writes the effects of a step that has succeeded, for its agent and for the rest of its crew.

use goap_planner::embed::{Assign, Changes, Dependency, Effect, Name, Owner, Value};

use super::guarding::{shortage, with_step, write_as};
use super::numbers::fix_timing;
use crate::decide::Write;
use crate::ids::{AgentId, Holder};
use crate::plan::Ending;
use crate::reason::Reason;
use crate::runtime::{Session, State};

/// Writes them, or else ends the step otherwise after all.
pub(super) fn write_effects(session: &mut Session<'_>, id: AgentId) {
    let scene = session.scene();
    session.world_mut().sweep_orphans(scene);
    session.read_changes(id);
    if !session.agent(id).runner.owes_effects() {
        return;
    }
    let outcome = work_out(session, id).and_then(|mut changes| {
        restore_withheld(session, id, &mut changes);
        Ok((changes, work_out_for_mates(session, id)?))
    });
    // Script that the expressions call may have reset the agent.
    let runner = &mut session.agent_mut(id).runner;
    match outcome {
        _ if !runner.owes_effects() => {}
        Err(ending) => runner.overrule(ending),
        Ok((changes, of_mates)) => {
            runner.note_effects_written();
            runner.step().into_iter().for_each(|step| step.needs().use_up(scene));
            of_mates.iter().for_each(|it| session.agent_mut(it.0).runner.note_effects_written());
            // What was reserved is let go first, or taking it would cut the reservations of others.
            session.settle_promises(id);
            of_mates.iter().for_each(|it| session.settle_promises(it.0));
            write_as(session, id, |state| {
                apply(state, id, changes);
                of_mates.into_iter().for_each(|(mate, changes)| apply(state, mate, changes));
            });
        }
    }
}

/// What the step's effects come to with what is left for its agent.
fn work_out(session: &mut Session<'_>, id: AgentId) -> Result<Changes, Ending> {
    fix_timing(session, id);
    let Some(step) = session.agent(id).runner.step() else { return Ok(Changes::new()) };
    let has_effects =
        step.def().settings.apply_effects && step.action().is_some_and(|it| !it.effects.is_empty());
    let is_short = (session.hands_missing(id) > 0).then_some(Reason::ShortOfHands);
    match step.needs().lost_race().or(is_short).or_else(|| shortage(session, id)) {
        Some(why) => Err(Ending::Aborted(why)),
        None if has_effects => with_step(session, id, |view, host| view.changes(host))
            .unwrap_or(Ok(Changes::new()))
            .map_err(|cause| Ending::Failure(Reason::BadEffect { action: None, cause })),
        None => Ok(Changes::new()),
    }
}

/// What each other member of its crew gets for itself. One that cannot do its part holds up all.
fn work_out_for_mates(
    session: &mut Session<'_>,
    id: AgentId,
) -> Result<Vec<(AgentId, Changes)>, Ending> {
    let Some(job) =
        session.job_of(id).filter(|job| job.members.iter().all(|it| session.is_at_work(it)))
    else {
        return Ok(Vec::new());
    };
    let mut all = Vec::new();
    for member @ (mate, _) in job.members.clone().into_iter().filter(|it| it.0 != id) {
        session.read_changes(mate);
        let mut changes = work_out(session, mate).map_err(|ending| {
            session.agent_mut(mate).runner.overrule(ending);
            Ending::Aborted(Reason::ShortOfHands)
        })?;
        if !session.is_at_work(&member) {
            return Err(Ending::Aborted(Reason::ShortOfHands));
        }
        let actor = Owner::Object(session.agent(mate).actor());
        changes.retain(|change| change.owner == actor);
        all.push((mate, changes));
    }
    Ok(all)
}

/// Whether the effects give the fact a value that owes nothing to what it held, as `n = 10` does.
fn sets_outright(effects: &[Effect], fact: Name) -> bool {
    let is_it = |it: Dependency<'_>| matches!(it, Dependency::Fact(key, _) if key.name() == fact);
    effects.iter().any(|it| it.assign == Assign::Set && it.fact.root.dependencies().any(is_it))
        && !effects.iter().any(|it| it.value.root.dependencies().any(is_it))
}

/// Turns what will be left into real numbers, by putting back what others have reserved.
fn restore_withheld(state: &State, id: AgentId, changes: &mut Changes) {
    let agent = state.agent(id);
    let rules = agent.runner.step().and_then(|it| it.def().rules.as_ref().ok());
    let Some(rules) = rules.filter(|_| state.world.has_reservations()) else { return };
    let own = state.entitlement(id, state.job_of(id));
    for change in changes {
        let holder = Holder::of(change.owner, agent.world());
        let real = state.world.facts(holder).map_or(Value::Absent, |it| it.value(change.name));
        let (mut left, written) = (real, change.value.clone());
        let withheld = || {
            state
                .world
                .withheld_of(holder, &own)
                .map(|it| &it.take)
                .filter(|it| it.stock.fact == change.name)
        };
        withheld().for_each(|take| take.stock.add_to(&mut left, -take.amount));
        for take in withheld() {
            let (old, new) = (take.stock.amount_in(&left), take.stock.amount_in(&written));
            let is_taking =
                new == old && take.stock.key.is_some() || new <= old && rules.reserves_amounts;
            if is_taking || !sets_outright(&rules.action.effects, change.name) {
                take.stock.add_to(&mut change.value, take.amount);
            }
        }
    }
}

fn apply(state: &mut State, id: AgentId, changes: Changes) {
    let State { agents, world: store, claims, .. } = state;
    let agent = &mut agents[id];
    let (world, actor) = (agent.world(), Holder::Object(agent.actor()));
    for change in changes.iter().filter(|it| Holder::of(it.owner, world) == actor) {
        claims.carry(id, change.name, &change.value);
    }
    if agent.behaviors().is_some_and(|it| it.goals.len() > 1) {
        agent.selector_mut().note_writes(changes.iter().map(|change| {
            let (holder, name) = (Holder::of(change.owner, world), change.name);
            let old = store.facts(holder).map(|facts| facts.value(name)).unwrap_or_default();
            Write { holder, name, old, new: change.value.clone() }
        }));
    }
    state.note_own_changes(id, &changes);
    state.world_mut().apply_changes(world, changes);
}
