//! Reads what an op's effects do to stocks, and finds which numbers are stocks at all.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::analysis::{Outlook, Range};
use crate::expr::{Assign, Node, Operator};
use crate::task::{Code, Member, Op, Place, Write};

/// A slot by its word, or a fact of objects by its index among the members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stock {
    Slot(usize),
    Member(u32),
}

impl Stock {
    fn of_member(member: &Member) -> Option<Self> {
        member.index.filter(|_| matches!(member.holder, Code::Target)).map(Self::Member)
    }

    fn read_by(code: &Code) -> Option<Self> {
        match code {
            Code::Slot(word) => Some(Self::Slot(*word)),
            Code::FactOf(member) => Self::of_member(member),
            _ => None,
        }
    }

    pub fn written_by(write: &Write) -> Option<Self> {
        match &write.place {
            Place::Slot(word) => Some(Self::Slot(*word)),
            Place::Member(member) => Self::of_member(member),
            Place::Unread(_) => None,
        }
    }
}

/// One effect on a stock. Its amount is never negative.
pub struct Change<'a> {
    pub stock: Stock,
    /// 1 for a gain and -1 for a loss.
    pub sign: f64,
    /// Changes with equal nodes are by the same amount.
    pub amount: &'a Node,
    pub range: Range,
}

/// What is known of numbers so far. Both sets only grow.
#[derive(Default)]
pub struct Doubts {
    /// Those that may be negative, or change in a way that no flow describes.
    pub open: FxHashSet<Stock>,
    pub fractional: FxHashSet<Stock>,
}

/// A condition that says `more >= less`, or `more > less`.
struct Ordering<'a> {
    more: (&'a Code, &'a Node),
    less: (&'a Code, &'a Node),
    is_strict: bool,
}

fn unbounded(code: &Code) -> &Code {
    if let Code::Bounded(_, general) = code { general } else { code }
}

fn orderings(op: &Op) -> impl Iterator<Item = Ordering<'_>> {
    op.checks.all.iter().filter_map(|check| {
        let (Code::Binary(operator, codes), Node::Binary(_, nodes)) =
            (unbounded(&check.code), &check.node)
        else {
            return None;
        };
        let (more, is_strict) = match operator {
            Operator::Greater | Operator::GreaterOrEqual => (0, *operator == Operator::Greater),
            Operator::Less | Operator::LessOrEqual => (1, *operator == Operator::Less),
            _ => return None,
        };
        let side = |at: usize| (&codes[at], &nodes[at]);
        Some(Ordering { more: side(more), less: side(1 - more), is_strict })
    })
}

/// The arguments of a `min`.
fn least_of(code: &Code) -> &[Code] {
    match code {
        Code::Function(function, arguments) if function.name() == "min" => arguments,
        _ => &[],
    }
}

impl Doubts {
    pub fn len(&self) -> usize {
        self.open.len() + self.fractional.len()
    }

    /// The op's changes to stocks at the outlook's target. Any other write opens its number.
    pub fn changes<'a>(&mut self, outlook: Outlook<'_>, op: &'a Op) -> SmallVec<[Change<'a>; 4]> {
        let mut changes = SmallVec::new();
        for write in &op.writes {
            let stock = Stock::written_by(write)
                .filter(|it| matches!(it, Stock::Slot(_)) || outlook.target.is_some());
            let Some(stock) = stock else {
                if let Place::Member(member) = &write.place {
                    self.open.extend(member.index.map(Stock::Member));
                    self.open.extend(member.own.map(Stock::Slot));
                }
                continue;
            };
            let is_alone =
                op.writes.iter().filter(|it| Stock::written_by(it) == Some(stock)).count() == 1;
            let may_count = is_alone && !self.open.contains(&stock);
            match may_count.then(|| self.change(outlook, op, write, stock)).flatten() {
                Some(change) => changes.push(change),
                None => _ = self.open.insert(stock),
            }
        }
        changes
    }

    fn change<'a>(
        &mut self,
        outlook: Outlook<'_>,
        op: &'a Op,
        write: &Write,
        stock: Stock,
    ) -> Option<Change<'a>> {
        let (effect, mut range) = (&op.action.effects[write.effect], outlook.range(&write.value));
        let (sign, amount) = match write.assign {
            Assign::Add => (1.0, &effect.value.root),
            Assign::Subtract => (-1.0, &effect.value.root),
            Assign::Set if (range.low, range.high) == (0.0, 0.0) => {
                let range = Range::between(0.0, f64::INFINITY);
                return Some(Change { stock, sign: -1.0, amount: &effect.fact.root, range });
            }
            Assign::Set | Assign::Multiply => return None,
        };
        let is_positive =
            |it: Ordering<'_>| it.more.1 == amount && outlook.range(it.less.0).low >= 0.0;
        if !self.is_never_negative(outlook, &write.value) && !orderings(op).any(is_positive) {
            return None;
        }
        if !self.is_whole(outlook, &write.value) {
            self.fractional.insert(stock);
        }
        range.low = range.low.max(0.0);
        let change = Change { stock, sign, amount, range };
        (sign > 0.0 || self.is_covered(outlook, op, &write.value, &change)).then_some(change)
    }

    /// Whether the op takes no more than the stock holds.
    fn is_covered(&self, outlook: Outlook<'_>, op: &Op, code: &Code, loss: &Change<'_>) -> bool {
        let is_stock = |code: &Code| Stock::read_by(code) == Some(loss.stock);
        let is_whole = !self.fractional.contains(&loss.stock);
        let covers = |it: Ordering<'_>| {
            let least = outlook.range(it.less.0).low;
            let least = if it.is_strict && is_whole { least.floor() + 1.0 } else { least };
            is_stock(it.more.0) && (it.less.1 == loss.amount || least >= loss.range.high)
        };
        let holds_one = is_whole && op.checks.all.iter().any(|it| is_stock(unbounded(&it.code)));
        is_stock(code)
            || least_of(code).iter().any(is_stock)
            || holds_one && loss.range.high <= 1.0
            || orderings(op).any(covers)
    }

    fn is_never_negative(&self, outlook: Outlook<'_>, code: &Code) -> bool {
        match (Stock::read_by(code), least_of(code)) {
            (Some(stock), _) if self.vouches_for(outlook, stock) => true,
            (_, []) => outlook.range(code).low >= 0.0,
            (_, parts) => parts.iter().all(|it| self.is_never_negative(outlook, it)),
        }
    }

    fn is_whole(&self, outlook: Outlook<'_>, code: &Code) -> bool {
        match (Stock::read_by(code), least_of(code)) {
            (Some(stock), _) if self.vouches_for(outlook, stock) => {
                !self.fractional.contains(&stock)
            }
            (_, []) => outlook.range(code).whole,
            (_, parts) => parts.iter().all(|it| self.is_whole(outlook, it)),
        }
    }

    /// A member is only known of the objects that ops are known to use.
    fn vouches_for(&self, outlook: Outlook<'_>, stock: Stock) -> bool {
        !self.open.contains(&stock) && (matches!(stock, Stock::Slot(_)) || outlook.target.is_some())
    }
}
