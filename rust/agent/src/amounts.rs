//! The numbers that a step can take from: a fact, or an entry of a table.

use goap_planner::embed::{Item, Name, Owner, Text, Value};

use crate::ids::StepId;

/// One number of an object or of the world.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stock {
    pub owner: Owner,
    pub fact: Name,
    /// Set if the fact is a table.
    pub key: Option<Text>,
}

/// What a step will take from one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Take {
    pub stock: Stock,
    pub amount: f64,
    pub step: StepId,
}

impl Stock {
    /// How much of it there is in its fact's value. What is no number is none.
    pub fn amount_in(&self, fact: &Value) -> f64 {
        let number = |value: &Value| if let Value::Number(it) = value { *it } else { 0.0 };
        match (fact, &self.key) {
            (Value::Table(table), Some(key)) => number(&table.value(key)),
            (_, None) => number(fact),
            _ => 0.0,
        }
    }

    /// Changes it in its fact's value, if that holds it as a number.
    pub fn add_to(&self, fact: &mut Value, amount: f64) {
        match (fact, &self.key) {
            (Value::Number(number), None) => *number += amount,
            (Value::Table(table), Some(key)) => {
                if let Some(&Item { value: Value::Number(number), is_real }) = table.get(key) {
                    _ = table.set(key, Item { value: Value::Number(number + amount), is_real });
                }
            }
            _ => {}
        }
    }
}
