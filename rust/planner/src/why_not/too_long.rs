//! Says which conditions take the steps that `max_steps` does not allow.

use super::Inquiry;
use crate::analysis::candidates;
use crate::expr::{Expr, NoAnswer};
use crate::model::{Targeting, Value};
use crate::task::{Aim, Op, providers};

/// The most links that a sentence spells out.
const MOST_LINKS: usize = 4;

impl Inquiry<'_> {
    /// The chain of requirements that lies between the start and a goal's condition, as clauses
    /// such as "Build needs planks > 0". It is empty if some action helps at once.
    pub(super) fn prerequisites(&self, condition: &Expr) -> Vec<String> {
        let ops = &self.scene.task.ops;
        let (mut links, mut seen, mut condition) = (Vec::new(), Vec::new(), condition);
        while links.len() < MOST_LINKS {
            let helpers = providers(&condition.root, ops, &self.writers);
            let lacks = helpers.iter().map(|&op| Some((op, self.first_unmet(&ops[op])?)));
            let lacks = lacks.collect::<Option<Vec<_>>>().unwrap_or_default();
            let Some(&(op, unmet)) = lacks.iter().find(|(op, _)| !seen.contains(op)) else { break };
            links.push(format!("{} needs {}", ops[op].action.name, unmet.text));
            seen.push(op);
            condition = unmet;
        }
        links
    }

    /// The op's first requirement that is false at the start for every target.
    fn first_unmet<'o>(&self, op: &'o Op) -> Option<&'o Expr> {
        let mut targets: Vec<_> =
            candidates(self.scene, op).iter().copied().map(Value::Object).collect();
        if matches!(op.aim, Aim::Nothing | Aim::Fact(_) | Aim::Points(_)) {
            let held = match &op.action.targeting {
                Targeting::Fact(fact) => self.at_start(&fact.root, &Value::Null).ok(),
                _ => None,
            };
            targets.push(held.unwrap_or_default());
        }
        op.action.requires.iter().find(|it| targets.iter().all(|target| self.fails(it, target)))
    }

    /// Whether a condition is known to be false at the start.
    pub(super) fn fails(&self, condition: &Expr, target: &Value) -> bool {
        match self.at_start(&condition.root, target) {
            Ok(value) => !value.is_true(),
            Err(cause) => !matches!(cause, NoAnswer::Script(_) | NoAnswer::Sight),
        }
    }
}
