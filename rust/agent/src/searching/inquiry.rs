//! An agent's search, from its start to its finding.

use std::rc::Rc;
use std::sync::Arc;

use goap_planner::embed::{Answers, Snapshot, Travel};

use super::job::{Ended, Job, Ticket, Turn};
use super::pool::News;
use super::tape::{SharedTape, Tape};
use super::{Asker, Walker};
use crate::behavior::{BehaviorSet, CompiledGoal};
use crate::host::Terrain;
use crate::ids::{AgentId, NodeId};
use crate::pace::Pace;
use crate::queue::Place;
use crate::session::Session;
use crate::state::State;

/// The work between two looks at the clock, in the planner's units. A search that calls script
/// looks after every unit.
const SLICE: u32 = 100;

/// After this many turns a search waits behind all short work.
const SHORT_TURNS: u32 = 3;

#[derive(Debug)]
pub(crate) struct Finding {
    pub outcome: Ended,
    /// Whether the search is over. An anytime search may yet find a cheaper plan.
    pub is_final: bool,
}

#[derive(Debug)]
pub(crate) struct Inquiry {
    pub goal: NodeId,
    pub compiled: Rc<CompiledGoal>,
    /// What the finding's action indices refer to.
    pub behaviors: Rc<BehaviorSet>,
    pub finding: Option<Finding>,
    /// Whether something relevant has changed since its snapshot.
    pub is_outdated: bool,
    /// Whether the game has asked for a new search since it began.
    pub is_void: bool,
    /// Whether its first plan has been adopted.
    pub is_refining: bool,
    pub used_worker: bool,
    pub(super) ticket: Ticket,
    tape: Option<SharedTape>,
    /// Held so that this thread drops it, and workers do not fight it for the counts of what it shares.
    _snapshot: Arc<Snapshot>,
    /// `None` while a worker has it, and once it has ended.
    job: Option<Box<Job>>,
}

impl Drop for Inquiry {
    fn drop(&mut self) {
        self.ticket.cancel();
    }
}

impl Inquiry {
    pub(super) fn receive(&mut self, news: News) {
        self.used_worker = true;
        match news {
            News::Improved(it) => self.finding = Some(Finding { outcome: Ok(it), is_final: false }),
            News::Ended(outcome) => self.finding = Some(Finding { outcome, is_final: true }),
            News::Returned(job) => self.job = Some(job),
        }
    }

    /// Keeps what the search is told. Call it before the first turn.
    pub fn start_tape(&mut self) {
        let Some(job) = &mut self.job else { return };
        let (snapshot, options) = (job.snapshot.clone(), job.options);
        let tape = Tape { snapshot, options, answers: Answers::default(), why_not: None };
        job.tape = Some(SharedTape::new(tape.into()));
        self.tape.clone_from(&job.tape);
    }

    /// What has been kept so far.
    pub fn tape(&self) -> Option<Tape> {
        self.tape.as_ref().map(|tape| tape.lock().clone())
    }

    pub fn is_on_worker(&self) -> bool {
        self.job.is_none() && self.finding.as_ref().is_none_or(|finding| !finding.is_final)
    }
}

impl State {
    pub(crate) fn enqueue(&mut self, id: AgentId, place: Place) {
        let agent = &mut self.agents[id];
        if !std::mem::replace(&mut agent.is_queued, true) {
            self.queue.push(id, agent.settings.priority, place, self.frame);
        }
    }

    pub(crate) fn cancel_search(&mut self, id: AgentId) {
        self.agents[id].inquiry = None;
    }
}

impl Session<'_> {
    /// Takes a snapshot for a search of the goal at `index`, which must not be broken. `None` if
    /// it needs a map that is not ready.
    pub(crate) fn inquire(
        &mut self,
        id: AgentId,
        behaviors: &Rc<BehaviorSet>,
        index: usize,
    ) -> Option<Box<Inquiry>> {
        let (game, goal) = (self.game, behaviors.goals[index].node);
        let compiled = behaviors.compiled_goal(index)?.clone();
        let (travel, map) = match if compiled.walks { game.terrain(id) } else { Terrain::Open } {
            Terrain::Pending => return None,
            Terrain::Open => (Travel::Straight, None),
            Terrain::Mesh { key, least_per_unit, .. } => {
                (Travel::Paths { least_per_unit }, Some(key))
            }
            Terrain::Graph => (Travel::Paths { least_per_unit: 0.0 }, None),
        };
        let (here, is_at_target) = self.planning_position(id, game);
        let mut snapshot = self.snapshot(id, behaviors, (goal, &compiled), here, game);
        snapshot.travel = travel;
        self.check_object_spelling(behaviors, index, &snapshot);
        let ticket = Ticket::default();
        let job = Job {
            ticket: ticket.clone(),
            walker: Walker { agent: id, map, is_at_target },
            task: compiled.task.clone(),
            snapshot: Arc::new(snapshot),
            options: self.agents[id].settings.options(),
            search: None,
            improved: None,
            turns: 0,
            tape: None,
        };
        Some(Box::new(Inquiry {
            goal,
            compiled,
            behaviors: behaviors.clone(),
            finding: None,
            is_outdated: false,
            is_void: false,
            is_refining: false,
            used_worker: false,
            ticket,
            tape: None,
            _snapshot: job.snapshot.clone(),
            job: Some(Box::new(job)),
        }))
    }

    /// Runs a search that no agent holds to its end.
    pub(crate) fn finish(&mut self, inquiry: &mut Inquiry) -> Ended {
        let mut job = inquiry.job.take().expect("a new inquiry has its job");
        loop {
            let (turn, _) = self.turn(&mut job, &inquiry.behaviors, inquiry.goal, Pace::Wait);
            if let Turn::Ended(ended) = turn {
                return ended;
            }
        }
    }

    /// Moves the agent's search on, if the main thread has it: by a turn, to a worker, or with
    /// [`Pace::Wait`] to its end.
    pub(crate) fn pursue(&mut self, id: AgentId, pace: Pace) {
        let Some(inquiry) = &mut self.agents[id].inquiry else { return };
        let Some(mut job) = inquiry.job.take() else { return };
        let (behaviors, goal) = (inquiry.behaviors.clone(), inquiry.goal);
        let may_leave = pace != Pace::Wait && !inquiry.compiled.uses_script;
        if may_leave
            && job.turns == 0
            && !self.agents[id].spare.is_catching_up
            && self.has_free_worker()
        {
            return self.searches.outbox.push(job);
        }
        let (turn, asked) = loop {
            match self.turn(&mut job, &behaviors, goal, pace) {
                (Turn::Paused | Turn::Waiting, _) if pace == Pace::Wait => {}
                result => break result,
            }
        };
        let leaves = may_leave && !asked && self.has_free_worker();
        let Some(inquiry) = &mut self.agents[id].inquiry else { return };
        if let Turn::Ended(outcome) = turn {
            inquiry.finding = Some(Finding { outcome, is_final: true });
            return;
        }
        if let Some(outcome) = job.improved.take() {
            inquiry.finding = Some(Finding { outcome: Ok(outcome), is_final: false });
        }
        if leaves {
            return self.searches.outbox.push(job);
        }
        let place = match job.turns {
            ..SHORT_TURNS => Place::Front,
            SHORT_TURNS => Place::Long,
            _ => Place::LongAgain,
        };
        inquiry.job = Some(job);
        self.enqueue(id, place);
    }

    /// Gives a job a turn on the main thread, and says whether it asked the game anything.
    fn turn(
        &mut self,
        job: &mut Job,
        behaviors: &BehaviorSet,
        goal: NodeId,
        pace: Pace,
    ) -> (Turn, bool) {
        let (mut spare, paths) = (self.searches.spare.take(), self.searches.paths.clone());
        let slice = if job.task.uses_script() && pace != Pace::Wait { 1 } else { SLICE };
        let result = self.outside(|game| {
            let mut asker = Asker::new(game, job.walker.agent, behaviors, goal)
                .for_search(job.walker, &paths, pace);
            let turn = job.take_turn(&mut spare, &mut asker, slice, || pace.is_over());
            (turn, asker.asked > 0)
        });
        self.searches.spare = spare;
        result
    }
}
