//! What an agent with beliefs finds out by doing a step.

use goap_planner::embed::{ObjectId, Position, Sight};

use crate::behavior::ActionDef;
use crate::execute::RunningStep;
use crate::host::Whereabouts;
use crate::ids::AgentId;
use crate::plan::Step;
use crate::runtime::Session;
use crate::runtime::routing::leg_of;
use crate::runtime::views::own_reach;

fn believed(session: &Session<'_>, id: AgentId, step: &Step) -> Option<ObjectId> {
    step.target.as_object().filter(|&it| session.belief(id, it).is_some_and(|it| !it.absent))
}

fn is_gone(session: &Session<'_>, object: ObjectId) -> bool {
    session.world.node_of(object).is_none_or(|node| session.scene().is_leaving(node))
}

/// A step is about to perform, so the agent learns if what it needs for that is no more.
pub(super) fn find_losses(session: &mut Session<'_>, id: AgentId, step: &Step, action: &ActionDef) {
    let (Some(beliefs), Ok(rules)) = (session.agent(id).knowledge.beliefs(), &action.rules) else {
        return;
    };
    let held =
        beliefs.holds().iter().filter(|it| rules.reads.topics.has_own(it.fact)).map(|it| it.object);
    let lost: Vec<_> =
        held.chain(believed(session, id, step).filter(|&it| is_gone(session, it))).collect();
    lost.into_iter().for_each(|object| session.forget(id, object));
}

/// Looks for the target at the end of a walk. It is noticed afresh if it is there, and otherwise
/// forgotten. Says whether the step may go on.
pub(super) fn look_for_target(
    session: &mut Session<'_>,
    id: AgentId,
    ends: Option<(Position, Position)>,
) -> bool {
    let agent = session.agent(id);
    let Some(step) = agent.runner.step().filter(|_| agent.knowledge.beliefs().is_some()) else {
        return true;
    };
    let (step, action, scene) = (step.step().clone(), step.def().clone(), session.scene());
    let target = believed(session, id, &step);
    find_losses(session, id, &step, &action);
    let Some(target) = target else { return true };
    let is_there = match (session.world.locate(target, scene), ends) {
        _ if is_gone(session, target) => Some(false),
        (Whereabouts::At(real), Some((actor, expected))) => {
            let near = 2.0 * own_reach(session, id);
            let reach =
                leg_of(session, id, (&action, &step.target), actor).map_or(0.0, |it| it.reach);
            let sensors =
                session.agent(id).behaviors().map(|it| it.sensor_nodes()).unwrap_or_default();
            let mut sees = |to| {
                let sight = Sight { from: actor, to, ends: [None, Some(target)], is_own: true };
                session.outside(|game| game.sees(id, &sight, &|| sensors.clone())) != Some(false)
            };
            // From afar, as an archer stands, it learns only what it can see.
            match reach <= near {
                true if real.distance_to(expected) <= near => Some(true),
                _ if real.distance_to(actor) <= reach + near && sees(real) => Some(true),
                is_close => (is_close || sees(expected)).then_some(false),
            }
        }
        _ => Some(true),
    };
    match is_there {
        Some(true) => session.notice(id, target, scene),
        Some(false) => session.forget(id, target),
        None => {}
    }
    is_there != Some(false)
}

/// A step has succeeded and its hooks have run, which may have changed or used up its target.
pub(super) fn look_back(session: &mut Session<'_>, id: AgentId, step: &RunningStep) {
    let Some(beliefs) = session.agent(id).knowledge.beliefs() else { return };
    // What it has freed itself, the agent does not go on believing in.
    let used: Vec<_> = step
        .needs()
        .objects()
        .filter(|&it| beliefs.node(it).is_some() && is_gone(session, it))
        .collect();
    used.into_iter().for_each(|object| session.forget(id, object));
    let Some(target) = believed(session, id, step.step()) else { return };
    let (scene, near) = (session.scene(), 2.0 * own_reach(session, id));
    let is_at_hand = match (session.world.locate(target, scene), scene.position(id)) {
        (Whereabouts::At(real), Some(actor)) => real.distance_to(actor) <= near,
        _ => true,
    };
    if is_at_hand && step.action().is_some_and(|it| it.walks) {
        session.notice(id, target, scene);
    }
}
