//! A plan in words and on the map.

use std::rc::Rc;

use goap_planner::embed::{Change, Context, Owner, Position, Simulation, Snapshot, Status, Value};

use super::facts::shorten;
use super::goals::goal_names;
use super::{Fact, Mark, Outline, SearchStatus, Sketch, StepOutline};
use crate::behavior::BehaviorSet;
use crate::host::Whereabouts;
use crate::ids::AgentId;
use crate::searching::Asker;
use crate::session::Session;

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

impl Session<'_> {
    /// The steps for the goal at `index`, with facts predicted from the step at `first` on. How the
    /// search ended is left to the caller.
    pub(super) fn outline(
        &mut self,
        id: AgentId,
        (behaviors, index): (&BehaviorSet, usize),
        snapshot: &Snapshot,
        stages: &[Stage],
        first: usize,
    ) -> Outline {
        let goal = &behaviors.goals[index];
        let steps = self.outside(|game| {
            let mut asker = Asker::new(game, id, behaviors, goal.node);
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
                if at >= first {
                    let context = Context::step(slot, target, distance);
                    let changes = state.effects(&action.effects, context, &mut asker);
                    let changes = changes.iter().flatten();
                    step.predicts = changes.map(|change| prediction(snapshot, change)).collect();
                    _ = state.apply(slot, action, target, distance, &mut asker);
                }
                step
            });
            steps.collect()
        });
        let conditions = goal.rules.iter().flat_map(|rules| &rules.goal.conditions);
        Outline {
            goal: goal_names(behaviors).swap_remove(index),
            conditions: conditions.map(|condition| condition.text.to_string()).collect(),
            status: SearchStatus::Found,
            cost: 0.0,
            expansions: 0,
            reason: String::new(),
            steps,
            next: None,
        }
    }

    /// The plan that the agent follows. One adopted before it was watched is foreseen from now.
    pub(super) fn course_outline(&mut self, id: AgentId) -> Option<Outline> {
        let (game, agent) = (self.game, &self.agents[id]);
        let (plan, next) = agent.course().map(|course| (course.plan.clone(), course.next))?;
        if let Some((known, outline)) = &self.watches.agents.get(&id)?.plan
            && Rc::ptr_eq(known, &plan)
        {
            return Some(Outline { next: Some(next), ..outline.clone() });
        }
        let behaviors = agent.behaviors.clone()?;
        let index = behaviors.goal_index(plan.goal)?;
        let offers = &self.world(agent.world).offers;
        let stages = plan.steps.iter().map(|step| Stage {
            action: behaviors.find(step.action, &step.target, offers).map(|found| found.0),
            target: step.target.clone(),
            cost: step.cost,
            distance: step.distance,
        });
        let stages: Vec<_> = stages.collect();
        let here = agent.run.as_ref().map_or(self.planning_position(id, game).0, |run| run.from);
        let snapshot = self.view_for(id, plan.goal, here);
        let outline = Outline {
            status: plan.status.into(),
            cost: plan.cost,
            expansions: plan.expansions,
            reason: plan.reason.clone(),
            next: Some(next),
            ..self.outline(id, (&behaviors, index), &snapshot, &stages, next)
        };
        self.watches.agents.get_mut(&id)?.plan = Some((plan, outline.clone()));
        Some(outline)
    }

    /// Reads positions from the scene, and leaves those that the rules have read as they are.
    pub(super) fn sketch(&self, id: AgentId) -> Sketch {
        let (game, agent) = (self.game, &self.agents[id]);
        let point = |it: Position| [it.x, it.y, it.z];
        let place = |target: &Value| match target {
            Value::Position(position) => Some(point(*position)),
            Value::Object(object) => match game.locate(*object, self.node_of(*object)?) {
                Whereabouts::At(position) => Some(point(position)),
                _ => None,
            },
            _ => None,
        };
        let mut sketch = Sketch::default();
        if let Some(run) = agent.run.as_ref().filter(|run| run.is_walking()) {
            sketch.path.extend(game.position(id).map(point));
            sketch.path.extend(run.corners().iter().copied().map(point));
            sketch.path.extend(place(&run.step.target).filter(|_| run.corners().is_empty()));
        }
        if let Some(course) = agent.course() {
            let steps = course.plan.steps.iter().enumerate().skip(course.next);
            sketch.targets.extend(steps.filter_map(|(at, step)| {
                let label = format!("{}. {}", at + 1, self.describe(id, step));
                Some(Mark { label, at: place(&step.target)? })
            }));
        }
        sketch.claims.extend(agent.claims.iter().filter_map(|&object| {
            let object = Value::Object(object);
            Some(Mark { label: self.show(id, &object), at: place(&object)? })
        }));
        sketch
    }
}
