//! What follows a hook's `await` is part of the hook.

use super::effects::write_effects;
use super::guarding::{Before, after_hook, after_sensors, before_hook, before_sensors, shortage};
use crate::execute::FrameTime;
use crate::host::Performed;
use crate::ids::{AgentId, StepId};
use crate::plan::Ending;
use crate::reason::Reason;
use crate::runtime::Session;

/// Script that is going on after an `await`.
#[derive(Debug)]
pub struct Resumption {
    agent: AgentId,
    /// The step whose guard it is under, how that stood, and whether the script is its hook.
    guard: Option<(StepId, Before, bool)>,
}

impl Resumption {
    /// A hook of `step`, or with `None` a sensor, is about to go on. `None` if it must not, since
    /// its step is to be aborted. Otherwise [`Self::end`] must follow.
    pub fn begin(session: &mut Session<'_>, id: AgentId, step: Option<StepId>) -> Option<Self> {
        let running = session.current_step(id).map(|it| it.id);
        let Some(running) = running.filter(|&it| step.is_none_or(|step| step == it)) else {
            return Some(Self { agent: id, guard: None });
        };
        let scene = session.scene();
        session.world_mut().sweep_orphans(scene);
        session.read_changes(id);
        if let Some(why) = reason_to_abort(session, id, step.is_some()) {
            session.agent_mut(id).runner.decide(Ending::Aborted(why));
        }
        if step.is_none() {
            return Some(Self {
                agent: id,
                guard: Some((running, before_sensors(session, id), false)),
            });
        }
        let may_go_on = session.agent(id).runner.verdict().is_none_or(|it| *it == Ending::Success);
        may_go_on
            .then(|| Self { agent: id, guard: Some((running, before_hook(session, id), true)) })
    }

    /// The script has returned or awaits again. `performed` is what a `_perform` has come to.
    pub fn end(self, session: &mut Session<'_>, performed: Option<Performed>) {
        let (id, running) = (self.agent, session.current_step(self.agent).map(|it| it.id));
        let Some((_, before, is_hook)) = self.guard.filter(|it| Some(it.0) == running) else {
            return;
        };
        if !is_hook {
            return after_sensors(session, id, &before);
        }
        after_hook(session, id, &before);
        let agent = session.agent_mut(id);
        let time = FrameTime { now: agent.now(), delta: 0.0, least: 0.0 };
        performed.into_iter().for_each(|it| agent.runner.note_performed(it, time, 0.0));
        // Its script has changed the game, so the next `await` to resume must find the facts changed too.
        if agent.presence.is_ticking()
            && agent.runner.step().is_some_and(|it| !it.guard().is_in_script())
        {
            write_effects(session, id);
        }
    }
}

fn reason_to_abort(session: &mut Session<'_>, id: AgentId, is_hook: bool) -> Option<Reason> {
    let agent = session.agent(id);
    let step = agent.runner.active_step()?;
    let is_out = is_hook && !agent.presence.is_live();
    let left = if agent.settings().active { Reason::AgentLeft } else { Reason::AgentDeactivated };
    let why = is_out.then_some(left).or_else(|| step.needs().past_loss(&session.world));
    why.or_else(|| shortage(session, id))
}
