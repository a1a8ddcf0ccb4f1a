//! Random small changes to the order and the targets of a plan.
//!
//! They mostly move whole visits. A visit is a walk and all that is done before the next one. Where
//! nothing walks, it is a run of equal steps.

use std::ops::Range;

use fastrand::Rng;

use crate::ground::{Ground, OperatorId};
use crate::model::Position;
use crate::search::replay::Plan;

/// A plan, cut into visits.
#[derive(Debug, Default)]
pub struct Route {
    pub operators: Vec<OperatorId>,
    /// Where each visit begins, and last where all end.
    starts: Vec<usize>,
    /// By visit.
    places: Vec<Position>,
}

/// A number below `count`, the same on every platform.
pub fn below(random: &mut Rng, count: usize) -> usize {
    random.u32(..count.max(1) as u32) as usize
}

/// The nearest of a few random choices, so that near ones are likely and none is ruled out.
fn near(random: &mut Rng, count: usize, distance: impl Fn(usize) -> f64) -> usize {
    let tries = 1 + below(random, count.min(16).max(count / 2));
    let choices = (0..tries).map(|_| below(random, count)).map(|it| (distance(it), it));
    choices.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |choice| choice.1)
}

impl Route {
    pub fn load(&mut self, ground: &Ground, plan: &Plan, mut here: Position) {
        self.operators.clear();
        self.starts.clear();
        self.places.clear();
        for (index, step) in plan.steps.iter().enumerate() {
            let place = ground.operator(step.operator).place;
            let is_other = self.operators.last() != Some(&step.operator);
            here = place.map_or(here, |place| place.0);
            if index == 0 || is_other && (place.is_some() || !ground.has_walks) {
                self.starts.push(index);
                self.places.push(here);
            }
            self.operators.push(step.operator);
        }
        self.starts.push(plan.steps.len());
    }

    pub fn visits(&self) -> usize {
        self.places.len()
    }

    /// Writes a changed copy of the operators, of which there is at least one.
    pub fn edit(&self, ground: &Ground, random: &mut Rng, edited: &mut Vec<OperatorId>) {
        edited.clone_from(&self.operators);
        let visit = below(random, self.visits());
        match below(random, 17) {
            0..4 => self.relocate(visit, random, edited),
            4..7 => self.reverse(visit, random, edited),
            7..10 => self.exchange(visit, random, edited),
            10..15 => self.replace(ground, visit, random, edited),
            15 => drop(edited.drain(self.part(visit, random))),
            _ => self.repeat(visit, random, edited),
        }
    }

    fn steps(&self, visits: Range<usize>) -> Range<usize> {
        self.starts[visits.start]..self.starts[visits.end]
    }

    /// Seldom one that is at the very place, which is usually the visit being moved.
    fn visit_near(&self, place: Position, random: &mut Rng) -> usize {
        let shuns_place = below(random, 4) > 0;
        near(random, self.visits(), |visit| match self.places[visit].distance_to(place) {
            0.0 if shuns_place => f64::INFINITY,
            distance => distance,
        })
    }

    /// A few visits from this one on, and now and then many.
    fn stretch(&self, visit: usize, end: usize, random: &mut Rng) -> Range<usize> {
        let most = if below(random, 4) == 0 { end - visit } else { 3.min(end - visit) };
        self.steps(visit..visit + 1 + below(random, most))
    }

    /// The steps of a visit, or some of them.
    fn part(&self, visit: usize, random: &mut Rng) -> Range<usize> {
        let all = self.steps(visit..visit + 1);
        let cut = all.start + below(random, all.len());
        [all.clone(), cut..all.end, cut..cut + 1][below(random, 3)].clone()
    }

    /// Moves some steps to just before or after a visit near this place.
    fn move_near(
        &self,
        steps: Range<usize>,
        place: Position,
        random: &mut Rng,
        edited: &mut [OperatorId],
    ) {
        let to = self.starts[self.visit_near(place, random) + below(random, 2)];
        if to < steps.start {
            edited[to..steps.end].rotate_right(steps.len());
        } else if to > steps.end {
            edited[steps.start..to].rotate_left(steps.len());
        }
    }

    fn relocate(&self, visit: usize, random: &mut Rng, edited: &mut [OperatorId]) {
        let steps = match below(random, 4) {
            0 => self.part(visit, random),
            _ => self.stretch(visit, self.visits(), random),
        };
        self.move_near(steps, self.places[visit], random, edited);
    }

    /// Does a step once more, such as a refill on the way past.
    fn repeat(&self, visit: usize, random: &mut Rng, edited: &mut Vec<OperatorId>) {
        let to = self.starts[self.visit_near(self.places[visit], random) + below(random, 2)];
        edited.insert(to, self.operators[self.starts[visit]]);
    }

    /// Walks a part of the route the other way round.
    fn reverse(&self, visit: usize, random: &mut Rng, edited: &mut [OperatorId]) {
        let other = self.visit_near(self.places[visit], random);
        let (first, last) = (visit.min(other), visit.max(other));
        let visits = match below(random, 8) {
            0 => [0..visit + 1, visit..self.visits()][below(random, 2)].clone(),
            1..4 => first..last,
            _ => first + 1..last + 1,
        };
        let steps = visits.clone().rev().flat_map(|it| &self.operators[self.steps(it..it + 1)]);
        edited[self.steps(visits)].iter_mut().zip(steps).for_each(|(slot, &id)| *slot = id);
    }

    fn exchange(&self, visit: usize, random: &mut Rng, edited: &mut [OperatorId]) {
        let other = self.visit_near(self.places[visit], random);
        let (first, last) = (visit.min(other), visit.max(other));
        let (early, late) = match below(random, 2) {
            _ if first == last => return,
            0 => (self.steps(first..first + 1), self.steps(last..last + 1)),
            _ => (self.stretch(first, last, random), self.stretch(last, self.visits(), random)),
        };
        let order = [late.clone(), early.end..late.start, early.clone()].into_iter().flatten();
        let slots = edited[early.start..late.end].iter_mut();
        slots.zip(order).for_each(|(slot, step)| *slot = self.operators[step]);
    }

    /// Gives a step another target, or has another action do its job.
    fn replace(&self, ground: &Ground, visit: usize, random: &mut Rng, edited: &mut [OperatorId]) {
        let mut steps = self.steps(visit..visit + 1);
        let old = self.operators[steps.start + below(random, steps.len()) * below(random, 2)];
        let (siblings, provides) = (ground.siblings(old), &ground.operator(old).provides);
        let anchor = match below(random, 2) {
            0 => self.places[(visit + below(random, 3)).saturating_sub(1).min(self.visits() - 1)],
            _ => self.places[below(random, self.visits())],
        };
        let place = |id: OperatorId| ground.operator(id).place.map_or(anchor, |place| place.0);
        let new = match provides.get(below(random, provides.len())) {
            Some(link) if siblings.len() == 1 || below(random, 4) == 0 => {
                let others = ground.achievers.get(link.id);
                others[near(random, others.len(), |it| place(others[it].id).distance_to(anchor))].id
            }
            _ => {
                let id = |index: usize| siblings.start + index as OperatorId;
                id(near(random, siblings.len(), |it| place(id(it)).distance_to(anchor)))
            }
        };
        match below(random, 8) {
            0 => steps = 0..edited.len(),
            1 => steps = self.part(visit, random),
            _ => {}
        }
        edited[steps.clone()].iter_mut().filter(|id| **id == old).for_each(|id| *id = new);
        if below(random, 2) == 0 {
            self.move_near(steps, place(new), random, edited);
        }
    }
}
