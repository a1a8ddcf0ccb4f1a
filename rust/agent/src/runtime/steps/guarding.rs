//! Tells what a step's own script has done from what others have, by looking before and after it.

use goap_planner::embed::Value;

use crate::execute::{Lines, RunningStep, Stage, StepView};
use crate::ids::{AgentId, Holder};
use crate::reason::Reason;
use crate::runtime::views::{locate_reads, planning_view, view, view_for, with_goal};
use crate::runtime::{Session, State};
use crate::script::ScriptHost;

/// How a step stood before its own script ran.
#[derive(Debug, Default)]
pub(super) struct Before {
    was_in_script: bool,
    /// The requirements that were false already, and so are not the script's doing.
    pub unmet: Lines,
    /// What the `target_fact` held, if an effect writes it.
    target_fact: Option<Value>,
}

/// Evaluates something of the running step on the present facts.
pub(super) fn with_step<T>(
    session: &mut Session<'_>,
    id: AgentId,
    work: impl FnOnce(&StepView, &mut ScriptHost<'_>) -> T,
) -> Option<T> {
    // A step that waits for the game waits for a real number.
    let is_real =
        session.agent(id).runner.active_step().is_some_and(RunningStep::writes_facts_itself);
    with_view(session, id, is_real, work)
}

/// Unless it `is_real`, the view lacks what others have reserved.
fn with_view<T>(
    session: &mut Session<'_>,
    id: AgentId,
    is_real: bool,
    work: impl FnOnce(&StepView, &mut ScriptHost<'_>) -> T,
) -> Option<T> {
    let (def, target) =
        session.agent(id).runner.step().map(|it| (it.def().clone(), it.step().target.clone()))?;
    locate_reads(session, id, &def.rules.as_ref().ok()?.reads, &target);
    let agent = session.agent(id);
    let (step, behaviors) = (agent.runner.step()?, agent.behaviors()?.clone());
    let snapshot = match agent.selector().goal() {
        Some(goal) if is_real => with_goal(session, id, goal, view(session, id, step.from())),
        Some(goal) => view_for(session, id, goal, step.from()),
        None => planning_view(session, id, step.from(), session.job_of(id)),
    };
    let view = StepView::new(step, snapshot, agent.world())?;
    Some(session.evaluate((id, &behaviors, def.node), move |host| work(&view, host)))
}

fn false_lines(session: &mut Session<'_>, id: AgentId, lines: fn(&RunningStep) -> Lines) -> Lines {
    let lines = session.agent(id).runner.step().map(lines).filter(|lines| !lines.is_empty());
    lines
        .and_then(|lines| with_step(session, id, |view, host| view.false_lines(lines, host)))
        .unwrap_or_default()
}

/// Whether the step is about to begin on a requirement that will hold only once others have taken
/// what they have reserved. A wall whose last brick is on its way must not be built yet.
#[inline]
pub(super) fn is_ahead_of_others(session: &mut Session<'_>, id: AgentId) -> bool {
    let step = session.agent(id).runner.step().filter(|it| !it.has_worked());
    let Some(action) =
        step.and_then(RunningStep::action).filter(|_| session.world.has_reservations())
    else {
        return false;
    };
    let lines: Lines = (0..action.requires.len()).collect();
    let mut false_in = |is_real, lines: Lines| {
        let lines = Some(lines).filter(|it| !it.is_empty());
        lines
            .and_then(|it| with_view(session, id, is_real, |view, host| view.false_lines(it, host)))
            .unwrap_or_default()
    };
    let unmet = false_in(true, lines);
    unmet.len() > false_in(false, unmet).len()
}

/// Why the running step may not have its effects, if what it would spend is no longer there.
pub(super) fn shortage(session: &mut Session<'_>, id: AgentId) -> Option<Reason> {
    let def =
        session.agent(id).runner.step().filter(|it| !it.guard().is_in_script())?.def().clone();
    // The game may tell a step to succeed on its way.
    let owes_effects = session.agent(id).runner.owes_effects();
    let lines = if owes_effects { RunningStep::spent_lines } else { RunningStep::guarded_lines };
    let line = *false_lines(session, id, lines).first()?;
    let action = &def.rules.as_ref().ok()?.action;
    Some(Reason::Unmet {
        action: action.name.clone(),
        condition: action.requires[line].text.clone(),
    })
}

/// Lists the objects that the running step needs. Those that are held count from when it performs.
pub(super) fn list_needs(state: &mut State, id: AgentId) {
    let State { agents, world, .. } = state;
    let facts = world.facts(Holder::Object(agents[id].actor()));
    let Some(step) = agents[id].runner.step_mut() else { return };
    let (target, rules) = (step.step().target.as_object(), step.def().rules.as_ref().ok());
    let held = rules.filter(|_| !step.is_walking()).cloned().zip(facts);
    step.needs_mut().add_target(target, world);
    held.into_iter()
        .for_each(|(rules, facts)| step.needs_mut().add_held(&rules.action, facts, world));
}

/// Why the running step must be aborted, if an object that it needs is going.
pub(super) fn lost_object(session: &mut Session<'_>, id: AgentId) -> Option<Reason> {
    let scene = session.scene();
    let State { agents, world, .. } = &mut **session;
    let actor = Holder::Object(agents[id].actor());
    let step = agents[id]
        .runner
        .step_mut()
        .filter(|it| !it.needs().is_empty() && !it.guard().is_in_script())?;
    let is_awaiting = matches!(step.stage(), Stage::Awaiting);
    step.needs_mut().look(world.facts(actor), scene, is_awaiting)
}

/// The agent's sensors are about to run. [`after_sensors`] must follow.
pub(super) fn before_sensors(session: &mut Session<'_>, id: AgentId) -> Before {
    // Nothing is guarded in a walk, which may then go on straight.
    if session.agent(id).runner.walks_straight() {
        return Before::default();
    }
    let unmet = false_lines(session, id, RunningStep::guarded_lines);
    let Some(step) = session.agent_mut(id).runner.step_mut() else { return Before::default() };
    let was_in_script = step.guard_mut().set_in_script(true);
    if !was_in_script {
        forget_ended_scripts(session);
        session.in_script.push(id);
    }
    Before { was_in_script, unmet, target_fact: None }
}

fn forget_ended_scripts(State { in_script, agents, .. }: &mut State) {
    let step_of = |id| agents.get(id).and_then(|agent| agent.runner.step());
    in_script.retain(|&id| step_of(id).is_some_and(|step| step.guard().is_in_script()));
}

/// Has `write` write the effects of `id`. The script of another's step may have brought them about,
/// as by a signal that `id` awaited, but what they make false is not that step's own doing.
pub(super) fn write_as(session: &mut Session<'_>, id: AgentId, write: impl FnOnce(&mut State)) {
    forget_ended_scripts(session);
    let others: Vec<_> = session.in_script.iter().copied().filter(|&it| it != id).collect();
    let unmet_of =
        |session: &mut Session<'_>, it| false_lines(session, it, RunningStep::spent_lines);
    let before: Vec<_> = others.into_iter().map(|it| (it, unmet_of(session, it))).collect();
    write(session);
    for (other, unmet) in before {
        let mut taken = unmet_of(session, other);
        taken.retain(|line| !unmet.contains(line));
        if let Some(step) = session.agent_mut(other).runner.step_mut() {
            step.guard_mut().note_taken(taken);
        }
    }
}

/// What they have made false is no longer required.
pub(super) fn after_sensors(session: &mut Session<'_>, id: AgentId, before: &Before) {
    if session.agent(id).runner.walks_straight() {
        return;
    }
    let mut unmet = false_lines(session, id, RunningStep::guarded_lines);
    unmet.retain(|line| !before.unmet.contains(line));
    if let Some(step) = session.agent_mut(id).runner.step_mut() {
        step.guard_mut().waive(unmet);
        step.guard_mut().set_in_script(before.was_in_script);
    }
}

/// A hook of the running step is about to run. [`after_hook`] must follow.
pub(super) fn before_hook(session: &mut Session<'_>, id: AgentId) -> Before {
    lost_object(session, id);
    let on_the_way = false_lines(session, id, RunningStep::lines_on_the_way);
    let target_fact = written_target_fact(session, id);
    let mut before = Before { target_fact, ..before_sensors(session, id) };
    before.unmet.extend(on_the_way);
    before
}

/// What the hook has changed or freed is the step's own doing, and does not abort it.
pub(super) fn after_hook(session: &mut Session<'_>, id: AgentId, before: &Before) {
    after_sensors(session, id, before);
    let mut unmet = false_lines(session, id, RunningStep::lines_on_the_way);
    unmet.retain(|line| !before.unmet.contains(line));
    let (target_fact, scene) = (written_target_fact(session, id), session.scene());
    let Some(step) = session.agent_mut(id).runner.step_mut() else { return };
    step.needs_mut().own_gone(scene);
    if !unmet.is_empty() {
        step.guard_mut().note_broken_plan();
        step.guard_mut().waive(unmet);
    }
    if target_fact != before.target_fact {
        step.guard_mut().note_target_fact(target_fact);
    }
}

fn written_target_fact(session: &mut Session<'_>, id: AgentId) -> Option<Value> {
    session.agent(id).runner.step().filter(|step| step.writes_target_fact())?;
    with_step(session, id, |view, host| view.target_fact(host))?
}
