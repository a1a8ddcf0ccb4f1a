//! Turns specialized conditions into needs.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::instances::Instance;
use super::linear::Linear;
use super::need::{Need, NeedId};
use super::specialize::Specializer;
use super::table::{ALWAYS, NEVER, NeedTable};
use crate::expr::{Aggregate, Operator};
use crate::host::NoHost;
use crate::model::{Name, TOLERANCE, Value};
use crate::state::cell;
use crate::task::{Code, Masks, excess_range, ones};

/// A test of a variable with more values than this is worth remembering.
const FEW_VALUES: usize = 8;

#[derive(Debug, Default)]
pub struct Conditions {
    pub table: NeedTable,
    /// Once the table holds more bytes than this, it grows no further and is of no use.
    pub room: usize,
    /// Whether what was last added says more than its needs, and whether it may read any word.
    pub is_partial: bool,
    pub is_opaque: bool,
    /// Conditions that are dear to take apart, each with `is_partial` and `is_opaque`.
    known: FxHashMap<String, (NeedId, bool, bool)>,
}

impl Conditions {
    pub fn new(flags: usize) -> Self {
        Self { table: NeedTable::new(flags), ..Self::default() }
    }

    /// The goal's need.
    pub fn of_goal(&mut self, specializer: &mut Specializer<'_>) -> NeedId {
        (self.is_partial, self.is_opaque) = (false, false);
        let parts = specializer.scene.task.checks.all.iter().map(|check| {
            let code = specializer.code(&check.code);
            self.need(&code, true, specializer)
        });
        let parts: Vec<_> = parts.collect();
        self.table.quota(parts.len(), parts)
    }

    /// Gives the instance's operator its needs.
    pub fn of_instance(&mut self, instance: &mut Instance, specializer: &mut Specializer<'_>) {
        (self.is_partial, self.is_opaque) = (false, false);
        let op = &specializer.scene.task.ops[instance.operator.op];
        let mut needs = SmallVec::new();
        for &(word, cell) in &instance.bindings {
            needs.push(self.table.cell(word, cell, true));
        }
        self.add_flags(&op.checks.flags, &mut needs);
        for code in std::mem::take(&mut instance.conditions) {
            match self.need(&code, true, specializer) {
                need if needs.contains(&need) => {}
                need => match &self.table.needs[need as usize] {
                    Need::Quota { parts, count } if *count == parts.len() => {
                        needs.extend_from_slice(parts);
                    }
                    _ => needs.push(need),
                },
            }
        }
        needs.extend(self.implied(instance, specializer).filter(|need| !needs.contains(need)));
        instance.is_opaque |= self.is_opaque;
        instance.operator.is_checked = self.is_partial || op.action.lambdas > 0;
        instance.operator.needs = needs;
    }

    /// An operator that only moves a number, as `stored += load; load = 0`, needs some of it.
    fn implied(&mut self, instance: &Instance, specializer: &Specializer<'_>) -> Option<NeedId> {
        let Instance { operator, formulas, .. } = instance;
        let [(_, true, Code::Slot(source))] = formulas[..] else { return None };
        let [emptied] = operator.assignments[..] else { return None };
        let is_zero = specializer.store.number(emptied.bits) == Some(0.0);
        (emptied.word == source && is_zero && operator.additions.is_empty()).then(|| {
            let quantity = self.table.sum(smallvec![(source, 1.0)]);
            self.table.at_least(quantity, TOLERANCE.next_up())
        })
    }

    fn add_flags(&mut self, masks: &Masks, needs: &mut SmallVec<[NeedId; 4]>) {
        for &(word, on, off) in &masks.0 {
            needs.extend(ones(word, on).map(|flag| self.table.flag(flag, true)));
            needs.extend(ones(word, off).map(|flag| self.table.flag(flag, false)));
        }
    }

    fn need(&mut self, code: &Code, wanted: bool, specializer: &mut Specializer<'_>) -> NeedId {
        if self.table.bytes() > self.room {
            return NEVER;
        }
        let (operator, sides) = match code {
            &Code::Flag(flag, value) => return self.table.flag(flag as usize, value == wanted),
            Code::Binary(operator, sides) => (Some(*operator), &sides[..]),
            _ => (None, std::slice::from_ref(code)),
        };
        let passes = |left: &Value, right: &Value| {
            operator.is_some_and(|it| it.apply(left, right).is_ok_and(|it| it.is_true() == wanted))
        };
        let counted = match sides {
            [Code::Total(total)] => Some((total, None)),
            [Code::Total(total), Code::Constant(n)] => Some((total, Some((n, true)))),
            [Code::Constant(n), Code::Total(total)] => Some((total, Some((n, false)))),
            _ => None,
        };
        if let Some((total, limit)) = counted.filter(|it| it.0.aggregate == Aggregate::Count) {
            let suits = |count: usize| match (limit, Value::Number(count as f64)) {
                (Some((limit, true)), count) => passes(&count, limit),
                (Some((limit, false)), count) => passes(limit, &count),
                (None, count) => count.is_true() == wanted,
            };
            return self.remembered(code, wanted, |it| {
                it.count(total.group, &total.term, suits, specializer)
            });
        }
        let reads = specializer.reads(code);
        match (code, &reads.words[..]) {
            (_, []) if !reads.is_opaque => {
                return if specializer.frame().passes(code) == wanted { ALWAYS } else { NEVER };
            }
            (_, &[word]) if !reads.is_opaque && specializer.variables.all[word].is_symbolic => {
                return self.symbol(code, wanted, word, specializer);
            }
            (Code::Not(inner), _) => {
                // What has no answer is false, and so is its opposite.
                self.is_partial |= wanted;
                return self.need(inner, !wanted, specializer);
            }
            (Code::Logic(decisive, parts), _) => {
                self.is_partial = true;
                let count = if *decisive == wanted { 1 } else { parts.len() };
                let parts = parts.iter().map(|part| self.need(part, wanted, specializer)).collect();
                return self.table.quota(count, parts);
            }
            _ if reads.is_opaque => {
                (self.is_partial, self.is_opaque) = (true, true);
                return ALWAYS;
            }
            _ => {}
        }
        let compared = self.comparison(code, wanted, &reads.words, specializer);
        compared.unwrap_or_else(|| self.table.test(code, wanted, &reads.words))
    }

    fn remembered(
        &mut self,
        code: &Code,
        wanted: bool,
        work_out: impl FnOnce(&mut Self) -> NeedId,
    ) -> NeedId {
        let key = format!("{wanted}{code:?}");
        let outer = (self.is_partial, self.is_opaque);
        let known = self.known.get(&key).copied().unwrap_or_else(|| {
            (self.is_partial, self.is_opaque) = (false, false);
            let known = (work_out(self), self.is_partial, self.is_opaque);
            self.table.other_bytes += key.len() + 64;
            *self.known.entry(key).or_insert(known)
        });
        (self.is_partial, self.is_opaque) = (outer.0 | known.1, outer.1 | known.2);
        known.0
    }

    /// Enough members must pass, and enough must not.
    fn count(
        &mut self,
        group: Name,
        filter: &Code,
        suits: impl Fn(usize) -> bool,
        specializer: &mut Specializer<'_>,
    ) -> NeedId {
        let filters = specializer.for_members(group, filter);
        let suitable = || (0..=filters.len()).filter(|&count| suits(count));
        let Some((least, most)) = suitable().next().zip(suitable().next_back()) else {
            return NEVER;
        };
        self.is_partial |= suitable().count() <= most - least;
        let sides = [(true, least), (false, filters.len() - most)].map(|(wanted, count)| {
            let parts = filters.iter().filter(|_| count > 0);
            let parts = parts.map(|filter| self.need(filter, wanted, specializer)).collect();
            self.table.quota(count, parts)
        });
        self.table.quota(2, sides.into())
    }

    /// A test of a variable whose values are known is often just one value, or all but one.
    fn symbol(
        &mut self,
        code: &Code,
        wanted: bool,
        word: usize,
        specializer: &mut Specializer<'_>,
    ) -> NeedId {
        // Numbers that differ by less than the tolerance are then told apart, which is rare.
        let variable = &specializer.variables.all[word];
        let is_many = variable.values.len() > FEW_VALUES && !variable.is_open;
        if let Code::Binary(operator @ (Operator::Equal | Operator::NotEqual), sides) = code
            && let [Code::Slot(_), Code::Constant(value)] | [Code::Constant(value), Code::Slot(_)] =
                &**sides
            && (matches!(value, Value::Text(_) | Value::Object(_))
                || is_many && matches!(value, Value::Number(_)))
            && value.is_true()
        {
            let is_equal = (*operator == Operator::Equal) == wanted;
            return self.table.cell(word, specializer.store.pack(value), is_equal);
        }
        let (values, first) =
            (specializer.variables.all[word].values.len(), specializer.variables.start[word]);
        let mut work_out = |conditions: &mut Self| {
            let mut sorted: [SmallVec<[u64; 2]>; 2] = Default::default();
            for index in 0..values {
                let cell = specializer.variables.all[word].values[index];
                specializer.variables.start[word] = cell;
                sorted[usize::from(specializer.frame().passes(code) == wanted)].push(cell);
            }
            specializer.variables.start[word] = first;
            specializer.store.charge(30 * values);
            match (&sorted[0][..], &sorted[1][..]) {
                _ if specializer.variables.all[word].is_open => {
                    conditions.table.test(code, wanted, &[word])
                }
                ([], _) => ALWAYS,
                (_, []) => NEVER,
                (_, &[cell]) => conditions.table.cell(word, cell, true),
                (&[cell], _) => conditions.table.cell(word, cell, false),
                _ => conditions.table.test(code, wanted, &[word]),
            }
        };
        if values > FEW_VALUES { self.remembered(code, wanted, work_out) } else { work_out(self) }
    }

    /// A comparison of numbers, as a need for each bound that it sets.
    fn comparison(
        &mut self,
        code: &Code,
        wanted: bool,
        words: &[usize],
        specializer: &mut Specializer<'_>,
    ) -> Option<NeedId> {
        let zero = Code::Constant(0.0.into());
        let (operator, [left, right]) = match code {
            Code::Binary(operator, sides) => (*operator, sides.each_ref()),
            _ => (Operator::NotEqual, [code, &zero]),
        };
        let (low, high, inside) = excess_range(operator)?;
        if low.is_finite() && high.is_finite() {
            // Only numbers are equal just where their difference is nothing.
            let frame = specializer.frame();
            frame.number(left, &mut NoHost).and(frame.number(right, &mut NoHost)).ok()?;
            let is_number = |side: &Code| match side {
                Code::Constant(value) => matches!(value, Value::Number(_) | Value::Bool(_)),
                &Code::Slot(word) => cell::number(frame.words[word]).is_some(),
                _ => true,
            };
            if !is_number(left) || !is_number(right) {
                return None;
            }
            self.is_partial |= words.iter().any(|&word| specializer.variables.all[word].is_open);
        }
        let bounds = match inside == wanted {
            true => [(left, right, low), (right, left, -high)],
            false => [(left, right, high.next_up()), (right, left, -low.next_down())],
        };
        let parts = bounds.into_iter().filter(|bound| bound.2.abs() < f64::MAX);
        let parts: Vec<_> = parts
            .map(|(more, less, by)| self.exceeds([more, less], by, words, specializer))
            .collect();
        Some(self.table.quota(if inside == wanted { parts.len() } else { 1 }, parts))
    }

    fn exceeds(
        &mut self,
        [more, less]: [&Code; 2],
        margin: f64,
        words: &[usize],
        specializer: &mut Specializer<'_>,
    ) -> NeedId {
        if let Some(Linear { terms, constant }) = Linear::difference(more, less, specializer) {
            let quantity = self.table.sum(terms);
            return self.table.at_least(quantity, margin - constant);
        }
        let formula = Code::Binary(Operator::Subtract, Box::new([more.clone(), less.clone()]));
        let quantity = self.table.formula(formula, words);
        self.table.at_least(quantity, margin)
    }
}
