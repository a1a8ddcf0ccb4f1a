//! One frame: time passes and sensors sense, agents think within the budget, and steps run.

use std::time::{Duration, Instant};

use smallvec::SmallVec;

use crate::agent::{Agent, Trigger};
use crate::ids::AgentId;
use crate::memory::has_come;
use crate::pace::Pace;
use crate::prefetch::{guess_slot, prefetch, prefetch_head};
use crate::queue::Place;
use crate::session::{Flow, Session};

/// How many agents ahead memory is fetched.
const LEAD: usize = 4;

impl Session<'_> {
    /// Moves on every agent that is neither paused nor manual, by `delta` seconds of game time,
    /// in a game that runs `time_scale` times as fast as normal.
    pub fn frame(&mut self, delta: f64, time_scale: f64) {
        self.normal_frame = delta / time_scale.max(1.0);
        self.stop_departed();
        let began = Instant::now();
        self.frame += 1;
        self.board.turn();
        let postponed = std::mem::take(&mut self.postponed);
        self.requests.extend(postponed);
        self.settle();
        self.look_again();
        let game = self.game;
        for world in self.worlds.keys().collect::<SmallVec<[_; 4]>>() {
            self.refresh_offers(world, game);
        }
        self.poll_groups(game);

        let graves = self.graves.len();
        let state = &mut **self;
        if state.order.len() != state.agents.len() {
            state.order.retain(|id| state.agents.contains_key(*id));
        }
        self.stats.running = 0;
        self.steppers.clear();
        // Agents that script adds on the way wait for the next frame.
        for index in 0..self.order.len() {
            self.look_ahead(index);
            let id = self.order[index];
            self.work_for(id, |session| session.pass_time(id, delta));
        }
        self.graves.drain(..graves);

        let thinking = Instant::now();
        self.think_in_turn(thinking, delta);
        self.stats.think_time = thinking.elapsed();

        for index in 0..self.steppers.len() {
            let id = self.steppers[index];
            if let (Some(agent), Some(&next)) = (self.agents.get(id), self.steppers.get(index + 1))
            {
                prefetch(guess_slot((id, agent), next), size_of::<Agent>());
            }
            if self.agents.get(id).is_some_and(Agent::is_ticking) {
                self.work_for(id, |session| session.run_step(id, delta));
            }
        }
        if delta > self.normal_frame {
            let pace = self.pace_from(Instant::now());
            for index in 0..self.steppers.len() {
                let id = self.steppers[(index + self.frame as usize) % self.steppers.len()];
                self.work_for(id, |session| session.catch_up_on_steps(id, delta, pace));
            }
            self.dispatch_searches();
        }
        self.stats.frame_time = began.elapsed();
    }

    /// Moves one agent on by `delta` seconds: it senses, decides, and runs its step once.
    pub fn advance(&mut self, id: AgentId, delta: f64) {
        if self.agents.get(id).is_some_and(|agent| agent.is_live()) {
            self.look_again();
            _ = self.take_turn(id, delta);
        }
    }

    fn take_turn(&mut self, id: AgentId, delta: f64) -> Flow {
        let game = self.game;
        let behaviors = self.refresh_behaviors(id);
        // Its turns may fall between the frames in which its groups are polled.
        let agent = &self.agents[id];
        let plays = agent.memory.setbacks.iter().map(|it| &it.compiled);
        let plays = plays.chain(agent.intent.as_ref().map(|it| &it.compiled));
        let groups = plays.flat_map(|it| it.depends_on.groups()).chain(behaviors.scoring.groups());
        for group in groups.collect::<SmallVec<[_; 4]>>() {
            self.refresh_group(group, game);
        }
        self.spend(id, delta)?;
        self.think(id, Pace::Wait);
        self.still(id)?;
        self.run_step(id, delta)
    }

    /// Takes it that the scene has moved on since it was last read.
    pub(crate) fn look_again(&mut self) {
        let game = self.game;
        self.epoch += 1;
        self.sweep(game);
    }

    #[inline]
    fn work_for(&mut self, id: AgentId, work: impl FnOnce(&mut Self) -> Flow) {
        if self.agents.get(id).is_some_and(Agent::is_live) {
            _ = work(self);
            self.settle();
        }
    }

    /// Fetches the memory of the agents that come some way after the one at `index`.
    #[inline]
    fn look_ahead(&self, index: usize) {
        let id = self.order[index];
        if let Some(&later) = self.order.get(index + 2 * LEAD)
            && let Some(agent) = self.agents.get(id)
        {
            prefetch_head(guess_slot((id, agent), later));
            let next = self.order[index + LEAD];
            if self.agents.get(next).is_some_and(|agent| agent.glide.is_some()) {
                self.game.expect_walkers(next, later);
            }
        }
    }

    #[inline]
    fn pass_time(&mut self, id: AgentId, delta: f64) -> Flow {
        if !self.agents[id].is_ticking() {
            self.take_news(id);
            return Ok(());
        }
        self.spend(id, delta)?;
        let agent = &mut self.agents[id];
        agent.has_turn = true;
        if agent.marked.is_some() && !agent.is_queued {
            self.enqueue(id, Place::Back);
        } else if self.glide(id, delta) {
            self.stats.running += 1;
            return Ok(());
        } else if self.agents[id].run.is_none() && self.agents[id].departure.is_none() {
            self.agents[id].has_turn = false;
            return Ok(());
        }
        self.steppers.push(id);
        Ok(())
    }

    /// Lets time pass for the agent, and marks it if it has cause to think.
    #[inline]
    fn spend(&mut self, id: AgentId, delta: f64) -> Flow {
        let agent = &mut self.agents[id];
        agent.clock += delta;
        if has_come(agent.wake_at, agent.clock) {
            agent.wake_at = f64::INFINITY;
            agent.mark(Trigger::Timer);
        }
        let senses = has_come(agent.sense_at, agent.clock);
        if agent.has_verdict {
            self.honour_verdict(id)?;
        }
        if senses {
            self.sense(id)?;
        }
        self.take_news(id);
        if self.agents[id].has_news_of_lacks {
            self.look_at_lacks(id);
        }
        Ok(())
    }

    fn pace_from(&self, began: Instant) -> Pace {
        if self.settings.deterministic {
            Pace::Wait
        } else {
            Pace::Until(began + self.settings.frame_budget)
        }
    }

    fn think_in_turn(&mut self, began: Instant, delta: f64) {
        let deadline = began + self.settings.frame_budget;
        let pace = self.pace_from(began);
        let frame_length = Duration::try_from_secs_f64(delta).unwrap_or_default();
        self.collect_searches(deadline, frame_length);
        let frame = self.frame;
        while let Some(id) = self.queue.pop(frame) {
            let Some(agent) = self.agents.get_mut(id) else { continue };
            prefetch(agent, size_of::<Agent>());
            agent.is_queued = false;
            if agent.is_ticking() {
                self.think(id, pace);
                if !std::mem::replace(&mut self.agents[id].has_turn, true) {
                    self.steppers.push(id);
                }
                self.settle();
            } else {
                agent.mark(Trigger::Timer);
            }
            if pace.is_over() {
                break;
            }
        }
        self.dispatch_searches();
    }
}
