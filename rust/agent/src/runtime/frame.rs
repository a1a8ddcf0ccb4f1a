//! One frame: time passes and sensors sense, agents think within the budget, and steps run.

use std::time::{Duration, Instant};

use smallvec::SmallVec;

use super::agent::List;
use super::queue::Place;
use super::requests::settle;
use super::session::Flow;
use super::steps::{finish_ended_step, run_step, sense, walk_straight};
use super::thought::{advance_postponed, improve, think};
use super::{Agent, Session, State, planning_view, refresh_behaviors};
use crate::decide::Trigger;
use crate::ids::AgentId;
use crate::pace::Pace;
use crate::prefetch::{guess_slot, prefetch};

/// How many agents ahead memory is fetched.
const LEAD: usize = 4;

/// The most steps that an agent adds to one frame, in a game that runs faster than normal.
const MOST_EXTRA_STEPS: usize = 256;

/// How many searches for cheaper plans take turns on the main thread. More would only hold more memory.
const IMPROVER_SEATS: usize = 4;

impl Session<'_> {
    /// Moves on every agent that is neither paused nor manual, by `delta` seconds of game time, in a
    /// game that runs `time_scale` times as fast as normal.
    pub fn frame(&mut self, delta: f64, time_scale: f64) {
        let began = Instant::now();
        begin_frame(self, delta / time_scale.max(1.0));

        let removed = self.world.removed().len();
        // Agents that script adds on the way wait for the next frame.
        for index in 0..self.order.len() {
            look_ahead(self, index);
            let id = self.order[index];
            work_for(self, id, |session| pass_time(session, id, delta));
        }
        self.world.forget_removed(removed);

        let thinking = Instant::now();
        think_in_turn(self, thinking, delta);
        self.stats.think_time = thinking.elapsed();

        run_steps(self, delta);
        if delta > self.normal_frame {
            catch_up(self, delta);
        }
        self.stats.frame_time = began.elapsed();
    }

    /// Moves one agent on by `delta` seconds: it senses, decides, and runs its step once.
    pub fn advance(&mut self, id: AgentId, delta: f64) {
        if self.has_agent(id) && self.still(id).is_ok() {
            self.look_again();
            _ = take_turn(self, id, delta);
        }
    }
}

fn begin_frame(session: &mut Session<'_>, normal_frame: f64) {
    let scene = session.scene();
    (session.frame, session.normal_frame) = (session.frame + 1, normal_frame);
    session.world.begin_frame();
    session.stop_departed();
    let postponed = std::mem::take(&mut session.postponed);
    session.requests.extend(postponed);
    settle(session);
    // Turns depend on the frames before them, which a deterministic game must not.
    let frame = (!session.settings.deterministic).then_some(session.frame);
    session.world_mut().look_again(frame, scene);
    let State { world, order, agents, steppers, stats, .. } = &mut **session;
    world.refresh_all_offers(scene);
    world.poll_groups(scene);
    if order.len() != agents.len() {
        order.retain(|id| agents.contains_key(*id));
    }
    stats.running = 0;
    steppers.clear();
}

fn take_turn(session: &mut Session<'_>, id: AgentId, delta: f64) -> Flow {
    let (scene, behaviors) = (session.scene(), refresh_behaviors(session, id));
    // Its turns may fall between the frames in which its groups are polled.
    let selector = session.agent(id).selector();
    let goals = selector.retries().iter().map(|it| it.compiled()).chain(selector.compiled());
    let groups = goals.flat_map(|it| it.depends_on.groups()).chain(behaviors.scoring.groups());
    for group in groups.collect::<SmallVec<[_; 4]>>() {
        session.world.glance_at_group(group, scene);
    }
    spend(session, id, delta)?;
    think(session, id, Pace::Wait);
    session.still(id)?;
    improve(session, id, Pace::Wait);
    session.still(id)?;
    run_step(session, id, delta)
}

#[inline]
fn work_for(session: &mut Session<'_>, id: AgentId, work: impl FnOnce(&mut Session<'_>) -> Flow) {
    if session.agents.get(id).is_some_and(|agent| agent.presence.is_live()) {
        _ = work(session);
        settle(session);
    }
}

/// Fetches the memory of the agents that come some way after the one at `index`.
#[inline]
fn look_ahead(session: &Session<'_>, index: usize) {
    let id = session.order[index];
    if let Some(&later) = session.order.get(index + 2 * LEAD)
        && let Some(agent) = session.agents.get(id)
    {
        Agent::prefetch_head(guess_slot((id, agent), later));
        let next = session.order[index + LEAD];
        if session.agents.get(next).is_some_and(|agent| agent.runner.walks_straight()) {
            session.scene().expect_walkers(next, later);
        }
    }
}

#[inline]
fn pass_time(session: &mut Session<'_>, id: AgentId, delta: f64) -> Flow {
    if !session.agent(id).presence.is_ticking() {
        session.read_changes(id);
        return Ok(());
    }
    spend(session, id, delta)?;
    let schedule = &mut session.agent_mut(id).schedule;
    schedule.set_in(List::Steppers, true);
    if schedule.trigger().is_some() && !schedule.is_in(List::Queue) {
        session.enqueue(id, Place::Back);
    } else if walk_straight(session, id, delta) {
        session.stats.running += 1;
        return Ok(());
    } else if session.agent(id).runner.is_idle() {
        session.agent_mut(id).schedule.set_in(List::Steppers, false);
        return Ok(());
    }
    session.steppers.push(id);
    Ok(())
}

/// Lets time pass for the agent, and marks it if it has cause to think.
#[inline]
fn spend(session: &mut Session<'_>, id: AgentId, delta: f64) -> Flow {
    let agent = session.agent_mut(id);
    agent.schedule.tick(delta);
    let senses = agent.sensors.is_any_due(agent.now());
    finish_ended_step(session, id)?;
    if senses {
        sense(session, id)?;
    }
    session.read_changes(id);
    if session.agent(id).schedule.is_in(List::Lookers) {
        look_at_lacks(session, id);
    }
    Ok(())
}

/// Retries the goals for which something that they lacked has come true.
#[inline(never)]
fn look_at_lacks(state: &mut State, id: AgentId) {
    let view = planning_view(state, id, Default::default(), state.job_of(id));
    let agent = state.agent_mut(id);
    if let Some(trigger) = agent.look_at_lacks(&view) {
        agent.schedule.mark(trigger);
    }
}

fn think_in_turn(session: &mut Session<'_>, began: Instant, delta: f64) {
    let State { searches, settings, queue, .. } = &mut **session;
    let deadline = began + settings.frame_budget;
    let pace = if settings.deterministic { Pace::Wait } else { Pace::Until(deadline) };
    let mut reports = searches.resize(settings.worker_threads);
    let frame_length = Duration::try_from_secs_f64(delta).unwrap_or_default();
    reports.extend(searches.collect((queue.len() == 0).then_some(deadline), frame_length));
    session.deliver_reports(reports);
    let mut is_over = false;
    while !is_over && let Some((id, list)) = session.next_thinker() {
        let Some(agent) = session.agents.get_mut(id) else { continue };
        prefetch(agent, size_of::<Agent>());
        agent.schedule.set_in(list, false);
        if agent.presence.is_ticking() {
            think(session, id, pace);
            if session.agent_mut(id).schedule.set_in(List::Steppers, true) {
                session.steppers.push(id);
            }
            settle(session);
        } else {
            agent.schedule.mark(Trigger::Timer);
        }
        is_over = pace.is_over();
    }
    if !is_over {
        improve_in_turn(session, pace);
    }
    session.searches.dispatch();
}

/// Spends what is left of the budget on postponed searches and cheaper plans. A deterministic game gives each search one turn.
fn improve_in_turn(session: &mut Session<'_>, pace: Pace) {
    let mut turns = if pace == Pace::Wait { session.improvers.len() } else { usize::MAX };
    while turns > 0
        && let Some(id) = session.improvers.pop_front()
    {
        turns -= 1;
        let Some(agent) = session.agents.get(id) else { continue };
        // One that is paused is listed again when it next thinks.
        if agent.presence.is_ticking()
            && (advance_postponed(session, id, pace) || improve(session, id, pace))
        {
            let seats = if pace == Pace::Wait { usize::MAX } else { IMPROVER_SEATS - 1 };
            let place = session.improvers.len().min(seats);
            session.improvers.insert(place, id);
        } else {
            session.agent_mut(id).schedule.set_in(List::Improvers, false);
        }
        settle(session);
        if pace.is_over() {
            break;
        }
    }
}

fn run_steps(session: &mut Session<'_>, delta: f64) {
    for index in 0..session.steppers.len() {
        let id = session.steppers[index];
        let Some(agent) = session.agents.get(id) else { continue };
        if let Some(&next) = session.steppers.get(index + 1) {
            prefetch(guess_slot((id, agent), next), size_of::<Agent>());
        }
        if agent.presence.is_ticking() {
            work_for(session, id, |session| run_step(session, id, delta));
        }
    }
}

/// Runs more steps for the agents that are a whole frame behind, within a budget of its own. A walk
/// waits for the next frame, since a body moves once in each.
fn catch_up(session: &mut Session<'_>, delta: f64) {
    let deadline = Instant::now() + session.settings.frame_budget;
    let pace = if session.settings.deterministic { Pace::Wait } else { Pace::Urgent(deadline) };
    let (count, first) =
        (session.steppers.len(), if pace == Pace::Wait { 0 } else { session.frame as usize });
    for index in 0..count {
        let id = session.steppers[(first + index) % count];
        work_for(session, id, |session| {
            for _ in 0..MOST_EXTRA_STEPS {
                let agent = session.agent(id);
                if !agent.runner.is_idle()
                    || !agent.runner.spare().has_frame(delta)
                    || pace.is_over()
                {
                    break;
                }
                think(session, id, pace);
                let agent = session.agent_mut(id);
                let ready = agent.runner.ready_step().filter(|_| agent.presence.is_ticking());
                if ready.is_none_or(|it| it.walk.is_some() && it.distance > 0.0) {
                    break;
                }
                agent.runner.spare_mut().spend_frame(delta);
                run_step(session, id, delta)?;
            }
            Ok(())
        });
    }
    session.searches.dispatch();
}
