//! Puts back an agent's goal, plan and step.

use goap_planner::embed::{Name, Object, Owner, Status, Targeting, Value};

use super::finder::Finder;
use super::format::{self, Verdict};
use crate::amounts::{Stock, Take};
use crate::behavior::BehaviorSet;
use crate::decide::ActivePlan;
use crate::execute::{Progress, Timing};
use crate::host::Event;
use crate::ids::{AgentId, Holder, NodeId};
use crate::plan::{Ending, Plan, Step};
use crate::reason::{Cause, Reason};
use crate::runtime::{SavedStep, Session, State, restart_step, resume_step};
use crate::world::RemovedObject;

/// The plan is only in doubt: the agent checks it at its next turn, as it would any other.
pub(super) fn restore_pursuit(
    session: &mut Session<'_>,
    id: AgentId,
    saved: &format::Goal,
    behaviors: &BehaviorSet,
    finder: &mut Finder<'_>,
) {
    let progress = saved.plan.as_ref().and_then(|plan| plan.progress.as_ref());
    let presence = &session.agent(id).presence;
    if !(presence.is_live()
        || presence.is_inside() && progress.is_some_and(|it| it.verdict.is_some()))
    {
        return;
    }
    let Some(goal) = finder.node(&saved.node) else { return };
    let Some(compiled) = behaviors.goal_index(goal).and_then(|it| behaviors.compiled_goal(it))
    else {
        return;
    };
    let initial = finder.initial(session, &saved.initial);
    let plan = saved.plan.as_ref().and_then(|plan| active_plan(session, id, goal, plan, finder));
    session.agent_mut(id).selector_mut().pursue(goal, compiled.clone(), initial, plan);
    if let Some(step) = progress.and_then(|it| saved_step(session, id, it, behaviors, finder)) {
        resume_step(session, id, step);
    }
    saved.plan.iter().for_each(|plan| restore_promises(session, id, plan, finder));
}

fn restore_promises(state: &mut State, id: AgentId, saved: &format::Plan, finder: &mut Finder<'_>) {
    state.settle_crew(id, saved.crew.map(u64::from));
    let takes = saved.reserved.iter().filter_map(|it| {
        let owner = match &it.holder {
            Some(path) => Owner::Object(finder.object(state, path)?),
            None => Owner::World,
        };
        let stock =
            Stock { owner, fact: Name::new(&it.fact), key: it.key.as_deref().map(Into::into) };
        let step = state.agent(id).plan()?.rest().get(it.ahead)?.id;
        Some((Take { stock, amount: it.amount.0, step }, Some(it.rank.into())))
    });
    let takes = takes.collect();
    state.reserve(id, takes);
}

/// Leaves out the past steps whose action is missing, and ends before a later one.
fn active_plan(
    state: &mut State,
    id: AgentId,
    goal: NodeId,
    saved: &format::Plan,
    finder: &mut Finder<'_>,
) -> Option<ActivePlan> {
    let mut step = |saved: &format::Step| {
        let action = finder.node(saved.action.as_ref()?)?;
        let (target, id) = (finder.value(state, &saved.target), state.new_step_id());
        Some(Step { id, action, target, cost: saved.cost.0, distance: saved.distance.0 })
    };
    let (past, rest) = saved.steps.split_at(saved.next);
    let mut steps: Vec<_> = past.iter().filter_map(&mut step).collect();
    let next = steps.len();
    steps.extend(rest.iter().map_while(step));
    steps.get(next)?;
    let plan = Plan {
        status: if saved.partial { Status::Partial } else { Status::Found },
        reason: saved.reason.clone(),
        cause: Cause::ALL.iter().copied().find(|it| Some(it.name()) == saved.cause.as_deref()),
        is_cheapest: saved.cheapest,
        ..Plan::of(goal, steps)
    };
    Some(ActivePlan::resumed(plan, next, state.agent(id).now(), saved.may_improve))
}

fn saved_step(
    state: &mut State,
    id: AgentId,
    saved: &format::Progress,
    behaviors: &BehaviorSet,
    finder: &mut Finder<'_>,
) -> Option<SavedStep> {
    let mut step = state.agent(id).plan()?.next_step().clone();
    let (index, action) = state.action_of(id, &step).map(|(index, it)| (index, it.clone()))?;
    let verdict = saved.verdict.as_ref().map(|verdict| match verdict {
        Verdict::Success | Verdict::Applied => Ending::Success,
        Verdict::Failure(why) => Ending::Failure(why.as_str().into()),
    });
    let remains = remains(state, id, &saved.freed, finder);
    let freed = saved.freed.iter().zip(&remains).find(|it| it.0.is_target && verdict.is_some());
    if let Some((_, removed)) = freed {
        step.target = Value::Object(removed.id);
    }
    let needs_target = behaviors.actions[index].action.targeting != Targeting::None;
    if needs_target && !matches!(step.target, Value::Object(_) | Value::Position(_)) {
        return None;
    }
    state.agent_mut(id).plan_mut()?.add_objects(remains.iter().map(|it| it.id));
    Some(SavedStep {
        step,
        action,
        from: saved.from.0,
        has_arrived: saved.arrived,
        has_had_effects: matches!(saved.verdict, Some(Verdict::Applied)),
        verdict,
        progress: Progress {
            elapsed: saved.elapsed.0,
            performed: saved.performed.0,
            timing: saved.timing.as_ref().map(|it| Timing { duration: it[0].0, cooldown: it[1].0 }),
            has_used_target: freed.is_some(),
            remains,
            waived: saved.waived.clone(),
        },
    })
}

fn remains(
    state: &mut State,
    id: AgentId,
    saved: &[format::Freed],
    finder: &mut Finder<'_>,
) -> Vec<RemovedObject> {
    let world = Holder::World(state.agent(id).world());
    let parts: Vec<_> = (saved.iter())
        .map(|freed| {
            let facts = freed.facts.iter().map(|it| (Name::new(it.0), finder.value(state, it.1)));
            let object = Object { facts: facts.collect(), ..Object::default() };
            let held_by = freed.held_by.iter().filter_map(|it| {
                let holder = match &it.holder {
                    Some(path) => Holder::Object(finder.object(state, path)?),
                    None => world,
                };
                Some((holder, Name::new(&it.fact)))
            });
            (object, held_by.collect())
        })
        .collect();
    let ids = state.world_mut().dead_ids(parts.len());
    ids.into_iter()
        .zip(parts)
        .map(|(id, (object, held_by))| RemovedObject { id, object, held_by })
        .collect()
}

/// Tells the game of the goal and the plan, and starts the step again.
pub(super) fn announce_pursuit(session: &mut Session<'_>, id: AgentId) {
    let Some(goal) = session.current_goal(id) else { return };
    session.emit(id, Event::GoalChanged(Some(goal)));
    if let Some(plan) = session.current_plan(id).cloned() {
        session.emit(id, Event::PlanFound(&plan));
    }
    restart_step(session, id);
    if !session.agent(id).presence.is_live() {
        session.restart(id, Reason::AgentDeactivated);
    }
}
