//! Runs as much of a relaxed plan as will really run, as YAHSP does.
//!
//! The plan is taken as so many steps of each class, so any log will do for one that it names, and
//! the nearest is taken. On most chores this alone reaches the goal.

use crate::ground::{Executor, Ground, Mode, Need, NeedId, Operator, OperatorId, Refusal, Taken};
use crate::heuristics::RelaxedPlan;
use crate::host::Later;
use crate::state::Frame;

/// A search cannot pause within a look-ahead, so a long plan takes several.
const MAX_STEPS: usize = 128;

#[derive(Clone, Copy, Debug)]
struct Entry {
    /// One of its class.
    operator: OperatorId,
    left: u32,
}

#[derive(Debug, Default)]
pub struct Lookahead {
    pub steps: Vec<Taken>,
    /// The state after them.
    pub state: Vec<u64>,
    /// The operators that were ready, and that a path or script turned down.
    pub refused: Vec<OperatorId>,
    /// In the order in which the relaxed plan could run them.
    agenda: Vec<Entry>,
    /// By need: how many entries have it.
    demand: Vec<u32>,
}

impl Lookahead {
    /// Looks ahead from the state that the plan was made in, by `most` steps at most.
    pub fn run(
        &mut self,
        executor: &mut Executor<'_>,
        plan: &RelaxedPlan,
        state: &[u64],
        most: usize,
    ) -> Result<(), Later> {
        let ground = executor.ground;
        self.begin(ground, plan, state);
        while self.steps.len() < most.min(MAX_STEPS) {
            let frame = executor.frame(&self.state);
            let Some((entry, id)) =
                self.next(ground, &frame).or_else(|| self.repair(ground, plan, &frame))
            else {
                break;
            };
            match executor.step(id, &mut self.state, Mode::Ask) {
                Ok(taken) => self.steps.push(taken),
                Err(Refusal::Later) => return Err(Later),
                Err(_) => {
                    self.refused.push(id);
                    continue;
                }
            }
            self.agenda[entry].left -= 1;
            if self.agenda[entry].left == 0 {
                let needs = &ground.operator(self.agenda.remove(entry).operator).needs;
                needs.iter().for_each(|&need| self.demand[need as usize] -= 1);
            }
            if ground.holds(ground.goal, &executor.frame(&self.state)) {
                break;
            }
        }
        Ok(())
    }

    fn begin(&mut self, ground: &Ground, plan: &RelaxedPlan, state: &[u64]) {
        state.clone_into(&mut self.state);
        self.steps.clear();
        self.refused.clear();
        self.agenda.clear();
        let entry = |&operator| Entry { operator, left: plan.uses(operator) };
        self.agenda.extend(plan.operators.iter().map(entry));
        let class = |entry: &Entry| ground.operator(entry.operator).class;
        self.agenda.sort_by_key(class);
        self.agenda.dedup_by(|later, first| {
            let is_alike = class(later) == class(first);
            first.left = first.left.saturating_add(if is_alike { later.left } else { 0 });
            is_alike
        });
        self.agenda
            .sort_by_key(|entry| plan.exploration.preparation(entry.operator).map(f32::to_bits));
        self.demand.clear();
        self.demand.resize(ground.needs.len(), 0);
        for entry in &self.agenda {
            let needs = &ground.operator(entry.operator).needs;
            needs.iter().for_each(|&need| self.demand[need as usize] += 1);
        }
    }

    /// How long a step should wait: longest if it empties or refills a number, then if it undoes a
    /// part of the goal, and else by how many others it takes something from.
    fn delay(&self, ground: &Ground, operator: &Operator) -> (bool, bool, u32) {
        let spent = || operator.spending().filter(|need| need.1).map(|need| need.0);
        let hindered: u32 = spent().map(|need| self.demand[need as usize] - 1).sum();
        // Where steps walk, the route matters more than that count.
        let hindered = if ground.has_walks { hindered.min(1) } else { hindered };
        (operator.is_reset, spent().any(|need| !ground.quotas.get(need).is_empty()), hindered)
    }

    /// The entry to run next, and the operator to run it with: the nearest of those that wait least.
    fn next(&self, ground: &Ground, frame: &Frame<'_>) -> Option<(usize, OperatorId)> {
        let (here, mut best, mut least) = (frame.here(), None, ((true, true, u32::MAX), 0.0));
        for (index, entry) in self.agenda.iter().enumerate() {
            let model = ground.operator(entry.operator);
            let delay = self.delay(ground, model);
            let class = ground.classes.get(model.class);
            frame.store.charge(5 + 8 * class.len());
            for &id in class {
                let operator = ground.operator(id);
                let key = (delay, operator.travel_from(here) + operator.floor - model.floor);
                let lacks = |need| is_amount(ground, need) || !ground.holds(need, frame);
                if key < least
                    && ground.is_ready(id, frame)
                    && operator.provides.iter().any(|link| lacks(link.id))
                    && !self.refused.contains(&id)
                {
                    (best, least) = (Some((index, id)), key);
                }
            }
        }
        best
    }

    /// Another operator that can do now what an entry was meant for.
    fn repair(
        &self,
        ground: &Ground,
        plan: &RelaxedPlan,
        frame: &Frame<'_>,
    ) -> Option<(usize, OperatorId)> {
        let is_missed = |&need: &NeedId| {
            plan.wants(need)
                && (self.demand[need as usize] > 0 || !ground.quotas.get(need).is_empty())
                && !ground.holds(need, frame)
        };
        let price = |id: OperatorId| {
            let travel = ground.operator(id).travel_from(frame.here());
            travel + f64::from(plan.exploration.weights[id as usize])
        };
        self.agenda.iter().enumerate().find_map(|(index, entry)| {
            let needs = ground.operator(entry.operator).provides.iter().map(|link| link.id);
            let links = needs.filter(is_missed).flat_map(|need| ground.achievers.get(need));
            let sure = links.inspect(|_| frame.store.charge(6)).filter(|link| link.gain > 0.0);
            let ready = (sure.map(|link| link.id))
                .filter(|id| ground.is_ready(*id, frame) && !self.refused.contains(id));
            ready.min_by(|&a, &b| price(a).total_cmp(&price(b))).map(|id| (index, id))
        })
    }
}

/// Whether more of it may be wanted even though it holds.
fn is_amount(ground: &Ground, need: NeedId) -> bool {
    matches!(ground.needs[need as usize], Need::AtLeast { .. })
}
