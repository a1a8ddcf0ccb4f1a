//! One turn of thought: score the goals, check the plan, and search if another is wanted.
//!
//! A round of choosing may span frames, falling through one search after another. It ends when a
//! plan is adopted or nothing more is wanted, and only then may the next step begin.

mod adopt;
mod behaviors;
mod check;
mod choose;
mod intent;
mod lacks;
mod score;
mod spelling;

use crate::agent::Trigger;
use crate::ids::AgentId;
use crate::memory::has_come;
use crate::pace::Pace;
use crate::queue::Place;
use crate::run::SpareTime;
use crate::session::{Flow, Session};
use crate::trace::Sign;
pub(crate) use choose::Obstacle;
pub(crate) use lacks::Lacks;
pub(crate) use score::{Rating, Scores, Utilities};

/// How often scores and plans that call script are looked at again, in seconds.
const POLL_INTERVAL: f64 = 0.1;

impl Session<'_> {
    pub(crate) fn think(&mut self, id: AgentId, pace: Pace) {
        _ = self.deliberate(id, pace);
        self.agents[id].tune_in();
        if self.agents[id].is_watched {
            self.write_up(id);
        }
    }

    fn deliberate(&mut self, id: AgentId, pace: Pace) -> Flow {
        self.honour_verdict(id)?;
        self.take_news(id);
        let agent = &mut self.agents[id];
        if agent
            .inquiry
            .as_ref()
            .is_some_and(|it| it.is_void || pace == Pace::Wait && it.is_on_worker())
        {
            agent.inquiry = None;
        }
        self.pursue(id, pace);
        self.still(id)?;
        self.trace(id, Sign::Thought);
        let agent = &mut self.agents[id];
        let is_searching = agent.inquiry.as_ref().is_some_and(|it| it.finding.is_none());
        if agent.marked.take().is_none() && is_searching {
            return Ok(());
        }
        (agent.departure, agent.glide) = (None, None);

        let behaviors = self.refresh_behaviors(id);
        self.agents[id].marked = None;
        self.review_step(id, &behaviors)?;
        let mut scores = self.score(id, &behaviors)?;
        if self.review_intent(id, &scores)? {
            scores = self.score(id, &behaviors)?;
        }
        self.forget_needless_setbacks(id, &scores);
        self.review_course(id)?;
        self.choose(id, scores, pace)
    }

    /// Falls through the goals that are wanted, for as long as their searches end at once.
    fn choose(&mut self, id: AgentId, mut scores: Scores, pace: Pace) -> Flow {
        // No round needs more searches than this, unless script keeps asking for them.
        for _ in 0..(scores.goals.len() + 1) * (intent::MOST_REJECTIONS as usize + 2) {
            if self.agents[id].has_verdict {
                return Ok(());
            }
            let had_goal = self.agents[id].intent.is_some();
            if self.consider_finding(id, &scores)? {
                return self.end_round(id);
            }
            if had_goal && self.agents[id].intent.is_none() {
                scores = self.score(id, &scores.behaviors)?;
            }
            let Some(index) = self.wanted(id, &scores) else { return self.end_round(id) };
            if self.agents[id].must_await_search(&scores, index) {
                self.schedule(id);
                return Ok(());
            }
            if self.give_up_on_rejections(id, &scores, index)? {
                continue;
            }
            let inquiry = self.inquire(id, &scores.behaviors, index);
            // What taking the snapshot brought to light is in it, and does not outdate it.
            self.cancel_search(id);
            self.catch_up(id);
            if inquiry.is_none() {
                self.agents[id].mark(Trigger::Timer);
                return Ok(());
            }
            self.agents[id].inquiry = inquiry;
            self.trace(id, Sign::SearchBegan);
            self.pursue(id, pace);
            self.still(id)?;
            if pace.is_over()
                && self.agents[id].inquiry.as_ref().is_some_and(|it| it.finding.is_some())
            {
                self.enqueue(id, Place::Front);
                return Ok(());
            }
        }
        self.agents[id].mark(Trigger::Timer);
        self.end_round(id)
    }

    fn end_round(&mut self, id: AgentId) -> Flow {
        let agent = &mut self.agents[id];
        let (now, mut is_due) = (agent.clock, false);
        for setback in &mut agent.memory.setbacks {
            is_due |= std::mem::take(&mut setback.this_round) && !setback.blocks(now);
        }
        if is_due {
            agent.mark(Trigger::Timer);
        }
        self.answer_offer(id);
        self.schedule(id);
        self.prepare_step(id)?;
        let agent = &mut self.agents[id];
        if agent.run.is_none() && agent.departure.is_none() && agent.marked.is_none() {
            agent.spare = SpareTime::default();
        }
        Ok(())
    }

    /// Sets when the agent next thinks if nothing changes.
    fn schedule(&mut self, id: AgentId) {
        let agent = &mut self.agents[id];
        let now = agent.clock;
        let is_polled = agent.behaviors.as_ref().is_some_and(|it| it.is_polled)
            || agent.intent.as_ref().is_some_and(|it| it.compiled.uses_script);
        let retries = agent.memory.setbacks.iter().map(|setback| setback.retry_at);
        let cooldowns = agent.memory.cooldowns.iter().map(|cooldown| cooldown.1);
        let commit_time = agent.settings.min_commit_time;
        let commitment = agent.run.as_ref().map(|run| run.began + commit_time);
        let refinement = agent.course().filter(|_| agent.inquiry.is_some());
        let refinement = refinement.map(|course| course.adopted_at + commit_time);
        let poll = is_polled.then_some(now + POLL_INTERVAL);
        let times = retries.chain(cooldowns).chain(commitment).chain(refinement).chain(poll);
        agent.wake_at = times.filter(|&time| !has_come(time, now)).fold(f64::INFINITY, f64::min);
    }
}
