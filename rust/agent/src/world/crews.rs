//! Who is in which crew. An agent is in that of the first step of its plan that needs one.

use goap_planner::embed::{Text, Value};
use smallvec::SmallVec;

use crate::ids::{AgentId, StepId, WorldId};

/// What a crew is for. Each agent may have its own node for the action, so that goes by name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Work {
    pub world: WorldId,
    pub action: Text,
    pub target: Value,
}

#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub work: Work,
    pub size: usize,
    /// Each with its step, the earliest first. There is at least one.
    pub members: SmallVec<[(AgentId, StepId); 2]>,
    /// Lower is older.
    pub rank: u64,
}

impl Job {
    pub fn missing(&self) -> usize {
        self.size.saturating_sub(self.members.len())
    }

    pub fn has(&self, id: AgentId) -> bool {
        self.members.iter().any(|it| it.0 == id)
    }

    /// Whether the agent is in it, or could join.
    pub fn is_open_to(&self, id: AgentId) -> bool {
        self.missing() > 0 || self.has(id)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Crews {
    /// The oldest first.
    jobs: Vec<Job>,
}

impl Crews {
    #[inline]
    pub fn jobs(&self) -> &[Job] {
        &self.jobs
    }

    #[inline]
    pub fn job_of(&self, id: AgentId) -> Option<&Job> {
        self.jobs.iter().find(|job| job.has(id))
    }

    pub fn find(&self, work: &Work) -> Option<&Job> {
        self.jobs.iter().find(|job| job.work == *work)
    }

    /// Puts an agent that is in no other crew into this one, unless it is full. A job that is new
    /// gets this `rank`, or else is the youngest.
    pub fn join(
        &mut self,
        member: (AgentId, StepId),
        (work, size): (Work, usize),
        rank: Option<u64>,
    ) {
        let Some(job) = self.jobs.iter_mut().find(|job| job.work == work) else {
            let rank =
                rank.unwrap_or_else(|| self.jobs.last().map_or(0, |it| it.rank.saturating_add(1)));
            let job = Job { work, size, members: SmallVec::from_slice(&[member]), rank };
            return self.jobs.insert(self.jobs.partition_point(|it| it.rank <= rank), job);
        };
        job.size = size;
        match job.members.iter().position(|it| it.0 == member.0) {
            Some(at) => job.members[at] = member,
            None if job.missing() > 0 => job.members.push(member),
            None => {}
        }
    }

    /// Returns those who stay behind.
    pub fn leave(&mut self, id: AgentId) -> SmallVec<[AgentId; 2]> {
        let Some(at) = self.jobs.iter().position(|job| job.has(id)) else { return SmallVec::new() };
        self.jobs[at].members.retain(|it| it.0 != id);
        let rest: SmallVec<_> = self.jobs[at].members.iter().map(|it| it.0).collect();
        if rest.is_empty() {
            self.jobs.remove(at);
        }
        rest
    }
}
