//! An independent answer: the `pathfinding` crate's Dijkstra over [`Simulation`].

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use pathfinding::prelude::dijkstra_reach;

use super::setup::{Game, Setup};
use crate::embed::*;
use crate::expand::Gap;
use crate::model::Exact;

/// The oracle gives up after this many states.
const MAX_STATES: usize = 250;

/// It counts costs in whole billionths.
const SCALE: f64 = 1e9;

type Key = (Vec<(Owner, Name, Exact)>, Option<[u32; 3]>, u32);

#[derive(Clone)]
struct State<'a>(Rc<(Simulation<'a>, Key)>);

impl<'a> State<'a> {
    fn new(simulation: Simulation<'a>, depth: u32) -> Self {
        let Simulation { changes, walked_to, .. } = &simulation;
        let mut changes: Vec<_> =
            changes.iter().map(|it| (it.owner, it.name, Exact(it.value.clone()))).collect();
        changes.sort_by_key(|change| (change.0, change.1));
        let key = (changes, walked_to.map(Position::bits), depth);
        Self(Rc::new((simulation, key)))
    }
}

impl Hash for State<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.1.hash(hasher);
    }
}

impl PartialEq for State<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.1 == other.0.1
    }
}

impl Eq for State<'_> {}

/// The goal's unmet conditions in a state, and their numeric shortfall in millionths.
pub fn gap(setup: &Setup, state: &Simulation<'_>) -> (usize, u64) {
    let host = &mut Game::default();
    let conditions = setup.goal.conditions.iter().map(|condition| &condition.root);
    let unmet: Vec<_> =
        conditions.filter(|node| !state.holds(node, Context::GOAL, host).unwrap()).collect();
    let shortfall = unmet.iter().filter_map(|node| {
        let (sides, ..) = crate::task::comparison(node)?;
        let [left, right] =
            sides.map(|side| state.evaluate(side, Context::GOAL, host).ok()?.as_number());
        Some(left.zip(right).map_or(Gap::NO_ANSWER, |(left, right)| (left - right).abs()))
    });
    (unmet.len(), (shortfall.sum::<f64>() * 1e6).round() as u64)
}

/// The least gap and its least cost from a state, unless there are too many states to tell.
pub fn closest(setup: &Setup, from: Simulation<'_>, max_steps: u32) -> Option<((usize, u64), f64)> {
    let mut best = ((usize::MAX, 0), 0.0);
    let start = State::new(from, 0);
    for (count, item) in
        dijkstra_reach(&start, |state| successors(setup, state, max_steps)).enumerate()
    {
        let gap = gap(setup, &item.node.0.0);
        if gap < best.0 {
            best = (gap, item.total_cost as f64 / SCALE);
        }
        if gap.0 == 0 {
            break;
        }
        if count == MAX_STATES {
            return None;
        }
    }
    Some(best)
}

fn successors<'a>(setup: &Setup, state: &State<'a>, max_steps: u32) -> Vec<(State<'a>, u128)> {
    let (simulation, (.., depth)) = &*state.0;
    let (host, mut found) = (&mut Game::default(), Vec::new());
    for (index, action) in
        setup.actions.iter().enumerate().filter(|_| max_steps == 0 || *depth < max_steps)
    {
        let targets: Vec<Value> = match &action.targeting {
            Targeting::None => vec![Value::Null],
            Targeting::Object(id) => vec![Value::Object(*id)],
            Targeting::Group(group) => {
                setup.snapshot.known_members(*group).map(Value::Object).collect()
            }
            Targeting::Points(points) => {
                match simulation.evaluate(&points.root, Context::GOAL, host) {
                    Ok(Value::List(points)) => {
                        points.items().iter().map(|it| it.value.clone()).collect()
                    }
                    _ => Vec::new(),
                }
            }
            Targeting::Fact(fact) => {
                simulation.evaluate(&fact.root, Context::GOAL, host).into_iter().collect()
            }
        };
        for target in targets {
            let mut next = simulation.clone();
            if let Ok(cost) = next.step(index, action, &target, host) {
                found.push((
                    State::new(next, depth + u32::from(max_steps > 0)),
                    (cost * SCALE).round() as u128,
                ));
            }
        }
    }
    found
}

/// Replays steps, and holds their costs and distances against the simulation's.
pub fn replay<'a>(setup: &'a Setup, steps: &[Step]) -> Simulation<'a> {
    let (mut state, host) = (Simulation::new(&setup.snapshot), &mut Game::default());
    for step in steps {
        let action = &setup.actions[step.action];
        assert_eq!(
            state.distance(step.action, action, &step.target, host),
            Ok(Some(step.distance)),
            "{step:?}"
        );
        assert_eq!(state.step(step.action, action, &step.target, host), Ok(step.cost), "{step:?}");
    }
    state
}
