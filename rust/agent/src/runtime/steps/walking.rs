//! A walking step's frames.

use goap_planner::embed::Position;

use super::ending::turn_back;
use super::guarding::list_needs;
use super::looking::look_for_target;
use super::performing::{announce_arrival, perform};
use super::throughout::{broken_condition, close_in, may_stop_short};
use crate::decide::Trigger;
use crate::execute::{Stage, WalkEvent};
use crate::host::{Level, Whereabouts};
use crate::ids::AgentId;
use crate::movement::{Portal, Walk};
use crate::plan::Ending;
use crate::reason::Reason;
use crate::runtime::checking::check_plan;
use crate::runtime::passages::{has_passages, notice_passages};
use crate::runtime::session::Flow;
use crate::runtime::views::locate;
use crate::runtime::{Agent, Session};

/// Walks the agent for a frame if it is on a straight stretch, and says whether it did.
#[inline]
pub(in crate::runtime) fn walk_straight(
    session: &mut Session<'_>,
    id: AgentId,
    delta: f64,
) -> bool {
    let scene = session.scene();
    let Some(walk) = session.agent_mut(id).runner.straight_walk() else { return false };
    let (Some((from, to)), target) = (walk.advance(delta as f32), walk.target()) else {
        return false;
    };
    let has_moved = target
        .is_none_or(|(it, at)| session.world.locate(it, scene) == Whereabouts::At(at))
        && session.outside(|game| game.glide(id, from, to));
    if !has_moved {
        session.agent_mut(id).runner.end_straight_walk();
    }
    has_moved
}

#[inline]
pub(super) fn walk(session: &mut Session<'_>, id: AgentId, delta: f64) -> Flow {
    let Some(target) = session.current_step(id).map(|step| step.target.clone()) else {
        return Ok(());
    };
    let target = match locate(session, id, &target) {
        Whereabouts::At(position) => position,
        Whereabouts::Nowhere => return arrive(session, id, None, (delta, delta)),
        Whereabouts::Gone | Whereabouts::Absent => {
            return turn_back(session, id, Reason::TargetGone);
        }
    };
    let (scene, time) = (session.scene(), session.frame_time(id, delta));
    let Some(here) = scene.position(id) else { return refuse_to_walk(session, id) };
    if may_stop_short(session, id, here) {
        return arrive(session, id, Some((here, target)), (delta, delta));
    }
    let looks_out = session.agent(id).knowledge.beliefs().is_some() && has_passages(session, id);
    if looks_out {
        notice_passages(session, id, here, session.agent(id).speed() * delta);
    }
    let agent = session.agent_mut(id);
    let target = portal_ahead(agent).map_or(target, |it| it.entry);
    let speed = agent.speed();
    let event = agent.runner.next_stride((here, target), (speed, time), || scene.is_blocked(id));
    let wants_route =
        agent.runner.step().and_then(|it| it.walk()).is_some_and(|it| it.wants_route());
    if wants_route && !matches!(event, Some(WalkEvent::Arrived)) {
        agent.schedule.mark(Trigger::Route);
    }
    match event {
        None => Ok(()),
        Some(WalkEvent::Arrived) => arrive(session, id, Some((here, target)), (delta, delta)),
        Some(WalkEvent::Stands) => {
            session.outside(|game| game.stand(id, None));
            session.still(id)
        }
        Some(WalkEvent::Strides(next)) => {
            let there = session.outside(|game| game.stride(id, &next.stride, next.custom.as_ref()));
            session.still(id)?;
            let runner = &mut session.agent_mut(id).runner;
            match there {
                Some(there) if runner.note_stride(&next, there, time) => {
                    return arrive(session, id, Some((there, target)), (delta, 0.0));
                }
                Some(_) if looks_out => runner.end_straight_walk(),
                Some(_) => {}
                None => runner.decide(Ending::Failure(Reason::MoveFailed)),
            }
            Ok(())
        }
    }
}

#[inline]
fn portal_ahead(agent: &Agent) -> Option<&Portal> {
    agent.runner.step()?.walk()?.portal()
}

#[cold]
fn cross(session: &mut Session<'_>, id: AgentId, portal: &Portal) -> Flow {
    let agent = session.agent_mut(id);
    agent.runner.step_mut().and_then(|it| it.walk_mut()).into_iter().for_each(Walk::cross);
    agent.schedule.mark(Trigger::Route);
    session.outside(|game| game.cross(id, portal));
    session.still(id)
}

#[cold]
fn refuse_to_walk(session: &mut Session<'_>, id: AgentId) -> Flow {
    let agent = session.agent_mut(id);
    agent.runner.decide(Ending::Failure(Reason::NoPosition));
    if agent.selector().bars().failures().is_empty() {
        let (node, text) = (agent.node(), "cannot walk: its actor is no Node2D or Node3D.");
        session.world.say(Level::Error, Some(node), text.into());
    }
    Ok(())
}

/// A walk that has come within reach goes on if what must hold throughout does not yet, or if its
/// target proves to have moved a little.
#[inline]
fn may_end_walk(
    session: &mut Session<'_>,
    id: AgentId,
    ends: Option<(Position, Position)>,
) -> Flow<bool> {
    if let Some((ends, why)) = ends.and_then(|it| Some((it, broken_condition(session, id)?))) {
        session.read_changes(id);
        if let Err(fault) = check_plan(session, id)?
            && fault.is_at_hand
        {
            turn_back(session, id, fault.why)?;
        } else if !close_in(session, id, ends) {
            session.agent_mut(id).runner.decide(Ending::Failure(why));
        }
        return session.still(id).map(|()| false);
    }
    if !look_for_target(session, id, ends) {
        return turn_back(session, id, Reason::TargetGone).map(|()| false);
    }
    session.still(id)?;
    let (Some((actor, expected)), Some(step)) = (ends, session.agent(id).runner.step()) else {
        return Ok(true);
    };
    let believed = step.step().target.as_object().and_then(|it| session.belief(id, it)?.position);
    Ok(believed
        .zip(step.walk())
        .is_none_or(|(at, walk)| at == expected || walk.has_arrived(actor, at)))
}

/// `ends` are where actor and target are. `available` is what the walk has left of the frame.
#[inline(never)]
fn arrive(
    session: &mut Session<'_>,
    id: AgentId,
    ends: Option<(Position, Position)>,
    (delta, available): (f64, f64),
) -> Flow {
    if let Some(&portal) = portal_ahead(session.agent(id)).filter(|_| ends.is_some()) {
        return cross(session, id, &portal);
    }
    if !may_end_walk(session, id, ends)? {
        return Ok(());
    }
    let agent = session.agent_mut(id);
    let Some(walk) = agent.runner.step().and_then(|step| step.walk()) else { return Ok(()) };
    let stops_short = agent.runner.step().is_some_and(|it| it.closer.is_some());
    let (has_moved, status) = (walk.has_moved(), agent.step_status());
    if let Some((actor, target)) = ends {
        agent.arrival = if has_moved {
            walk.arrival(actor, target).filter(|_| !stops_short)
        } else {
            agent.arrival
        };
        session.outside(|game| game.stand(id, Some(target)));
    }
    session.read_changes(id);
    let is_doubted = session.agent(id).plan().is_some_and(|it| it.is_in_doubt() || it.is_broken());
    if (has_moved || is_doubted)
        && let Err(fault) = check_plan(session, id)?
        && (fault.is_at_hand || status.may_abort() && !status.outlasts_plan)
    {
        return turn_back(session, id, fault.why);
    }
    session
        .agent_mut(id)
        .runner
        .step_mut()
        .into_iter()
        .for_each(|it| it.set_stage(Stage::Performing));
    list_needs(session, id);
    session.still(id)?;
    announce_arrival(session, id)?;
    if session.agent(id).runner.is_decided() {
        Ok(())
    } else {
        perform(session, id, delta, available)
    }
}
