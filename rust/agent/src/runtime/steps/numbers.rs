//! Works out the numbers that an action gives as expressions, for the step that runs.

use goap_planner::embed::Expr;

use super::guarding::with_step;
use crate::execute::Timing;
use crate::ids::AgentId;
use crate::plan::Ending;
use crate::reason::Reason;
use crate::runtime::Session;

fn number(
    session: &mut Session<'_>,
    id: AgentId,
    property: &'static str,
    expr: Option<&Expr>,
) -> Result<Option<f64>, Reason> {
    let number =
        expr.and_then(|it| with_step(session, id, |view, host| view.number(&it.root, host)));
    number.transpose().map_err(|cause| Reason::BadNumber { property, cause })
}

/// Fixes the step's duration and cooldown, unless that is done. It fails if either has no answer.
#[inline]
pub(super) fn fix_timing(session: &mut Session<'_>, id: AgentId) {
    let Some(step) = session.agent(id).runner.step().filter(|it| it.lacks_timing()) else { return };
    let (fixed, Ok(rules)) = (step.timing(), step.def().rules.clone()) else { return };
    let duration = number(session, id, "duration_from", rules.duration_from.as_ref());
    let cooldown = number(session, id, "cooldown_from", rules.cooldown_from.as_ref());
    let runner = &mut session.agent_mut(id).runner;
    match (duration, cooldown, runner.step_mut()) {
        // A skill that takes more off than there is must not make the step wait for ever.
        (Ok(duration), Ok(cooldown), Some(step)) => step.set_timing(Timing {
            duration: duration.map_or(fixed.duration, |it| it.max(0.0)),
            cooldown: cooldown.unwrap_or(fixed.cooldown),
        }),
        (Err(why), ..) | (_, Err(why), _) => runner.overrule(Ending::Failure(why)),
        _ => {}
    }
}

/// Sets the speed of a step that walks from the present facts. It fails if that has no answer.
pub(in crate::runtime) fn renew_speed(session: &mut Session<'_>, id: AgentId) {
    let Some(step) = session.agent(id).runner.step().filter(|it| it.is_walking()) else { return };
    let rules = step.def().rules.as_ref().ok();
    let rules = rules.filter(|it| it.speed_from.is_some() || step.speed().is_some());
    let Some(rules) = rules.cloned() else { return };
    let speed = number(session, id, "speed_from", rules.speed_from.as_ref());
    let runner = &mut session.agent_mut(id).runner;
    match (speed, runner.step_mut()) {
        (Ok(speed), Some(step)) => step.set_speed(speed.map(|it| it.max(0.0))),
        (Err(why), _) => runner.decide(Ending::Failure(why)),
        _ => {}
    }
}
