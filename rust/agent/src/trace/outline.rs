//! A plan in words and on the map.

use goap_planner::embed::{Change, Context, Owner, Position, Simulation, Snapshot, Status, Value};

use super::facts::{shorten, show};
use super::goals::goal_names;
use super::{Fact, Mark, Outline, SearchStatus, Sketch, StepOutline};
use crate::behavior::{BehaviorSet, Order};
use crate::explain::describe_step;
use crate::host::Whereabouts;
use crate::ids::AgentId;
use crate::runtime::{Session, planning_position, view_for};

/// The age from which a belief is labelled, in seconds. Labels on all would hide the game.
const STALE: f64 = 2.0;

/// A step in the planner's terms.
pub(super) struct Stage {
    /// `None` if the agent no longer has the action.
    pub action: Option<usize>,
    pub target: Value,
    pub cost: f64,
    pub distance: f64,
}

impl From<Status> for SearchStatus {
    fn from(status: Status) -> Self {
        match status {
            Status::Found => Self::Found,
            Status::Partial => Self::Partial,
            Status::NoPlan => Self::NoPlan,
            Status::Limit => Self::Limit,
        }
    }
}

fn prediction(snapshot: &Snapshot, change: &Change) -> Fact {
    let name = match change.owner {
        Owner::World => format!("world.{}", change.name),
        Owner::Object(id) if id == snapshot.actor => change.name.to_string(),
        Owner::Object(id) => format!("{}.{}", snapshot.describe(&Value::Object(id)), change.name),
    };
    Fact { name, value: shorten(snapshot.describe(&change.value)) }
}

/// The steps for the goal at `index`, with facts predicted from the step at `first` on. How the
/// search ended is left to the caller.
pub(super) fn outline(
    session: &mut Session<'_>,
    id: AgentId,
    (behaviors, index): (&BehaviorSet, usize),
    snapshot: &Snapshot,
    stages: &[Stage],
    first: usize,
) -> Outline {
    let goal = &behaviors.goals[index];
    let steps = session.evaluate((id, behaviors, goal.node), |host| {
        let mut state = Simulation::new(snapshot);
        let steps = stages.iter().enumerate().map(|(at, stage)| {
            let Stage { ref target, cost, distance, .. } = *stage;
            let mut step = StepOutline { cost, distance, ..StepOutline::default() };
            if *target != Value::Null {
                step.target = snapshot.describe(target);
            }
            let Some(slot) = stage.action else {
                return StepOutline { action: "An action that is gone".into(), ..step };
            };
            let action = &behaviors.actions[slot].action;
            step.action = action.name.to_string();
            step.requires = action.requires.iter().map(|it| it.text.to_string()).collect();
            step.requires.extend((1..=action.lambdas).map(|n| format!("lambda {n}")));
            let crew_size = behaviors.actions[slot].rules.crew_size;
            step.requires.extend((crew_size > 1).then(|| format!("a crew of {crew_size}")));
            if at >= first {
                let context = Context::step(slot, target, distance);
                let changes = state.effects(&action.effects, context, host);
                let changes = changes.iter().flatten().filter(|it| !Order::is_its_fact(it.name));
                step.predicts = changes.map(|change| prediction(snapshot, change)).collect();
                _ = state.apply(slot, action, target, distance, host);
            }
            step
        });
        steps.collect()
    });
    let rules = goal.rules.iter().filter(|_| behaviors.order_goal() != Some(index));
    let conditions = rules.flat_map(|rules| &rules.goal.conditions);
    Outline {
        goal: goal_names(behaviors).swap_remove(index),
        conditions: conditions.map(|condition| condition.text.to_string()).collect(),
        status: SearchStatus::Found,
        cost: 0.0,
        expansions: 0,
        reason: String::new(),
        steps,
        next: None,
        cheapest: false,
        earlier_costs: Vec::new(),
    }
}

/// The plan that the agent follows, as it is foreseen from now.
pub(super) fn outline_of_plan(session: &mut Session<'_>, id: AgentId) -> Option<Outline> {
    let agent = session.agent(id);
    let (plan, next) = agent.plan().map(|it| (it.plan().clone(), it.next_index()))?;
    let behaviors = agent.behaviors()?.clone();
    let index = behaviors.goal_index(plan.goal)?;
    let stages = plan.steps.iter().map(|step| Stage {
        action: session.action_of(id, step).map(|found| found.0),
        target: step.target.clone(),
        cost: step.cost,
        distance: step.distance,
    });
    let stages: Vec<_> = stages.collect();
    let here = agent.runner.step().map_or(planning_position(session, id).0, |it| it.from());
    let snapshot = view_for(session, id, plan.goal, here);
    Some(Outline {
        status: plan.status.into(),
        cost: plan.cost,
        cheapest: plan.is_cheapest,
        earlier_costs: plan.earlier_costs.clone(),
        expansions: plan.expansions,
        reason: plan.reason.clone(),
        next: Some(next),
        ..outline(session, id, (&behaviors, index), &snapshot, &stages, next)
    })
}

/// Reads positions from the scene, and leaves those that the rules have read as they are.
pub(super) fn sketch(session: &Session<'_>, id: AgentId) -> Sketch {
    let (scene, agent) = (session.scene(), session.agent(id));
    let point = |it: Position| [it.x, it.y, it.z];
    let here = scene.position(id);
    // What is in another space would be drawn somewhere in this one.
    let shown = |at: Position| here.is_none_or(|it| it.shares_space(at)).then(|| point(at));
    let place = |target: &Value| match target {
        Value::Position(position) => Some(point(*position)),
        Value::Object(object) if session.belief(id, *object).is_some() => {
            session.belief(id, *object)?.position.map(point)
        }
        Value::Object(object) => match scene.locate(*object, session.world().node_of(*object)?) {
            Whereabouts::At(position) => shown(position),
            _ => None,
        },
        _ => None,
    };
    let mut sketch = Sketch::default();
    if let Some((step, walk)) = agent.runner.step().and_then(|it| Some((it.step(), it.walk()?))) {
        let door = walk.portal().map(|it| point(it.entry));
        sketch.targets.extend(door.map(|at| Mark { label: describe_step(session, id, step), at }));
        sketch.path.extend(here.map(point));
        sketch.path.extend(walk.corners().iter().copied().map(point));
        sketch
            .path
            .extend(door.or_else(|| place(&step.target)).filter(|_| walk.corners().is_empty()));
    }
    if let Some(plan) = agent.plan() {
        sketch.targets.extend((plan.next_index()..).zip(plan.rest()).filter_map(|(at, step)| {
            let label = format!("{}. {}", at + 1, describe_step(session, id, step));
            Some(Mark { label, at: place(&step.target)? })
        }));
    }
    sketch.claims.extend(session.claims(id).iter().filter_map(|&object| {
        let object = Value::Object(object);
        Some(Mark { label: show(session, id, &object), at: place(&object)? })
    }));
    let beliefs = agent.knowledge.beliefs().into_iter().flat_map(|it| it.objects());
    sketch.beliefs.extend(beliefs.filter_map(|(id, object)| {
        let age = agent.now() - agent.knowledge.noticed_at(id)?;
        Some(Mark {
            label: if age < STALE {
                String::new()
            } else {
                format!("{}, {age:.0} s ago", object.name)
            },
            at: point(object.position?),
        })
    }));
    sketch
}
