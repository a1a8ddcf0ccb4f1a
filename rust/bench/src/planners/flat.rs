//! A problem in the terms that simpler planners share: named facts, tested against constants and
//! changed by constants.

use std::collections::BTreeMap;

use goap_planner::embed::{self, Assign, Decision, Expr, Node, Operator, Owner, Targeting, Value};

pub type Fact = &'static str;

#[derive(Clone)]
pub struct Test {
    pub fact: Fact,
    /// Equal, not equal, at most or at least.
    pub operator: Operator,
    pub value: Value,
}

#[derive(Clone)]
pub struct Change {
    pub fact: Fact,
    /// Whether the value is added to the fact, and not assigned to it.
    pub adds: bool,
    pub value: Value,
}

pub struct Action {
    pub name: String,
    pub cost: u32,
    pub requires: Vec<Test>,
    pub effects: Vec<Change>,
}

pub struct Flat {
    /// Every fact that is mentioned, since the other planners have no absent ones.
    pub start: BTreeMap<Fact, Value>,
    pub actions: Vec<Action>,
    pub goal: Vec<Test>,
}

impl Flat {
    /// `None` if the problem needs more than these terms.
    pub fn new(decision: &Decision) -> Option<Self> {
        let facts = decision.snapshot.facts(Owner::Object(decision.snapshot.actor))?;
        let mut flat = Self {
            start: facts.iter().map(|(name, value)| (name.as_str(), value.clone())).collect(),
            actions: decision.actions.iter().map(|it| action(it)).collect::<Option<_>>()?,
            goal: decision.goal.conditions.iter().map(test).collect::<Option<_>>()?,
        };
        for (fact, value) in flat.constants() {
            let zero = if let Value::Number(_) = value { 0.0.into() } else { false.into() };
            let held = flat.start.entry(fact).or_insert(zero);
            if std::mem::discriminant(held) != std::mem::discriminant(&value) {
                return None;
            }
        }
        flat.close_bounds().map(|()| flat)
    }

    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        self.actions.iter().flat_map(|action| &action.requires).chain(&self.goal)
    }

    /// Each value that is written beside a fact, the start's among them.
    pub fn constants(&self) -> Vec<(Fact, Value)> {
        let changes = self.actions.iter().flat_map(|action| &action.effects);
        (self.start.iter().map(|(&fact, value)| (fact, value)))
            .chain(self.tests().map(|test| (test.fact, &test.value)))
            .chain(changes.map(|change| (change.fact, &change.value)))
            .map(|(fact, value)| (fact, value.clone()))
            .collect()
    }

    pub fn has_fractions(&self) -> bool {
        self.constants()
            .iter()
            .any(|(_, value)| value.as_number().is_some_and(|n| n.fract() != 0.0))
    }

    /// Turns `x < 3` into `x <= 2`, which needs whole numbers.
    fn close_bounds(&mut self) -> Option<()> {
        let has_fractions = self.has_fractions();
        for test in self.actions.iter_mut().flat_map(|it| &mut it.requires).chain(&mut self.goal) {
            let (operator, shift) = match test.operator {
                Operator::Less => (Operator::LessOrEqual, -1.0),
                Operator::Greater => (Operator::GreaterOrEqual, 1.0),
                _ => continue,
            };
            let bound = test.value.as_number().filter(|_| !has_fractions)?;
            (test.operator, test.value) = (operator, (bound + shift).into());
        }
        Some(())
    }
}

fn action(action: &embed::Action) -> Option<Action> {
    let cost = match action.cost.as_ref().map(|cost| &cost.root) {
        _ if action.targeting != Targeting::None || action.lambdas > 0 => return None,
        None => 1,
        Some(&Node::Constant(Value::Number(cost))) if cost.fract() == 0.0 => cost as u32,
        Some(_) => return None,
    };
    Some(Action {
        name: action.name.to_string(),
        cost,
        requires: action.requires.iter().map(test).collect::<Option<_>>()?,
        effects: action.effects.iter().map(change).collect::<Option<_>>()?,
    })
}

fn test(condition: &Expr) -> Option<Test> {
    let (fact, operator, value) = match &condition.root {
        Node::Not(fact) => (&**fact, Operator::Equal, false.into()),
        Node::Binary(operator, sides) => (&sides[0], *operator, constant(&sides[1])?),
        fact => (fact, Operator::Equal, true.into()),
    };
    Some(Test { fact: name(fact)?, operator, value })
}

fn change(effect: &embed::Effect) -> Option<Change> {
    let value = constant(&effect.value.root)?;
    let (adds, value) = match effect.assign {
        Assign::Set => (false, value),
        Assign::Add => (true, value),
        Assign::Subtract => (true, (-value.as_number()?).into()),
        Assign::Multiply => return None,
    };
    Some(Change { fact: name(&effect.fact.root)?, adds, value })
}

fn name(node: &Node) -> Option<Fact> {
    if let Node::Fact(name) = node { Some(name.as_str()) } else { None }
}

fn constant(node: &Node) -> Option<Value> {
    if let Node::Constant(value) = node { Some(value.clone()) } else { None }
}
