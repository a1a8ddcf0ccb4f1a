//! A walking step's frames, from its first stride until it arrives.

use goap_planner::embed::Position;

use super::step::TARGET_GONE;
use super::{Glide, Phase, Run};
use crate::agent::{Footing, Trigger};
use crate::host::{Level, Whereabouts};
use crate::ids::AgentId;
use crate::plan::Ending;
use crate::session::{Flow, Session};
use crate::settings::default_reach;

const STUCK: &str = "it got stuck";

impl Session<'_> {
    #[inline]
    pub(super) fn walk(&mut self, id: AgentId, delta: f64) -> Flow {
        let game = self.game;
        self.agents[id].glide = None;
        let Some(target) = self.agents[id].run.as_ref().map(|run| run.step.target.clone()) else {
            return Ok(());
        };
        let target = match self.locate_target(&target, game) {
            Whereabouts::At(position) => position,
            Whereabouts::Nowhere => return self.arrive(id, None, delta, delta),
            Whereabouts::Gone | Whereabouts::Absent => {
                return self.turn_back(id, TARGET_GONE.into());
            }
        };
        let Some(here) = game.position(id) else { return self.refuse_to_walk(id) };
        let least = self.least_step_time(id, delta);
        let agent = &mut self.agents[id];
        let Some(Run { phase: Phase::Walking(walk), action, step, .. }) = &mut agent.run else {
            return Ok(());
        };
        if walk.has_arrived(here, target) {
            return self.arrive(id, Some((here, target)), delta, delta);
        }
        if game.is_blocked(id) {
            walk.bump(here);
        }
        let custom = action.settings.hooks.walk.then(|| step.clone());
        // Spare time is made up by going faster, since a body moves for one frame at a time.
        let may_hurry = custom.is_none() && delta > least;
        let extra = if may_hurry { (agent.spare.seconds - least).max(0.0) } else { 0.0 };
        let speed = agent.settings.speed * if may_hurry { 1.0 + extra / delta } else { 1.0 };
        agent.spare.seconds -= extra;
        let stride = walk.stride((here, target), (speed, delta), custom.is_none());
        if stride.is_none() && walk.has_arrived(here, target) {
            return self.arrive(id, Some((here, target)), delta, delta);
        }
        let is_stuck = stride.is_none() && walk.is_stuck_at_end(delta);
        if walk.wants_route {
            agent.mark(Trigger::Route);
        }
        let Some(stride) = stride else {
            if is_stuck {
                agent.decide(Ending::Failure(STUCK.into()));
            }
            self.outside(|game| game.stand(id));
            return self.still(id);
        };
        let there = self.outside(|game| game.stride(id, &stride, custom.as_ref()));
        self.still(id)?;
        let agent = &mut self.agents[id];
        let Some(Run { phase: Phase::Walking(walk), action, step, began, .. }) = &mut agent.run
        else {
            return Ok(());
        };
        let Some(there) = there else {
            agent.decide(Ending::Failure("its _move failed".into()));
            return Ok(());
        };
        let is_stuck = walk.is_stuck(there, &stride);
        if walk.has_arrived(there, target) && !agent.has_verdict {
            if may_hurry {
                let used = here.distance_to(there) / agent.settings.speed;
                agent.spare.seconds += (delta + extra - used - least).max(0.0);
            }
            return self.arrive(id, Some((there, target)), delta, 0.0);
        }
        if is_stuck {
            agent.decide(Ending::Failure(STUCK.into()));
        } else if let Some((corner, length)) = walk.stretch(there, target)
            && custom.is_none()
            && there == stride.to
            && there != here
            && extra == 0.0
        {
            let timeout = Some(action.settings.timeout).filter(|timeout| *timeout > 0.0);
            let patience = timeout.map_or(f64::INFINITY, |it| *began + it - agent.clock - delta);
            let pace = (stride.speed, (length / stride.speed).min(patience));
            agent.glide =
                Some(Glide::new((there, corner), pace, (step.target.as_object(), target)));
        }
        Ok(())
    }

    #[cold]
    fn refuse_to_walk(&mut self, id: AgentId) -> Flow {
        let agent = &mut self.agents[id];
        agent.decide(Ending::Failure("the actor has no position".into()));
        if agent.memory.failures.is_empty() {
            let (node, text) = (agent.node, "cannot walk: its parent is no Node2D or Node3D.");
            self.say(Level::Error, Some(node), text.into());
        }
        Ok(())
    }

    /// `ends` are where actor and target are. `spare` is what the walk has left of the frame.
    #[inline(never)]
    fn arrive(
        &mut self,
        id: AgentId,
        ends: Option<(Position, Position)>,
        delta: f64,
        spare: f64,
    ) -> Flow {
        let agent = &mut self.agents[id];
        let Some(run @ Run { phase: Phase::Walking(walk), .. }) = &agent.run else { return Ok(()) };
        let (has_moved, may_abort) = (walk.has_moved, agent.may_abort() && !run.is_committed());
        if let Some((actor, target)) = ends.filter(|_| has_moved) {
            // From afar, as an archer stands, the target's place says little about the agent's.
            let is_close = walk.reach <= 2.0 * default_reach(actor.is_3d);
            let (slack, is_on_map) = (walk.reach / 4.0, walk.is_on_map());
            agent.footing = is_close.then_some(Footing { target, actor, slack, is_on_map });
            self.outside(|game| game.stand(id));
        }
        self.take_news(id);
        let is_doubted = self.agents[id].course().is_some_and(|it| it.in_doubt || it.is_broken);
        if (has_moved || is_doubted)
            && let Err(fault) = self.check_course(id)?
            && (fault.is_at_hand || may_abort)
        {
            return self.turn_back(id, fault.why);
        }
        if let Some(run) = &mut self.agents[id].run {
            run.phase = Phase::Performing(run.head_start);
        }
        self.list_needs(id);
        self.still(id)?;
        self.announce_arrival(id)?;
        if self.agents[id].has_verdict { Ok(()) } else { self.perform(id, delta, spare) }
    }
}
