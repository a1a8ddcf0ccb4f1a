//! Starts an agent's searches, and gives them their turns on the main thread.

use std::rc::Rc;
use std::sync::Arc;

use goap_planner::embed::{self, Algorithm, Footholds, Snapshot};

use super::adopting::fix_initial;
use crate::behavior::{BehaviorSet, Takeover};
use crate::decide::Trigger;
use crate::ids::{AgentId, NodeId};
use crate::movement::Walker;
use crate::pace::Pace;
use crate::plan::Step;
use crate::runtime::agent::List;
use crate::runtime::queue::Place;
use crate::runtime::routing::walker;
use crate::runtime::spelling::check_object_spelling;
use crate::runtime::views::{planning_position, search_snapshot};
use crate::runtime::{Session, Sign, State};
use crate::search::{Job, Problem, SearchHost, SearchRequest, SearchResult, Seed, expected_load};

/// After this many turns a search waits behind all short work.
const SHORT_TURNS: u32 = 3;

/// A search's problem before it is shared: all but its seed.
pub(super) struct Draft {
    pub snapshot: Snapshot,
    walker: Walker,
}

/// `None` if the goal at `index` is broken, or needs a map that is not ready.
pub(super) fn draft(
    session: &mut Session<'_>,
    id: AgentId,
    behaviors: &BehaviorSet,
    index: usize,
) -> Option<Draft> {
    let (goal, compiled) = (behaviors.goals[index].node, behaviors.compiled_goal(index)?);
    let (here, stands_at) = planning_position(session, id);
    let walker = match compiled.walks || compiled.has_points {
        true => walker(session, id, stands_at.is_none().then_some(here)).ok()?,
        false => Walker::idle(id),
    };
    let mut snapshot = search_snapshot(session, id, behaviors, (goal, compiled), here);
    let stops_short =
        |&index: &usize| behaviors.actions[index].action.most_reach(0.0) > snapshot.default_reach;
    snapshot.travel = walker.travel(compiled.task.relevant_actions().iter().any(stops_short));
    if session.world.has_reservations() && snapshot.initial.is_empty() {
        // They will be fixed from the real numbers, and not from what is left.
        snapshot.initial = fix_initial(session, (id, behaviors, goal), compiled, here);
    }
    snapshot.stands_at = stands_at;
    if compiled.has_points {
        snapshot.footholds = Some(Arc::new(Footholds::on(walker.terrain(here.space).clone())));
    }
    check_object_spelling(session, behaviors, index, &snapshot);
    Some(Draft { snapshot, walker })
}

impl Draft {
    pub fn into_request(
        self,
        state: &State,
        id: AgentId,
        (behaviors, index): (&Rc<BehaviorSet>, usize),
        seed: Option<Box<Seed>>,
    ) -> Option<Box<SearchRequest>> {
        let Self { snapshot, walker } = self;
        let is_retry = state
            .agent(id)
            .selector()
            .retries()
            .get(behaviors.goals[index].node)
            .is_some_and(|it| it.is_routine());
        let (task, options) =
            (behaviors.compiled_goal(index)?.task.clone(), state.agent(id).settings().options());
        SearchRequest::new(
            behaviors,
            index,
            Problem { task, snapshot: Arc::new(snapshot), options, walker, seed, is_retry },
        )
    }
}

/// Steps to search from. Those whose action the agent no longer has are left out.
pub(super) fn seed(state: &State, id: AgentId, steps: &[Step], bound: f64) -> Box<Seed> {
    let steps = steps.iter().filter_map(|step| {
        let (action, _) = state.action_of(id, step)?;
        Some(embed::Step {
            action,
            target: step.target.clone(),
            cost: step.cost,
            distance: step.distance,
        })
    });
    Box::new(Seed { steps: steps.collect(), bound })
}

/// A search for the goal at `index` from the present facts, which no agent holds.
pub(crate) fn request_search(
    session: &mut Session<'_>,
    id: AgentId,
    behaviors: &Rc<BehaviorSet>,
    index: usize,
) -> Option<Box<SearchRequest>> {
    draft(session, id, behaviors, index)?.into_request(session, id, (behaviors, index), None)
}

/// How far a search that script waits for is run.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Until {
    FirstPlan,
    End,
}

/// Runs such a search.
pub(crate) fn finish_search(
    session: &mut Session<'_>,
    id: AgentId,
    request: &mut SearchRequest,
    until: Until,
) -> SearchResult {
    let mut job = request.take_job().expect("a new request has its job");
    job.be_patient();
    loop {
        let (result, _) =
            turn(session, (id, request.behaviors().0, request.goal()), &mut job, Pace::Wait);
        if let Some(result) = result.filter(|it| it.is_final() || until == Until::FirstPlan) {
            return result;
        }
    }
}

/// Puts the agent in line if its search for the goal at `index` would be long, and the workers have
/// enough of those. A snapshot that waited with them would be stale when its turn came, and a crowd
/// would plan for the same few things. Says whether it waits.
pub(super) fn wait_for_worker(
    state: &mut State,
    id: AgentId,
    (behaviors, index): (&BehaviorSet, usize),
    pace: Pace,
) -> bool {
    let waits = !state.searches.has_room()
        && matches!(pace, Pace::Until(_))
        && behaviors.goals[index].settings.takeover != Takeover::AtOnce
        && behaviors.compiled_goal(index).is_some_and(|it| expected_load(it) > 0);
    let agent = &mut state.agents[id];
    if waits && agent.schedule.set_in(List::Line, true) {
        state.line.push(id, agent.priority(), Place::Back, state.frame);
    }
    waits
}

/// Makes the agent search for a first plan, from what is left of its last if that has broken. Says
/// whether it could.
pub(super) fn begin_search(
    session: &mut Session<'_>,
    id: AgentId,
    behaviors: &Rc<BehaviorSet>,
    index: usize,
) -> bool {
    let request = draft(session, id, behaviors, index).and_then(|draft| {
        let agent = session.agent(id);
        let steps = agent.selector().steps_to_mend(behaviors.goals[index].node);
        let mends = !steps.is_empty()
            && matches!(agent.settings().algorithm, Algorithm::Auto | Algorithm::Greedy);
        draft.into_request(
            session,
            id,
            (behaviors, index),
            mends.then(|| seed(session, id, steps, f64::INFINITY)),
        )
    });
    let has_begun = request.is_some();
    hold(session, id, request);
    if waits_its_turn(session, id) {
        session.enqueue(id, Place::Retry);
    }
    if has_begun {
        session.notify(id, Sign::SearchBegan);
    }
    has_begun
}

/// Whether its search is a retry that would take the main thread's time from other agents.
fn waits_its_turn(state: &State, id: AgentId) -> bool {
    let stays = |it: &SearchRequest| {
        it.compiled().uses_script
            || it.compiled().task.uses_sight()
            || state.settings.worker_threads == 0
    };
    let is_timed = !state.settings.deterministic && state.agent(id).presence.is_ticking();
    is_timed && state.agent(id).search().is_some_and(|it| it.is_retry() && stays(it))
}

/// Makes it the agent's one search.
pub(super) fn hold(state: &mut State, id: AgentId, mut request: Option<Box<SearchRequest>>) {
    // What taking the snapshot brought to light is in it, and does not outdate it.
    *state.agent_mut(id).search_mut() = None;
    state.read_changes(id);
    let agent = state.agent_mut(id);
    request.iter_mut().filter(|_| agent.observer.is_some()).for_each(|it| it.record());
    *agent.search_mut() = request;
}

/// Moves on a search that the agent waits for, if the main thread has it: by a turn, to a worker, or
/// with [`Pace::Wait`] to its first plan.
pub(super) fn pursue(session: &mut Session<'_>, id: AgentId, pace: Pace) {
    if session.agent(id).search().is_none_or(|it| it.is_improving()) {
        return;
    }
    let is_retry = pace != Pace::Wait && waits_its_turn(session, id);
    if is_retry && session.agent(id).schedule.is_in(List::LongQueue) {
        return;
    }
    // Nothing improves on an `anytime` plan later where time does not count.
    let wants_last = session.agent(id).settings().algorithm == Algorithm::Anytime;
    while let Some(turns) = advance(session, id, pace) {
        let has_result = session.agent(id).search().is_some_and(|it| it.has_result());
        if pace != Pace::Wait {
            let place = match turns {
                ..SHORT_TURNS if is_retry => Place::Retry,
                ..SHORT_TURNS => Place::Front,
                SHORT_TURNS => Place::Long,
                _ => Place::LongAgain,
            };
            return session.enqueue(id, place);
        } else if has_result && !wants_last {
            return;
        }
    }
}

/// Gives the agent's search a turn or a worker. Returns how many turns it has had, if it stays on
/// the main thread and wants more.
pub(super) fn advance(session: &mut Session<'_>, id: AgentId, pace: Pace) -> Option<u32> {
    let request = session.agent_mut(id).search_mut().as_mut()?;
    let (mut job, behaviors, goal) =
        (request.take_job()?, request.behaviors().0.clone(), request.goal());
    let may_leave = pace != Pace::Wait && !request.compiled().uses_script;
    // A worker would only bring a search that casts rays back, a frame later.
    let leaves_first = may_leave && !request.compiled().task.uses_sight();
    if leaves_first && job.turns() == 0 && matches!(pace, Pace::Until(_)) && !request.is_urgent() {
        job = delegate(session, id, job)?;
    }
    let (result, has_asked) = turn(session, (id, &behaviors, goal), &mut job, pace);
    let request = session.agent_mut(id).search_mut().as_mut().filter(|it| it.owns(&job))?;
    let is_over = result.as_ref().is_some_and(SearchResult::is_final);
    result.into_iter().for_each(|result| request.set_result(result));
    if is_over {
        return None;
    }
    if may_leave && !has_asked {
        job = delegate(session, id, job)?;
    }
    let (turns, agent) = (job.turns(), session.agent_mut(id));
    let request = agent.search_mut().as_mut()?;
    let was_slow = request.is_slow();
    request.put_back(job);
    if request.is_slow() && !was_slow {
        agent.schedule.mark(Trigger::Timer);
    }
    Some(turns)
}

/// Returns the job if no worker takes it.
fn delegate(state: &mut State, id: AgentId, job: Box<Job>) -> Option<Box<Job>> {
    let request = state.agents[id].search_mut().as_mut()?;
    state.searches.delegate(request, job, state.settings.worker_threads)
}

/// Gives a job a turn on the main thread, and says whether it asked the game anything.
pub(super) fn turn(
    session: &mut Session<'_>,
    caller: (AgentId, &BehaviorSet, NodeId),
    job: &mut Job,
    pace: Pace,
) -> (Option<SearchResult>, bool) {
    let (mut spare, costs) = (session.searches.spare().take(), session.paths.costs().clone());
    let result = session.evaluate(caller, |script| {
        let walker = job.problem().walker.clone();
        let mut host = SearchHost::on_main_thread(*script, &walker, &costs, pace);
        (job.turn_here(&mut spare, &mut host, pace), host.has_asked())
    });
    *session.searches.spare() = spare;
    result
}
