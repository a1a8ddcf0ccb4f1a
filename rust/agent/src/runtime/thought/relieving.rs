//! Lets a free agent take the place of a member of a crew that is still much farther off.
//!
//! A job goes to whoever is free first, and on a large map that one may have a minute to walk.

use crate::decide::{ActivePlan, FirstStep};
use crate::ids::{AgentId, StepId};
use crate::runtime::checking::verify;
use crate::runtime::{Session, planning_position};
use crate::world::{Job, Work};

/// The seconds that a relief must save. Less is not worth the walk that the other has made.
const LEAST_SAVING: f64 = 15.0;

/// The work of those full crews in which the agent might relieve a member, the nearest first.
pub(super) fn with_stragglers(session: &Session<'_>, id: AgentId, jobs: &[&Job]) -> Vec<Work> {
    let late = |job: &&Job| {
        let seconds = least_seconds(session, id, job)?;
        straggler(session, job, seconds).map(|_| (seconds.to_bits(), job.work.clone()))
    };
    let mut late: Vec<_> = jobs.iter().filter(|it| !it.is_open_to(id)).filter_map(late).collect();
    late.sort_by_key(|it| it.0);
    late.into_iter().map(|it| it.1).collect()
}

/// How long the straight line to a job's target would take the agent.
fn least_seconds(session: &Session<'_>, id: AgentId, job: &Job) -> Option<f64> {
    let target = session.world.last_position(&job.work.target)?;
    let here = session.scene().position(id).filter(|it| it.shares_space(target))?;
    Some(here.distance_to(target) / session.agent(id).settings().speed)
}

/// The member that one who needs so many seconds should relieve, if there is one.
fn straggler(session: &Session<'_>, job: &Job, seconds: f64) -> Option<AgentId> {
    let may_go = |member: &&(AgentId, StepId)| {
        let agent = session.agent(member.0);
        agent.order().is_none() && agent.step_status().may_abort() && !session.is_at_work(member)
    };
    let members = job.members.iter().filter(may_go);
    let times = members.filter_map(|it| Some((it.0, least_seconds(session, it.0, job)?)));
    let latest = times.max_by(|a, b| a.1.total_cmp(&b.1))?;
    (latest.1 > seconds + LEAST_SAVING.max(seconds)).then_some(latest.0)
}

/// Says whether the crew for a plan's one step has room for the agent, if need be by relieving another.
pub(super) fn make_room(
    session: &mut Session<'_>,
    id: AgentId,
    work: &Work,
    plan: &ActivePlan,
) -> bool {
    if session.crews.find(work).is_none_or(|job| job.is_open_to(id)) {
        return true;
    }
    let start =
        (planning_position(session, id).0, FirstStep { is_relief: true, ..FirstStep::default() });
    if verify(session, id, plan, &start, None).is_err() || session.still(id).is_err() {
        return false;
    }
    let seconds = plan.distances()[0] / session.agent(id).settings().speed;
    let relieved = session.crews.find(work).and_then(|job| straggler(session, job, seconds));
    relieved.map(|member| session.dismiss(member)).is_some()
}
