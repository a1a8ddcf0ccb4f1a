//! Works out what a plan's steps will take from objects and from the world.

use goap_planner::embed::{Owner, Simulation, TOLERANCE, Value};

use crate::amounts::{Stock, Take};
use crate::ids::StepId;

#[derive(Debug, Default)]
pub(super) struct Takes {
    pub list: Vec<Take>,
    /// What the plan has itself put in, and so need not reserve when it takes that out again.
    added: Vec<(Stock, f64)>,
}

impl Takes {
    /// Takes in a step that leads from one state to another.
    pub fn note(&mut self, [before, after]: [&Simulation<'_>; 2], step: StepId, reserves: bool) {
        for change in
            after.changes.iter().filter(|it| it.owner != Owner::Object(after.snapshot.actor))
        {
            let old = before.fact(change.owner, change.name).unwrap_or_default();
            let keys: Vec<_> = match &change.value {
                Value::Table(new) => {
                    let gone = if let Value::Table(old) = &old { old.entries() } else { &[] };
                    let gone = gone.iter().filter(|it| new.get(&it.0).is_none());
                    new.entries().iter().chain(gone).map(|it| Some(it.0.clone())).collect()
                }
                _ => vec![None],
            };
            for key in keys {
                let stock = Stock { owner: change.owner, fact: change.name, key };
                let gain = stock.amount_in(&change.value) - stock.amount_in(&old);
                if gain > TOLERANCE {
                    self.added.push((stock, gain));
                } else if gain < -TOLERANCE {
                    let amount = self.beyond_added(&stock, -gain);
                    self.list.extend((reserves && amount > TOLERANCE).then_some(Take {
                        stock,
                        amount,
                        step,
                    }));
                }
            }
        }
    }

    fn beyond_added(&mut self, stock: &Stock, mut amount: f64) -> f64 {
        for (_, added) in self.added.iter_mut().filter(|it| it.0 == *stock) {
            let used = added.min(amount);
            (*added, amount) = (*added - used, amount - used);
        }
        amount
    }
}
