//! Clears a step to start, or to go on. That may ask for a path, and so happens while the agent thinks.

use goap_planner::embed::{Position, TOLERANCE};

use super::ending::turn_back;
use crate::decide::Trigger;
use crate::execute::ReadyStep;
use crate::ids::AgentId;
use crate::movement::Lost;
use crate::reason::Reason;
use crate::runtime::Session;
use crate::runtime::checking::is_misled;
use crate::runtime::routing::{no_path, survey};
use crate::runtime::session::Flow;

/// Makes the plan's next step ready, with its path and its true `distance`.
pub(in crate::runtime) fn prepare_step(session: &mut Session<'_>, id: AgentId) -> Flow {
    let agent = session.agent(id);
    let Some(plan) = agent.plan().filter(|_| agent.runner.step().is_none()) else { return Ok(()) };
    let step = plan.next_step().clone();
    let Some(action) = session.action_of(id, &step).map(|(_, def)| def.clone()) else {
        return turn_back(session, id, Reason::PlanActionUnusable);
    };
    if let Some(why) = agent.selector().bars().bar_on(step.action, &step.target, agent.now()) {
        let why = Reason::Barred { action: (*action.name).into(), why: why.into() };
        return turn_back(session, id, why);
    }
    let mut ready =
        ReadyStep { step, action, from: Position::default(), distance: 0.0, walk: None };
    match survey(session, id, &mut ready) {
        Ok(()) => session.still(id)?,
        Err(Lost::ForNow) => {
            session.agent_mut(id).schedule.mark(Trigger::Timer);
            return Ok(());
        }
        Err(Lost::NoPath) => {
            session.agent_mut(id).arrival = None;
            let why = no_path(session, id, &ready.step);
            return turn_back(session, id, why);
        }
    }
    let agent = session.agent_mut(id);
    if let Some(plan) = agent.plan_mut()
        && (ready.distance - plan.distances()[plan.next_index()]).abs() > TOLERANCE
    {
        plan.set_distance(plan.next_index(), ready.distance);
        plan.set_in_doubt(
            plan.is_in_doubt() || ready.action.usable().is_some_and(|it| it.reads.uses_distance),
        );
    }
    agent.runner.make_ready(ready);
    Ok(())
}

/// Aborts a running step whose action or place the agent no longer has. Later steps are judged with
/// the rest of the plan.
pub(in crate::runtime) fn review_step(session: &mut Session<'_>, id: AgentId) -> Flow {
    let agent = session.agent(id);
    let Some(step) = agent.runner.step() else { return Ok(()) };
    let why = match session.action_of(id, step.step()) {
        Some((_, action)) => {
            let (action, target) = (action.clone(), step.step().target.as_object());
            let has_lost_place = action.usable().is_some_and(|it| it.action.claims_target)
                && target.is_some_and(|it| {
                    session.world.node_of(it).is_some() && !session.may_claim(id, it)
                });
            session
                .agent_mut(id)
                .runner
                .step_mut()
                .into_iter()
                .for_each(|it| it.set_def(action.clone()));
            if !has_lost_place {
                return Ok(());
            }
            Reason::PlaceLost
        }
        None if is_misled(session, id) => return Ok(()),
        None if !session.scene().exists(step.step().action) => Reason::ActionGone,
        None if step.has_used_target() || !agent.step_status().may_abort() => return Ok(()),
        None => Reason::ActionUnusable,
    };
    turn_back(session, id, why)
}
