//! Takes what one agent knows now.

use goap_planner::embed::{Bar, Chance, ObjectId, Owner, Position, Snapshot, Text, Travel, Value};
use smallvec::SmallVec;

use super::{Session, State};
use crate::behavior::{BehaviorSet, CompiledGoal, Order, Reads, Slot, Source};
use crate::host::Whereabouts;
use crate::ids::{AgentId, Holder, NodeId};
use crate::settings::default_reach;
use crate::topics::{Topic, Topics};

/// The objects in the facts of a larger group's members are located only for a search.
const MOST_FOLLOWED: usize = 256;
use crate::world::Job;

const NOT_ALLOWED: &str = "is not among the goal's allowed_actions";

/// The agent's view from `here`, with no bars and no fixed `initial`. Nothing is read afresh.
pub(crate) fn view(state: &State, id: AgentId, here: Position) -> Snapshot {
    let (agent, mut snapshot) = (state.agent(id), true_view(state, id, here));
    agent.knowledge.inform(&mut snapshot, agent.settings().knows_all_objects);
    snapshot
}

/// The same before what it knows and believes is laid over it.
#[inline]
fn true_view(state: &State, id: AgentId, here: Position) -> Snapshot {
    let (agent, settings) = (state.agent(id), state.agent(id).settings());
    let (objects, groups, world) = state.world.view(agent.world(), agent.actor());
    Snapshot {
        objects,
        groups,
        world,
        actor: agent.actor(),
        here,
        speed: settings.speed,
        stands_at: None,
        default_reach: own_reach(state, id),
        travel: Travel::Paths { least_per_unit: 0.0 },
        known: None,
        noticed_at: None,
        now: agent.now(),
        chance: chance(state, id, None),
        footholds: None,
        claims: SmallVec::from_slice(state.claims.held(id)),
        bars: Vec::new(),
        initial: SmallVec::new(),
        lacks_tables: !state.world.has_tables(),
    }
}

#[inline]
fn chance(state: &State, id: AgentId, goal: Option<NodeId>) -> Chance {
    let agent = state.agent(id);
    agent.luck.chance(state.world.seed_of(agent.actor()), goal)
}

/// What will be left for the agent, if it is in these crews: a place with each, and no amount that
/// others have reserved.
pub(crate) fn planning_view<'a>(
    state: &State,
    id: AgentId,
    here: Position,
    jobs: impl IntoIterator<Item = &'a Job> + Clone,
) -> Snapshot {
    let (agent, mut snapshot) = (state.agent(id), true_view(state, id, here));
    for job in jobs.clone() {
        let is_held =
            |object: &ObjectId| state.claims.holders(*object).iter().any(|&it| job.has(it));
        snapshot.claims.extend(job.work.target.as_object().filter(is_held));
    }
    let own = state.world.has_reservations().then(|| state.entitlement(id, jobs));
    own.iter().for_each(|own| state.world.withhold_reserved(&mut snapshot, agent.world(), own));
    agent.knowledge.inform(&mut snapshot, agent.settings().knows_all_objects);
    if let Some(own) = own.filter(|_| !agent.settings().knows_all_objects) {
        state.world.withhold_from_beliefs(&mut snapshot, &own, |it| state.belief(id, it).is_some());
    }
    snapshot
}

/// What the agent plans with for `goal`, in the crew that it is in.
pub(crate) fn view_for(state: &State, id: AgentId, goal: NodeId, here: Position) -> Snapshot {
    with_goal(state, id, goal, planning_view(state, id, here, state.job_of(id)))
}

/// Adds to a view what holds for one goal: its values of `initial`, its random numbers, or its order.
pub(super) fn with_goal(
    state: &State,
    id: AgentId,
    goal: NodeId,
    mut snapshot: Snapshot,
) -> Snapshot {
    if !state.agent(id).luck.misses.is_empty() {
        snapshot.chance = chance(state, id, Some(goal));
    }
    if let Some(initial) = state.agent(id).selector().initial(goal) {
        snapshot.initial.clone_from(initial);
    }
    if let Some(order) = state.agent(id).order().filter(|it| it.action == goal) {
        snapshot.claims.extend(order.target.as_object().filter(|_| order.is_new));
        if let Some(facts) = snapshot.facts_mut(Owner::Object(snapshot.actor)) {
            facts.set(Order::target_fact(), order.target.clone());
        }
    }
    snapshot
}

/// The agent's default reach, which counts from the edge of its actor's body.
pub(super) fn own_reach(state: &State, id: AgentId) -> f64 {
    let (agent, world) = (state.agent(id), &state.world);
    let bulk = world.object(agent.actor()).and_then(|it| it.bulk.as_deref());
    default_reach(agent.settings().is_3d) + bulk.map_or(0.0, |it| it.radius())
}

/// Where the agent plans from. If that is where its last walk was planned to end, it also returns
/// where it stands.
pub(crate) fn planning_position(
    session: &Session<'_>,
    id: AgentId,
) -> (Position, Option<Position>) {
    let agent = session.agent(id);
    let nowhere = Position { is_3d: agent.settings().is_3d, ..Position::default() };
    let here = session.scene().position(id).unwrap_or(nowhere);
    let end = agent.arrival.and_then(|it| it.target_near(here));
    end.map_or((here, None), |end| (Position { space: here.space, ..end }, Some(here)))
}

/// Locates the objects that facts lead to: those of the agent, the world, some targets, and the
/// members of the groups among the topics, if facts of objects are read.
pub(super) fn locate_held(
    session: &mut Session<'_>,
    id: AgentId,
    topics: &Topics,
    targets: impl IntoIterator<Item = ObjectId>,
) {
    let (scene, mut roots) = (session.scene(), fact_roots(session, id));
    roots.extend(targets);
    if topics.iter().any(|it| matches!(it, Topic::ObjectFact(_))) {
        let groups = topics.groups().map(|it| session.world.members(session.world_of(id), it));
        roots.extend(groups.filter(|it| it.len() <= MOST_FOLLOWED).flatten());
    }
    session.world.locate_reachable(roots, scene);
}

fn fact_roots(state: &State, id: AgentId) -> Vec<ObjectId> {
    let facts =
        state.world.facts(Holder::World(state.world_of(id))).into_iter().flat_map(|it| it.iter());
    let held = facts.map(|fact| &fact.1).chain(state.agent(id).order().map(|it| &it.target));
    held.filter_map(Value::as_object).chain([state.agent(id).actor()]).collect()
}

/// Where the agent takes a target to be.
#[inline]
pub(super) fn locate(session: &mut Session<'_>, id: AgentId, target: &Value) -> Whereabouts {
    let scene = session.scene();
    match target.as_object().and_then(|it| session.belief(id, it)) {
        Some(believed) if believed.absent => Whereabouts::Absent,
        Some(believed) => believed.position.map_or(Whereabouts::Nowhere, Whereabouts::At),
        None => session.world.locate_target(target, scene),
    }
}

/// Reads the groups that some expressions name, and if they need it, where their objects are.
#[inline]
pub(super) fn locate_reads(session: &mut Session<'_>, id: AgentId, reads: &Reads, target: &Value) {
    locate_groups(session, id, &reads.topics);
    if reads.uses_here {
        locate_held(session, id, &reads.topics, target.as_object());
    }
}

/// Reads the groups among the topics.
#[inline]
pub(super) fn locate_groups(session: &mut Session<'_>, id: AgentId, topics: &Topics) {
    let (scene, world) = (session.scene(), session.agent(id).world());
    session.world.locate_groups(world, topics, scene);
}

/// Reads all that a search may look at, and takes its snapshot.
pub(super) fn search_snapshot(
    session: &mut Session<'_>,
    id: AgentId,
    behaviors: &BehaviorSet,
    (goal, compiled): (NodeId, &CompiledGoal),
    here: Position,
) -> Snapshot {
    locate_groups(session, id, &compiled.depends_on);
    let uses_here = |&index: &usize| behaviors.actions[index].rules.reads.uses_here;
    if compiled.has_single_targets
        || behaviors.scoring_uses_here
        || compiled.task.relevant_actions().iter().any(uses_here)
    {
        let (scene, roots) = (session.scene(), single_targets(session, id, behaviors, compiled));
        session.world.locate_reachable(roots, scene);
    }
    let agent = session.agent(id);
    let jobs = jobs_for(session, id, behaviors, compiled);
    let open = jobs.iter().copied().filter(|job| job.is_open_to(id));
    let mut snapshot = with_goal(session, id, goal, planning_view(session, id, here, open));
    snapshot.bars = agent.selector().bars().in_force(
        agent.now(),
        behaviors,
        session.world.offers(agent.world()),
    );
    behaviors.ordered.iter().for_each(|it| it.share_bars(&mut snapshot.bars));
    for job in jobs {
        bar_for_job(session, id, (behaviors, compiled), job, &mut snapshot.bars);
    }
    let allowed = behaviors.allowed_actions(goal, session.scene());
    if !allowed.is_empty() {
        for &action in compiled.task.relevant_actions() {
            bar_unless_allowed(
                session,
                id,
                (action, &behaviors.actions[action]),
                &allowed,
                &mut snapshot.bars,
            );
        }
    }
    snapshot
}

/// The jobs in the agent's world whose action could help a goal.
pub(super) fn jobs_for<'a>(
    state: &'a State,
    id: AgentId,
    behaviors: &BehaviorSet,
    compiled: &CompiledGoal,
) -> Vec<&'a Job> {
    let helps = |job: &&Job| {
        let mut slots = compiled.task.relevant_actions().iter().map(|&it| &behaviors.actions[it]);
        job.work.world == state.agent(id).world()
            && slots.any(|it| it.rules.crew_size > 1 && it.action.name == job.work.action)
    };
    state.crews.jobs().iter().filter(helps).collect()
}

/// No more set out than a job needs, and its crew's place serves no other action.
fn bar_for_job(
    state: &State,
    id: AgentId,
    (behaviors, compiled): (&BehaviorSet, &CompiledGoal),
    job: &Job,
    bars: &mut Vec<Bar>,
) {
    let is_taken = job
        .work
        .target
        .as_object()
        .is_some_and(|it| !state.claims.held(id).contains(&it) && state.claims.is_full(it));
    for &index in compiled.task.relevant_actions() {
        let action = &behaviors.actions[index].action;
        let reason = match action.name == job.work.action {
            true if !job.is_open_to(id) => {
                format!("has its whole crew in {}", state.name_crew(job))
            }
            false if job.is_open_to(id) && is_taken && action.claims_target => {
                format!("must leave the place to {}", state.name_crew(job))
            }
            _ => continue,
        };
        let target = Some(job.work.target.clone()).filter(|it| *it != Value::Null);
        bars.push(Bar { action: index, target, reason: reason.into() });
    }
}

/// The objects from which chains of facts may lead to a target, and the smart objects that stand apart.
fn single_targets(
    state: &State,
    id: AgentId,
    behaviors: &BehaviorSet,
    compiled: &CompiledGoal,
) -> Vec<ObjectId> {
    let (mut roots, world) = (fact_roots(state, id), state.world_of(id));
    roots.extend(behaviors.actions.iter().filter_map(Slot::sole_target));
    if compiled.follows_objects {
        roots.extend(compiled.depends_on.groups().flat_map(|it| state.world.members(world, it)));
    }
    roots
}

/// An action that many smart objects share is allowed on those whose own node is.
fn bar_unless_allowed(
    session: &Session<'_>,
    id: AgentId,
    (action, slot): (usize, &Slot),
    allowed: &[NodeId],
    bars: &mut Vec<Bar>,
) {
    let (world, reason) = (session.agent(id).world(), Text::from(NOT_ALLOWED));
    let targets = match slot.source {
        Source::Node(_) => vec![Value::Null],
        Source::Group(group) => {
            session.world.members(world, group).iter().map(|&it| Value::Object(it)).collect()
        }
    };
    let is_barred = |target: &&Value| {
        slot.def(target, session.world.offers(world))
            .is_some_and(|it| !session.scene().is_within(it.node, allowed))
    };
    let barred: Vec<_> = targets.iter().filter(is_barred).collect();
    if barred.len() == targets.len() && !barred.is_empty() {
        bars.push(Bar { action, target: None, reason });
    } else {
        bars.extend(barred.into_iter().map(|it| Bar {
            action,
            target: Some(it.clone()),
            reason: reason.clone(),
        }));
    }
}
