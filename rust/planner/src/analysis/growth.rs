//! How far effects can push the bounds on a fact.

use super::outlook::{Drift, Outlook};
use super::range::Range;
use crate::expr::{Assign, Operator};
use crate::model::Value;
use crate::task::{Code, Op, Place, Stage, Write, excess_range};

/// What a slot may hold after the op has been used any number of times.
pub fn result(outlook: Outlook<'_>, op: &Op, write: &Write, word: usize, impatient: bool) -> Range {
    let (low, high) = guard(outlook, op, word);
    let before = outlook.range(&Code::Slot(word));
    match write.assign {
        Assign::Set if impatient => {
            Outlook::new(outlook.scene, outlook.store, None).range(&write.value)
        }
        Assign::Set => outlook.range(&write.value),
        Assign::Multiply => {
            before.within(low, high).apply(Operator::Multiply, &outlook.range(&write.value))
        }
        Assign::Add | Assign::Subtract => {
            let same_slot = |other: &&Write| matches!(other.place, Place::Slot(to) if to == word);
            let change = op.writes.iter().filter(same_slot).fold(
                Range::of(&Value::Number(0.0)),
                |sum, part| {
                    let sign =
                        if part.assign == Assign::Add { Operator::Add } else { Operator::Subtract };
                    sum.apply(sign, &outlook.range(&part.value))
                },
            );
            let mut from = Range { whole: before.whole && change.whole, ..before.clone() };
            from.low = if change.low < 0.0 { f64::NEG_INFINITY } else { from.low };
            from.high = if change.high > 0.0 { f64::INFINITY } else { from.high };
            if before.has_numbers() {
                from.within(low, high).apply(Operator::Add, &change)
            } else {
                Range::EMPTY
            }
        }
    }
}

/// The interval that the op's conditions confine a slot to.
fn guard(outlook: Outlook<'_>, op: &Op, word: usize) -> (f64, f64) {
    let (mut least, mut most) = (f64::NEG_INFINITY, f64::INFINITY);
    for check in &op.checks.all[op.checks.at(Stage::State)] {
        let code = if let Code::Bounded(_, general) = &check.code { general } else { &check.code };
        let Code::Binary(operator, sides) = code else { continue };
        let Some((low, high, true)) = excess_range(*operator) else { continue };
        let (other, low, high) = match &**sides {
            [Code::Slot(slot), other] if *slot == word => (outlook.range(other), low, high),
            [other, Code::Slot(slot)] if *slot == word => (outlook.range(other), -high, -low),
            _ => continue,
        };
        if other.has_numbers() {
            least = least.max((other.low + low).next_down());
            most = most.min((other.high + high).next_up());
        }
    }
    (least, most)
}

/// Adds a write to what may have happened to a member.
pub fn drift(drift: &mut Drift, write: &Write, operand: &Range) {
    let (may_add, may_take) = (operand.high > 0.0, operand.low < 0.0);
    let (rises, falls) = match write.assign {
        Assign::Set => {
            // Only a constant is sure not to feed on itself and creep for ever.
            let is_constant = matches!(write.value, Code::Constant(_) | Code::Fixed(_));
            drift.set = drift.set.join(if is_constant { operand } else { &Range::ANYTHING });
            (false, false)
        }
        Assign::Add => (may_add, may_take),
        Assign::Subtract => (may_take, may_add),
        Assign::Multiply => (true, true),
    };
    drift.may_rise |= rises;
    drift.may_fall |= falls;
}
