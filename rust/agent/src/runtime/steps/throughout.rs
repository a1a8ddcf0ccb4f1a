//! The conditions that must hold for as long as a step performs, where its actor really stands.

use goap_planner::embed::{Context, Position, Simulation};

use crate::host::Whereabouts;
use crate::ids::AgentId;
use crate::movement::{Lost, Walk};
use crate::reason::Reason;
use crate::runtime::Session;
use crate::runtime::routing::{leg_of, reroute};
use crate::runtime::views::{locate, locate_reads, view_for};
use crate::settings::default_reach;

/// The shares of the way to its target that a walk tries to leave, for the first that has a path.
const SHARES: [f64; 3] = [0.5, 0.75, 0.9];

/// The first of the running step's `requires_throughout` that is false.
#[inline]
pub(super) fn broken_condition(session: &mut Session<'_>, id: AgentId) -> Option<Reason> {
    let step = session.agent(id).runner.active_step()?;
    (!step.action()?.requires_throughout.is_empty() && !step.has_used_target()).then_some(())?;
    find_broken(session, id)
}

#[inline(never)]
fn find_broken(session: &mut Session<'_>, id: AgentId) -> Option<Reason> {
    let agent = session.agent(id);
    let (step, behaviors, goal) =
        (agent.runner.step()?, agent.behaviors()?.clone(), agent.selector().goal()?);
    let (def, target) = (step.def().clone(), step.step().target.clone());
    let (rules, here) =
        (def.rules.as_ref().ok()?, session.scene().position(id).unwrap_or(step.from()));
    let to = locate(session, id, &target);
    let distance =
        match leg_of(session, id, (&def, &target), here).filter(|_| rules.reads.uses_distance) {
            Some(leg) => leg.straight().cost,
            None => {
                if let Whereabouts::At(to) = to {
                    here.distance_to(to)
                } else {
                    0.0
                }
            }
        };
    locate_reads(session, id, &rules.reads, &target);
    let snapshot = view_for(session, id, goal, here);
    let context = Context { target: &target, distance, ..Context::GOAL };
    let broken = session.evaluate((id, &behaviors, def.node), |host| {
        let state = Simulation::new(&snapshot);
        rules
            .action
            .requires_throughout
            .iter()
            .find(|it| state.holds(&it.root, context, host) != Ok(true))
    })?;
    // The next search must start from where the condition failed.
    session.agent_mut(id).arrival = None;
    Some(Reason::Unmet { action: rules.action.name.clone(), condition: broken.text.clone() })
}

/// Whether a walk that has been sent on can end here: within its own reach, where all holds.
#[inline]
pub(super) fn may_stop_short(session: &mut Session<'_>, id: AgentId, here: Position) -> bool {
    let Some(step) = session.agent(id).runner.step().filter(|it| it.closer.is_some()) else {
        return false;
    };
    let is_on_ground = step.walk().is_some_and(|it| it.portal().is_none() && !it.is_in_a_leap());
    let (def, target) = (step.def().clone(), step.step().target.clone());
    is_on_ground
        && leg_of(session, id, (&def, &target), here).is_some_and(|leg| leg.is_near(here))
        && broken_condition(session, id).is_none()
}

/// Sends the walk on towards its target, and says whether it can come any nearer.
pub(super) fn close_in(
    session: &mut Session<'_>,
    id: AgentId,
    (actor, target): (Position, Position),
) -> bool {
    let earlier = session.agent(id).runner.step().and_then(|it| it.closer);
    let gap = actor.distance_to(target).min(earlier.unwrap_or(f64::INFINITY));
    gap > default_reach(actor.is_3d) / 16.0
        && SHARES.into_iter().any(|share| {
            if let Some(step) = session.agent_mut(id).runner.step_mut() {
                step.closer = Some(gap * share);
                step.walk_mut().into_iter().for_each(Walk::ask_for_route);
            }
            reroute(session, id) != Err(Lost::NoPath)
        })
}
