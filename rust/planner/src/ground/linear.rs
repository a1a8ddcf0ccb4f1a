//! Reads specialized code as a sum of variables, each with a factor, and a constant.

use super::need::Terms;
use super::specialize::Specializer;
use crate::expr::{Aggregate, Operator};
use crate::task::Code;

#[derive(Debug, Default)]
pub struct Linear {
    /// In the order of their words, each word once.
    pub terms: Terms,
    pub constant: f64,
}

impl Linear {
    /// `more - less`, if both are such sums.
    pub fn difference(more: &Code, less: &Code, specializer: &mut Specializer<'_>) -> Option<Self> {
        let mut sum = Self::default();
        sum.add(more, 1.0, specializer)?;
        sum.add(less, -1.0, specializer)?;
        sum.terms.sort_by_key(|term| term.0);
        sum.terms.dedup_by(|later, first| {
            first.1 += if later.0 == first.0 { later.1 } else { 0.0 };
            later.0 == first.0
        });
        Some(sum)
    }

    fn add(&mut self, code: &Code, factor: f64, specializer: &mut Specializer<'_>) -> Option<()> {
        let mut add = |code, factor| self.add(code, factor, specializer);
        match code {
            Code::Constant(value) => self.constant += factor * value.as_number()?,
            &Code::Slot(word) => self.terms.push((word, factor)),
            Code::Binary(operator, sides) => match (operator, &**sides) {
                (Operator::Add, [left, right]) => add(left, factor).and(add(right, factor))?,
                (Operator::Subtract, [left, right]) => {
                    add(left, factor).and(add(right, -factor))?
                }
                (Operator::Multiply, [Code::Constant(by), inner] | [inner, Code::Constant(by)]) => {
                    add(inner, factor * by.as_number()?)?;
                }
                (Operator::Divide, [inner, Code::Constant(by)]) if by.is_true() => {
                    add(inner, factor / by.as_number()?)?;
                }
                _ => return None,
            },
            Code::Total(total) if total.aggregate == Aggregate::Sum => {
                for term in specializer.for_members(total.group, &total.term) {
                    self.add(&term, factor, specializer)?;
                }
            }
            _ => return None,
        }
        Some(())
    }
}
