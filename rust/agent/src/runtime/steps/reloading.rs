//! Takes up a step that a save had running.

use std::rc::Rc;

use goap_planner::embed::Position;

use super::guarding::{after_hook, before_hook, list_needs};
use super::numbers::renew_speed;
use super::performing::announce_arrival;
use crate::behavior::ActionDef;
use crate::execute::{Progress, ReadyStep, RunningStep};

use crate::ids::AgentId;
use crate::movement::{Walk, gap};
use crate::plan::{Ending, Step};
use crate::runtime::Session;
use crate::runtime::routing::leg_of;

pub(crate) struct SavedStep {
    pub step: Step,
    pub action: Rc<ActionDef>,
    pub from: Position,
    pub has_arrived: bool,
    pub progress: Progress,
    pub verdict: Option<Ending>,
    pub has_had_effects: bool,
}

/// Makes it the running step. [`restart_step`] must follow before it can be stopped.
pub(crate) fn resume_step(session: &mut Session<'_>, id: AgentId, saved: SavedStep) {
    let SavedStep { step, action, from, has_arrived, progress, verdict, has_had_effects } = saved;
    let leg = session
        .scene()
        .position(id)
        .and_then(|here| leg_of(session, id, (&action, &step.target), here));
    let walk = leg.filter(|it| !(has_arrived && gap(it, it.from) <= it.reach)).map(Walk::new);
    let (ready, agent) =
        (ReadyStep { distance: step.distance, step, action, from, walk }, session.agent_mut(id));
    agent.runner.begin(RunningStep::resumed(ready, agent.schedule.now(), progress));
    verdict.into_iter().for_each(|ending| agent.runner.decide(ending));
    if has_had_effects {
        agent.runner.note_effects_written();
    }
    list_needs(session, id);
}

/// Starts the step that was taken up, or drops it if script has since stopped the agent.
pub(crate) fn restart_step(session: &mut Session<'_>, id: AgentId) {
    let agent = session.agent_mut(id);
    if !(agent.presence.is_live() || agent.presence.is_inside() && agent.runner.is_decided()) {
        agent.runner.reset();
    }
    let Some(running) = agent.runner.step() else { return };
    let (step, hooks) = (running.step().clone(), running.def().settings.hooks);
    let (hook, has_arrived) = (hooks.start && running.has_hooks(), !running.is_walking());
    // Unless the save says who made a requirement false, it is taken for the step's own doing.
    let has_script = hooks.start || hooks.perform || agent.sensors.count() > 0;
    let owns_all = running.guard().is_unknown() && (hooks.start || has_arrived);
    let mut before = has_script.then(|| before_hook(session, id));
    before.iter_mut().filter(|_| owns_all).for_each(|before| before.unmet.clear());
    session.outside(|game| game.start(id, &step, hook));
    before.inspect(|before| after_hook(session, id, before));
    renew_speed(session, id);
    if has_arrived && session.still(id).is_ok() {
        _ = announce_arrival(session, id);
    }
}
