//! Parses the text of a goal, an action or a sensor.

use std::sync::Arc;

use goap_planner::embed::{
    Action, Effect, Expr, Goal, Name, Node, Scope, Shadowed, SyntaxError, Targeting, Text,
    check_writes,
};

use super::{ActionText, GoalText, Reads, SensorText};
use crate::board::Topic;

/// The parsed text, or one sentence on what is wrong with it.
pub(crate) type Parsed<T> = Result<T, String>;

/// An expression with the property that holds it, for messages.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub label: String,
    pub text: Text,
    pub root: Node,
    /// Whether it is the left side of an effect.
    pub is_written: bool,
}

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
}

#[derive(Debug)]
pub(crate) struct ActionRules {
    pub action: Arc<Action>,
    pub reads: Reads,
    pub fields: Vec<Field>,
}

#[derive(Debug)]
pub(crate) struct SensorRules {
    pub effects: Vec<Effect>,
    pub reads: Reads,
    pub fields: Vec<Field>,
}

/// Parses the properties of one node, and keeps a list of them.
struct Reader<'a> {
    shadowed: Shadowed<'a>,
    fields: Vec<Field>,
}

/// The lines that hold anything, with their labels. The inspector leaves blank ones behind.
fn lines<'a>(property: &'a str, texts: &'a [String]) -> impl Iterator<Item = (String, &'a str)> {
    let filled = texts.iter().enumerate().filter(|(_, text)| !text.trim().is_empty());
    filled.map(move |(index, text)| (format!("{property}[{index}]"), text.as_str()))
}

pub(super) fn complaint(label: &str, text: &str, error: &SyntaxError) -> String {
    const SHOWN: usize = 120;
    let more = if text.chars().nth(SHOWN).is_some() { "..." } else { "" };
    format!("{label}: \"{text:.SHOWN$}{more}\", {error}")
}

impl<'a> Reader<'a> {
    fn new(shadowed: Shadowed<'a>) -> Self {
        Self { shadowed, fields: Vec::new() }
    }

    fn expression(&mut self, label: String, text: &str, scope: Scope) -> Parsed<Expr> {
        let expr = Expr::parse_shadowed(text, scope, self.shadowed)
            .map_err(|error| complaint(&label, text, &error))?;
        let (text, root) = (text.into(), expr.root.clone());
        self.fields.push(Field { label, text, root, is_written: false });
        Ok(expr)
    }

    fn optional(&mut self, label: &str, text: &str, scope: Scope) -> Parsed<Option<Expr>> {
        let is_given = !text.trim().is_empty();
        is_given.then(|| self.expression(label.into(), text, scope)).transpose()
    }

    fn conditions(&mut self, property: &str, texts: &[String], scope: Scope) -> Parsed<Vec<Expr>> {
        lines(property, texts).map(|(label, text)| self.expression(label, text, scope)).collect()
    }

    fn effects(&mut self, texts: &[String], scope: Scope) -> Parsed<Vec<Effect>> {
        let lines: Vec<_> = lines("effects", texts).collect();
        let mut effects = Vec::new();
        for (label, text) in &lines {
            let effect = Effect::parse_shadowed(text, scope, self.shadowed)
                .map_err(|e| complaint(label, text, &e))?;
            for (side, is_written) in [(&effect.fact, true), (&effect.value, false)] {
                let (label, text, root) = (label.clone(), (*text).into(), side.root.clone());
                self.fields.push(Field { label, text, root, is_written });
            }
            effects.push(effect);
        }
        check_writes(&effects).map_err(|(at, e)| complaint(&lines[at].0, lines[at].1, &e))?;
        Ok(effects)
    }
}

impl GoalRules {
    pub fn parse(text: &GoalText, shadowed: Shadowed<'_>) -> Parsed<Self> {
        let mut reader = Reader::new(shadowed);
        let conditions = reader.conditions("conditions", &text.conditions, Scope::Goal)?;
        let valid_when = reader.conditions("valid_when", &text.valid_when, Scope::Goal)?;
        let utility = reader.optional("utility", &text.utility, Scope::Goal)?;
        let mut reads = Reads::default();
        conditions.iter().for_each(|condition| reads.add(&condition.root));
        let mut scoring = reads.clone();
        valid_when.iter().chain(&utility).for_each(|expr| scoring.add(&expr.root));
        let GoalText { max_steps, allow_partial, .. } = *text;
        let goal = Goal { name: text.name.as_str().into(), conditions, max_steps, allow_partial };
        Ok(Self { goal, valid_when, utility, reads, scoring, fields: reader.fields })
    }
}

impl ActionRules {
    /// An offered action is left with no targeting, which its object supplies.
    pub fn parse(text: &ActionText, shadowed: Shadowed<'_>) -> Parsed<Self> {
        let mut reader = Reader::new(shadowed);
        let targeting = targeting(text, &mut reader)?;
        let has_target = text.offered || targeting != Targeting::None;
        let scope = if has_target { Scope::TargetedAction } else { Scope::Action };
        let action = Action {
            name: text.name.as_str().into(),
            requires: reader.conditions("requires", &text.requires, scope)?,
            effects: reader.effects(&text.effects, scope)?,
            cost: reader.optional("cost", &text.cost, scope)?,
            targeting,
            is_offered: text.offered,
            max_targets: text.max_targets,
            claims_target: text.claims_target && has_target,
            walks: text.walks && has_target,
            reach: text.reach.map(f64::from_bits),
            lambdas: text.lambdas,
        };
        let mut reads = Reads::default();
        action.requires.iter().chain(&action.cost).for_each(|expr| reads.add(&expr.root));
        action.effects.iter().for_each(|effect| reads.add_effect(effect));
        if let Targeting::Fact(fact) = &action.targeting {
            reads.add(&fact.root);
        }
        if action.walks {
            reads.topics.add(Topic::Map);
        }
        if action.lambdas > 0 {
            reads.uses_script = true;
            reads.topics.any_own = true;
        }
        Ok(Self { action: Arc::new(action), reads, fields: reader.fields })
    }
}

fn targeting(text: &ActionText, reader: &mut Reader<'_>) -> Parsed<Targeting> {
    let group = text.target_group.trim();
    if text.offered {
        return Ok(Targeting::None);
    }
    match (group, reader.optional("target_fact", &text.target_fact, Scope::Goal)?) {
        ("", None) => Ok(Targeting::None),
        ("", Some(fact)) => Ok(Targeting::Fact(fact)),
        (_, None) => Ok(Targeting::Group(Name::new(group))),
        (_, Some(_)) => Err("target_group and target_fact are both set. Clear one of them".into()),
    }
}

impl SensorRules {
    pub fn parse(text: &SensorText, shadowed: Shadowed<'_>) -> Parsed<Self> {
        let mut reader = Reader::new(shadowed);
        let effects = reader.effects(&text.effects, Scope::Sensor)?;
        let mut reads = Reads::default();
        effects.iter().for_each(|effect| reads.add_effect(effect));
        Ok(Self { effects, reads, fields: reader.fields })
    }
}
