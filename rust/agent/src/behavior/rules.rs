//! What a goal, an action or a sensor means, once its fields are parsed.

use std::cell::RefCell;
use std::sync::Arc;

use goap_planner::embed::{Action, Effect, Expr, Goal, Local, Name, Targeting, Task};

use super::{ActionText, Field, GoalText, Reads};
use crate::topics::Topic;

/// The parsed text, or one sentence on what is wrong with it.
pub(crate) type Parsed<T> = Result<T, String>;

#[derive(Debug)]
pub(crate) struct GoalRules {
    pub goal: Goal,
    pub valid_when: Vec<Expr>,
    pub utility: Option<Expr>,
    /// Of the conditions alone.
    pub reads: Reads,
    /// Of all its expressions.
    pub scoring: Reads,
    pub fields: Vec<Field>,
    /// What it was last compiled to, which serves for as long as the same actions matter to it.
    pub last_task: RefCell<Option<Arc<Task>>>,
}

#[derive(Debug)]
pub(crate) struct ActionRules {
    pub action: Arc<Action>,
    pub is_passage: bool,
    /// What replaces the fixed numbers as a step runs. The planner's action has the reach.
    pub duration_from: Option<Expr>,
    pub cooldown_from: Option<Expr>,
    pub speed_from: Option<Expr>,
    pub reserves_amounts: bool,
    pub crew_size: usize,
    pub reads: Reads,
    pub fields: Vec<Field>,
}

#[derive(Debug)]
pub(crate) struct SensorRules {
    pub effects: Vec<Effect>,
    pub reads: Reads,
    pub fields: Vec<Field>,
}

/// Fails with the first fault among the fields.
fn check(fields: &[Field]) -> Parsed<()> {
    fields.iter().find_map(|it| Some(it.describe(it.error()?))).map_or(Ok(()), Err)
}

fn expressions(fields: &[Field], property: &str) -> Vec<Expr> {
    fields.iter().filter(|it| it.property == property).filter_map(Field::expr).cloned().collect()
}

fn effects(fields: &[Field]) -> Vec<Effect> {
    fields.iter().filter_map(Field::effect).cloned().collect()
}

impl GoalRules {
    pub fn new(text: &GoalText, fields: Vec<Field>) -> Parsed<Self> {
        check(&fields)?;
        let conditions = expressions(&fields, "conditions");
        let valid_when = expressions(&fields, "valid_when");
        let utility = expressions(&fields, "utility").pop();
        let mut reads = Reads::default();
        conditions.iter().for_each(|condition| reads.add(&condition.root));
        let mut scoring = reads.clone();
        valid_when.iter().chain(&utility).for_each(|expr| scoring.add(&expr.root));
        let GoalText { max_steps, allow_partial, .. } = *text;
        let goal = Goal { name: text.name.as_str().into(), conditions, max_steps, allow_partial };
        Ok(Self {
            goal,
            valid_when,
            utility,
            reads,
            scoring,
            fields,
            last_task: RefCell::default(),
        })
    }
}

impl ActionRules {
    /// An offered action is left with no targeting, which its object supplies.
    pub fn new(text: &ActionText, fields: Vec<Field>) -> Parsed<Self> {
        check(&fields)?;
        text.target_fault().map_or(Ok(()), |it| Err(it.1))?;
        let targeting = match (text.group(), expressions(&fields, "target_fact").pop()) {
            (Some(group), _) => Targeting::Group(Name::new(group)),
            (None, Some(fact)) => Targeting::Fact(fact),
            (None, None) => expressions(&fields, "target_points")
                .pop()
                .map_or(Targeting::None, Targeting::Points),
        };
        let has_target = text.has_target();
        let single = |property| expressions(&fields, property).pop();
        let (duration_from, cooldown_from) = (single("duration_from"), single("cooldown_from"));
        let speed_from = single("speed_from").filter(|_| has_target);
        let cost = match (single("cost"), &speed_from) {
            (None, Some(speed)) => Some(
                Local::walking_cost(speed)
                    .map_err(|error| format!("speed_from: {}", error.message))?,
            ),
            (cost, _) => cost,
        };
        let locals = fields.iter().filter(|it| it.property == "local_values");
        let action = Action {
            name: text.name.as_str().into(),
            requires: expressions(
                &fields,
                if text.is_passage { "passable_when" } else { "requires" },
            )
            .into_iter()
            .map(Expr::into_requirement)
            .collect(),
            passages: Vec::new(),
            requires_throughout: Vec::new(),
            effects: effects(&fields),
            cost,
            reach_from: single("reach_from").filter(|_| has_target),
            local_values: locals.map(|it| it.text.trim().into()).collect(),
            speed_from: speed_from.as_ref().map(|it| it.text.clone()),
            targeting,
            is_offered: text.offered,
            max_targets: text.max_targets,
            claims_target: text.claims_target && has_target,
            walks: text.walks && has_target,
            reach: text.reach.map(f64::from_bits),
            lambdas: text.lambdas,
        };
        let action = action.throughout(expressions(&fields, "requires_throughout"));
        let mut reads = Reads::default();
        action.requires.iter().chain(&action.cost).for_each(|expr| reads.add(&expr.root));
        action.effects.iter().for_each(|effect| reads.add_effect(effect));
        let numbers = [&action.reach_from, &speed_from, &duration_from, &cooldown_from];
        numbers.into_iter().flatten().for_each(|expr| reads.add(&expr.root));
        if let Some(targets) = action.targeting.expression() {
            // Points are chosen once, so that what they came from may move is no reason to poll.
            let is_polled = reads.uses_surroundings;
            reads.add(&targets.root);
            reads.uses_surroundings &= is_polled || matches!(action.targeting, Targeting::Fact(_));
        }
        if action.walks {
            reads.topics.add(Topic::Map);
        }
        if text.crew_size > 1 {
            reads.topics.add(Topic::Crews);
        }
        if action.lambdas > 0 {
            reads.uses_script = true;
            reads.topics.any_own = true;
        }
        Ok(Self {
            action: Arc::new(action),
            is_passage: text.is_passage,
            duration_from,
            cooldown_from,
            speed_from,
            reserves_amounts: text.reserves_amounts,
            crew_size: text.crew_size.max(1) as usize,
            reads,
            fields,
        })
    }
}

impl SensorRules {
    pub fn new(fields: Vec<Field>) -> Parsed<Self> {
        check(&fields)?;
        let effects = effects(&fields);
        let mut reads = Reads::default();
        effects.iter().for_each(|effect| reads.add_effect(effect));
        Ok(Self { effects, reads, fields })
    }
}
