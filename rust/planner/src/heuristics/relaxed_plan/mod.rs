//! A plan that would work if no step undid another's flags, as in FF. Not admissible.
//!
//! Numbers are not relaxed so far. Each quantity has an account, and operators are added until the
//! plan makes as much as it uses up. So three swords call for six ingots, and those for six ore, each
//! from another vein if a vein holds one.

mod account;
mod exploration;

use std::collections::VecDeque;

use crate::ground::{Ground, Link, Need, NeedId, OperatorId};
use crate::state::Frame;
use account::Account;
pub use exploration::Exploration;

/// The most times that one account is topped up.
const MAX_ROUNDS: u32 = 24;

/// The most uses of one operator.
const MAX_USES: f64 = 1e7;

/// An amount that cannot be had counts as this many of the plan's steps.
const SHORTAGE: f64 = 4.0;

#[derive(Debug, Default)]
pub struct RelaxedPlan {
    pub exploration: Exploration,
    /// Its operators, each once.
    pub operators: Vec<OperatorId>,
    /// Whether it needs more of something than the operators can make.
    pub has_shortage: bool,
    /// By operator.
    uses: Vec<u32>,
    /// By need: whether the goal or one of its operators counts on it.
    is_wanted: Vec<bool>,
    accounts: Vec<Account>,
    /// Needs still to be met, each with whether it must hold at the end.
    open: Vec<(NeedId, bool)>,
    unbalanced: VecDeque<usize>,
}

impl RelaxedPlan {
    #[inline]
    pub fn uses(&self, id: OperatorId) -> u32 {
        self.uses[id as usize]
    }

    #[inline]
    pub fn wants(&self, need: NeedId) -> bool {
        self.is_wanted[need as usize]
    }

    /// Makes the plan from a state, and returns its weight. There is none at a dead end.
    pub fn evaluate(&mut self, ground: &Ground, frame: &Frame<'_>) -> Option<f64> {
        self.exploration.explore(ground, frame);
        self.operators.clear();
        refill(&mut self.uses, ground.operators.len(), 0);
        refill(&mut self.is_wanted, ground.needs.len(), false);
        refill(&mut self.accounts, ground.quantities.len(), Account::EMPTY);
        self.has_shortage = false;
        if self.exploration.cost(ground.goal).is_infinite() {
            return None;
        }
        self.open.push((ground.goal, true));
        let mut shortages = 0.0;
        loop {
            while let Some((need, is_final)) = self.open.pop() {
                self.want(ground, need, is_final);
            }
            let Some(quantity) = self.unbalanced.pop_front() else { break };
            shortages += f64::from(u8::from(!self.balance(ground, frame, quantity)));
            self.accounts[quantity].is_queued = false;
        }
        self.has_shortage = shortages > 0.0;
        frame.store.charge(40 * self.operators.len());
        let (weight, steps) = self.operators.iter().fold((0.0, 0.0), |(weight, steps), &id| {
            let uses = f64::from(self.uses(id));
            (weight + uses * f64::from(self.exploration.weights[id as usize]), steps + uses)
        });
        Some(weight * (1.0 + SHORTAGE * shortages / f64::max(steps, 1.0)))
    }

    fn want(&mut self, ground: &Ground, need: NeedId, is_final: bool) {
        let is_new = !std::mem::replace(&mut self.is_wanted[need as usize], true);
        let is_unmet = self.exploration.cost(need) > 0.0;
        match &ground.needs[need as usize] {
            &Need::AtLeast { quantity, least } => {
                let account = &mut self.accounts[quantity];
                if account.peak.is_none_or(|peak| peak.1 < least) {
                    account.peak = Some((need, least));
                }
                if is_final {
                    account.at_end = account.at_end.max(least);
                }
                // The supporter does not depend on the need itself, as a cheaper source may.
                if is_new && is_unmet && account.made == 0.0 {
                    self.add(ground, self.exploration.supporter(need), 1);
                }
                self.review(quantity);
            }
            Need::Quota { parts, count } if is_new => {
                let first = self.open.len();
                self.open.extend(parts.iter().map(|&part| (part, is_final)));
                if *count < parts.len() {
                    self.open[first..].sort_by_key(|part| self.exploration.cost(part.0).to_bits());
                    self.open.truncate(first + count);
                }
            }
            Need::Bits(_) | Need::Test { .. } if is_new && is_unmet => {
                let supporter = self.exploration.supporter(need);
                if self.uses(supporter) == 0 {
                    self.add(ground, supporter, 1);
                }
            }
            Need::Quota { .. } | Need::Bits(_) | Need::Test { .. } => {}
        }
    }

    fn add(&mut self, ground: &Ground, id: OperatorId, times: u32) {
        let operator = ground.operator(id);
        if self.uses(id) == 0 {
            self.operators.push(id);
            self.open.extend(operator.needs.iter().map(|&need| (need, false)));
        }
        self.uses[id as usize] = self.uses(id).saturating_add(times);
        for &(quantity, change) in &operator.changes {
            let account = &mut self.accounts[quantity];
            if change > 0.0 {
                account.made += change * f64::from(times);
                continue;
            }
            account.used -= change * f64::from(times);
            if let Some((_, least)) = ground.threshold(operator, quantity) {
                account.after_last_use = account.after_last_use.min(least + change);
            }
            self.review(quantity);
        }
    }

    fn review(&mut self, quantity: usize) {
        if !std::mem::replace(&mut self.accounts[quantity].is_queued, true) {
            self.unbalanced.push_back(quantity);
        }
    }

    /// Adds the cheapest sources of a quantity until there is enough, and says whether there is.
    fn balance(&mut self, ground: &Ground, frame: &Frame<'_>, quantity: usize) -> bool {
        let value = self.exploration.values[quantity];
        let Some((need, _)) = self.accounts[quantity].peak.filter(|_| !value.is_nan()) else {
            return true;
        };
        let (sources, mut is_first) = (ground.achievers.get(need), true);
        loop {
            let account = &mut self.accounts[quantity];
            let deficit = account.deficit(value);
            if deficit <= 0.0 {
                return true;
            }
            account.rounds += u32::from(std::mem::take(&mut is_first));
            if account.rounds > MAX_ROUNDS {
                return false;
            }
            frame.store.charge(12 * sources.len());
            let offers =
                sources.iter().filter_map(|&link| self.offer(ground, link, quantity, deficit));
            let Some(best) = offers.min_by(|a, b| a.price.total_cmp(&b.price)) else {
                return false;
            };
            let made = self.accounts[quantity].made;
            self.add(ground, best.operator, best.times);
            self.accounts[quantity].made = made + best.amount;
            if best.amount >= deficit {
                return true;
            }
        }
    }

    /// What an operator can do about a deficit.
    fn offer(&self, ground: &Ground, link: Link, quantity: usize, deficit: f64) -> Option<Offer> {
        let (operator, uses) = (ground.operator(link.id), f64::from(self.uses(link.id)));
        let preparation = f64::from(self.exploration.preparation(link.id)?);
        let mut gain = operator.change(quantity);
        if link.gain.is_infinite() {
            gain = gain.max(self.accounts[quantity].below_peak(self.exploration.values[quantity]));
        }
        let mut most = if operator.is_single_use { 1.0 } else { MAX_USES } - uses;
        let mut each = f64::from(self.exploration.weights[link.id as usize]);
        for &(input, change) in operator.changes.iter().filter(|change| change.1 < 0.0) {
            let Some((need, least)) = ground.threshold(operator, input) else { continue };
            let left = self.exploration.values[input] - self.accounts[input].used;
            if ground.achievers.get(need).is_empty() {
                most = most.min(((left - least) / -change).floor() + 1.0);
            }
            each += f64::from(self.exploration.cost(need));
        }
        let times = (deficit / gain).ceil().min(most);
        (gain > 0.0 && times >= 1.0).then(|| {
            let travel = operator.travel_from(self.exploration.here);
            let once = if uses > 0.0 { 0.0 } else { preparation + travel };
            let price = (once + times * each) / deficit.min(times * gain);
            Offer { operator: link.id, times: times as u32, amount: times * gain, price }
        })
    }
}

struct Offer {
    operator: OperatorId,
    times: u32,
    amount: f64,
    /// For each unit that is needed.
    price: f64,
}

fn refill<T: Clone>(list: &mut Vec<T>, length: usize, item: T) {
    list.clear();
    list.resize(length, item);
}
