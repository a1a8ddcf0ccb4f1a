//! Replays the rest of a plan against the present facts.

use goap_planner::embed::{
    Action, Context, ObjectId, Refusal, Simulation, Snapshot, Status, Targeting, Text, Unavailable,
    Value,
};
use smallvec::SmallVec;

use super::ActivePlan;
use super::scores::first_unmet;
use super::takes::Takes;
use crate::behavior::{BehaviorSet, Reads};
use crate::host::Scene;
use crate::ids::WorldId;
use crate::reason::Reason;
use crate::script::ScriptHost;
use crate::world::{Knowledge, WorldStore};

/// Why the rest of a plan does not work.
#[derive(Debug)]
pub(crate) struct Fault {
    /// Whether it is the first of the remaining steps that cannot be taken.
    pub is_at_hand: bool,
    /// Whether all that is wrong is that another agent has claimed a target.
    pub is_lost_race: bool,
    pub why: Reason,
}

impl Fault {
    pub fn new(is_at_hand: bool, why: Reason) -> Self {
        Self { is_at_hand, is_lost_race: false, why }
    }
}

/// What a plan that works relies on, and what its rest costs.
#[derive(Debug, Default)]
pub(crate) struct Reliance {
    pub(super) objects: SmallVec<[ObjectId; 4]>,
    pub(super) any_object: bool,
    /// Set if it is known to read no fact of the world.
    pub(super) ignores_world: bool,
    /// The steps, by index, whose `target_fact` now holds another position.
    pub(super) moved: Vec<(usize, Value)>,
    pub(super) takes: Takes,
    cost: f64,
}

impl Reliance {
    pub fn add(&mut self, object: Option<ObjectId>) {
        self.objects.extend(object.filter(|id| !self.objects.contains(id)));
    }

    /// Of the steps that do not perform yet.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    fn note(
        &mut self,
        reads: &Reads,
        state: &Simulation<'_>,
        context: Context<'_>,
        host: &mut ScriptHost<'_>,
    ) {
        self.any_object |= reads.any_object;
        for holder in &reads.holders {
            self.add(state.evaluate(holder, context, host).ok().and_then(|it| it.as_object()));
        }
    }
}

/// How far the first of the remaining steps has come.
#[derive(Clone, Debug, Default)]
pub(crate) struct FirstStep {
    pub is_performing: bool,
    /// The requirements that it has itself made false.
    pub waived: SmallVec<[usize; 2]>,
    /// What remains of its `distance`, while it walks.
    pub remaining: Option<f64>,
    /// Whether it would take the place of a member of a full crew.
    pub is_relief: bool,
}

/// The planner's index for each remaining step's action, with its target located. `None` if the
/// agent no longer has the action of a step that performs, whose end alone can tell more.
pub(crate) fn find_actions(
    (store, world, knowledge): (&mut WorldStore, WorldId, &Knowledge),
    scene: &dyn Scene,
    behaviors: &BehaviorSet,
    plan: &ActivePlan,
    first: &FirstStep,
) -> Result<Option<SmallVec<[usize; 8]>>, Fault> {
    let (mut actions, allowed) =
        (SmallVec::new(), behaviors.allowed_actions(plan.plan().goal, scene));
    for (at, step) in plan.rest().iter().enumerate() {
        let is_performing = at == 0 && first.is_performing;
        store.locate_target(&step.target, scene);
        let found = behaviors.find(step.action, &step.target, store.offers(world));
        let Some((index, _)) = found.filter(|_| {
            allowed.is_empty()
                || plan.plan().lends_a_hand()
                || scene.is_within(step.action, &allowed)
        }) else {
            return if is_performing {
                Ok(None)
            } else {
                Err(Fault::new(at == 0, Reason::PlanActionUnusable))
            };
        };
        let action = &behaviors.actions[index].action;
        if let (&Targeting::Group(group), Value::Object(target)) = (&action.targeting, &step.target)
            && !is_performing
        {
            store.refresh_group_for(group, *target, scene);
            if !store.is_member(world, group, *target) && !knowledge.believes_in(group, *target) {
                return Err(Fault::new(
                    at == 0,
                    Reason::LeftGroup { action: action.name.clone(), group },
                ));
            }
        }
        actions.push(index);
    }
    Ok(Some(actions))
}

/// Where a step's target is now, if it is a position that its fact has since replaced with another.
fn moved_target(
    action: &Action,
    state: &Simulation<'_>,
    context: Context<'_>,
    host: &mut ScriptHost<'_>,
) -> Option<Value> {
    let (Targeting::Fact(fact), Value::Position(_)) = (&action.targeting, context.target) else {
        return None;
    };
    let held = state.evaluate(&fact.root, context, host).ok()?;
    (matches!(held, Value::Position(_)) && held != *context.target).then_some(held)
}

fn without(action: &Action, lines: &[usize]) -> Action {
    let kept = action.requires.iter().enumerate().filter(|it| !lines.contains(&it.0));
    Action { requires: kept.map(|it| it.1.clone()).collect(), ..action.clone() }
}

pub(crate) struct PlanValidator<'a> {
    pub snapshot: &'a Snapshot,
    pub plan: &'a ActivePlan,
    pub first: &'a FirstStep,
    /// What [`find_actions`] has found.
    pub actions: &'a [usize],
}

impl PlanValidator<'_> {
    pub fn run(&self, host: &mut ScriptHost<'_>) -> Result<Reliance, Fault> {
        let (behaviors, next) = (host.behaviors, self.plan.next_index());
        let mut state = Simulation::new(self.snapshot);
        let mut reliance = Reliance::default();
        let reserves = self.actions.iter().any(|&it| behaviors.actions[it].rules.reserves_amounts);
        for (at, (&index, step)) in self.actions.iter().zip(self.plan.rest()).enumerate() {
            let (slot, distance) = (&behaviors.actions[index], self.plan.distances()[next + at]);
            let is_performing = at == 0 && self.first.is_performing;
            let is_eased = at == 0 && !is_performing && !self.first.waived.is_empty();
            let eased = is_eased.then(|| without(&slot.action, &self.first.waived));
            let action = eased.as_ref().unwrap_or(&slot.action);
            let context = Context::step(index, &step.target, distance);
            let moved =
                if is_performing { None } else { moved_target(action, &state, context, host) };
            reliance.moved.extend(moved.clone().map(|target| (next + at, target)));
            let target = moved.as_ref().unwrap_or(&step.target);
            reliance.add(target.as_object());
            reliance.any_object |= !action.passages.is_empty();
            reliance.note(&slot.rules.reads, &state, Context::step(index, target, distance), host);
            let fault = |refusal| self.fault(at == 0, (index, action), target, refusal);
            if !is_performing {
                // Coming nearer breaks no condition that held when it set out.
                let left = self.first.remaining.filter(|_| at == 0).unwrap_or(distance);
                let mut permits = |distance| state.permits(index, action, target, distance, host);
                let cost = permits(left)
                    .or_else(|why| if left < distance { permits(distance) } else { Err(why) });
                reliance.cost += cost.map_err(fault)?;
            }
            let before = reserves.then(|| state.clone());
            match state.apply(index, action, target, distance, host) {
                // Only the step's end can tell what it will come to.
                Err(_) if is_performing => return Ok(reliance),
                applied => applied.map_err(fault)?,
            }
            if let Some(before) = before {
                reliance.takes.note([&before, &state], step.id, slot.rules.reserves_amounts);
            }
        }
        let plan = self.plan.plan();
        if let Some(rules) =
            behaviors.goal_index(plan.goal).and_then(|it| behaviors.goals[it].rules.as_ref().ok())
        {
            reliance.note(&rules.reads, &state, Context::GOAL, host);
            let mut slots = self.actions.iter().map(|&it| &behaviors.actions[it]);
            reliance.ignores_world = !rules.reads.uses_world()
                && slots.all(|it| !it.rules.reads.uses_world() && it.action.passages.is_empty());
            if plan.status == Status::Found
                && let Some(line) = first_unmet(&state, &rules.goal.conditions, host)
            {
                let condition = rules.goal.conditions[line].text.clone();
                return Err(Fault::new(false, Reason::GoalMissed { condition }));
            }
        }
        Ok(reliance)
    }

    fn fault(
        &self,
        is_at_hand: bool,
        (index, of): (usize, &Action),
        value: &Value,
        refusal: Refusal,
    ) -> Fault {
        let (action, target) = (of.name.clone(), Text::from(self.snapshot.describe(value)));
        let why = match refusal {
            Refusal::Target => match self.snapshot.availability(index, of, value) {
                Err(Unavailable::Claimed(holders)) => {
                    Reason::Claimed { target, holders: holders.clone() }
                }
                Err(Unavailable::Unnoticed) => Reason::Forgotten { target },
                _ => Reason::LostTarget { action },
            },
            Refusal::Requirement(line) => {
                Reason::Unmet { action, condition: of.requires[line].text.clone() }
            }
            Refusal::Lambda(_) => Reason::LambdaRefuses { action },
            Refusal::Cost => Reason::BadCost { action },
            Refusal::Effect(cause) => Reason::BadEffect { action: Some(action), cause },
            Refusal::NoPath | Refusal::Later => Reason::NoPath { action, target: Some(target) },
        };
        Fault { is_at_hand, is_lost_race: matches!(why, Reason::Claimed { .. }), why }
    }
}
