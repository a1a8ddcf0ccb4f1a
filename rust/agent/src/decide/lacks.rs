//! The conditions that were false when a goal was found to have no plan.
//!
//! They are looked at again when what they read changes, which costs far less than a search. If one
//! has come true, the goal is retried at once.

use std::rc::Rc;
use std::sync::Arc;

use goap_planner::embed::{
    Action, Context, Dependency, Expr, NoHost, Simulation, Snapshot, Targeting, Value,
};

use super::Trigger;
use crate::behavior::{BehaviorSet, CompiledGoal, GoalDef, Reads};
use crate::time::has_come;
use crate::topics::{Topic, Topics};

/// The seconds between two looks, for each evaluation that a look takes. One at a large group is rare.
const REST_PER_EVALUATION: f64 = 0.0005;

const MANY_OBJECTS: usize = 64;

#[derive(Debug)]
enum Lack {
    /// The goal's condition with this index.
    Condition(Rc<GoalDef>, usize),
    /// The action's requirement with this index, for any of its targets.
    Requirement(Arc<Action>, usize),
    /// A target that meets all that the action asks of it.
    Target(Arc<Action>),
}

#[derive(Debug, Default)]
pub(crate) struct Lacks {
    list: Vec<Lack>,
    /// What they read.
    topics: Topics,
    /// The groups and the map, whose changes may give a plan though no condition comes true.
    surroundings: Topics,
    /// Whether some condition depends on script or on where things are, and so cannot be listed.
    is_incomplete: bool,
    is_unknown: bool,
    /// What has changed since the last look, and the earliest time for the next.
    news: Option<Trigger>,
    look_at: f64,
}

fn is_of_facts(condition: &Expr) -> bool {
    let is_other = |it| {
        matches!(
            it,
            Dependency::Script(..)
                | Dependency::Distance
                | Dependency::Here
                | Dependency::Surroundings
                | Dependency::Sight
                | Dependency::Chance
        )
    };
    !condition.root.dependencies().any(is_other)
}

fn is_of_target(condition: &Expr) -> bool {
    condition.root.dependencies().any(|it| matches!(it, Dependency::Target))
}

impl Lack {
    fn conditions(&self) -> Vec<&Expr> {
        match self {
            Self::Condition(goal, line) => {
                goal.rules.iter().map(|it| &it.goal.conditions[*line]).collect()
            }
            Self::Requirement(action, line) => vec![&action.requires[*line]],
            Self::Target(action) => {
                action.requires.iter().filter(|it| is_of_target(it) && is_of_facts(it)).collect()
            }
        }
    }

    /// The action whose targets it is about, if it is about any.
    fn targeted(&self) -> Option<&Action> {
        match self {
            Self::Requirement(action, line) if is_of_target(&action.requires[*line]) => {
                Some(action)
            }
            Self::Target(action) => Some(action),
            Self::Condition(..) | Self::Requirement(..) => None,
        }
    }

    fn key(&self) -> (usize, Option<usize>) {
        match self {
            Self::Condition(goal, line) => (Rc::as_ptr(goal).addr(), Some(*line)),
            Self::Requirement(action, line) => (Arc::as_ptr(action).addr(), Some(*line)),
            Self::Target(action) => (Arc::as_ptr(action).addr(), None),
        }
    }

    fn is_met(&self, snapshot: &Snapshot, evaluations: &mut u32) -> bool {
        let (state, conditions) = (Simulation::new(snapshot), self.conditions());
        let mut holds = |target: &Value| {
            *evaluations += 1;
            let context = Context { target, ..Context::GOAL };
            conditions.iter().all(|it| state.holds(&it.root, context, &mut NoHost) == Ok(true))
        };
        match self.targeted().map(|action| &action.targeting) {
            None | Some(Targeting::None) => holds(&Value::Null),
            // Points move with what they come from, so only a search can tell.
            Some(Targeting::Points(_)) => true,
            Some(Targeting::Object(object)) => holds(&Value::Object(*object)),
            Some(Targeting::Fact(fact)) => (state.evaluate(&fact.root, Context::GOAL, &mut NoHost))
                .is_ok_and(|it| matches!(it, Value::Object(_) | Value::Position(_)) && holds(&it)),
            Some(Targeting::Group(group)) => snapshot.groups.members(*group).iter().any(|member| {
                snapshot.known.as_ref().is_none_or(|known| known.contains(member))
                    && holds(&Value::Object(*member))
            }),
        }
    }

    fn note_reads(&self, reads: &mut Reads) {
        self.conditions().into_iter().for_each(|condition| reads.add(&condition.root));
        match self.targeted().map(|action| &action.targeting) {
            Some(Targeting::Group(group)) => reads.topics.add(Topic::Group(*group)),
            Some(Targeting::Fact(fact)) => reads.add(&fact.root),
            None | Some(Targeting::None | Targeting::Object(_) | Targeting::Points(_)) => {}
        }
    }
}

impl Lacks {
    /// What the goal at `index` lacks in a snapshot.
    pub fn of(behaviors: &BehaviorSet, index: usize, snapshot: &Snapshot) -> Self {
        let goal = &behaviors.goals[index];
        let (Ok(rules), Some(compiled)) = (&goal.rules, behaviors.compiled_goal(index)) else {
            return Lacks::default();
        };
        let lines = 0..rules.goal.conditions.len();
        let mut list: Vec<_> = lines.map(|line| Lack::Condition(goal.clone(), line)).collect();
        for action in
            compiled.task.relevant_actions().iter().map(|&it| &behaviors.actions[it].action)
        {
            list.extend((0..action.requires.len()).map(|it| Lack::Requirement(action.clone(), it)));
            list.extend(
                (action.targeting != Targeting::None).then(|| Lack::Target(action.clone())),
            );
        }
        let count = list.len();
        list.retain(|lack| lack.conditions().into_iter().all(is_of_facts));
        let is_incomplete =
            compiled.is_polled || compiled.has_points || compiled.uses_chance || list.len() < count;

        list.retain(|lack| !lack.is_met(snapshot, &mut 0));
        let (mut reads, mut surroundings) = (Reads::default(), Topics::default());
        list.iter().for_each(|lack| lack.note_reads(&mut reads));
        for topic in compiled
            .depends_on
            .iter()
            .filter(|it| matches!(it, Topic::Group(_) | Topic::Map | Topic::Crews))
        {
            surroundings.add(topic);
        }
        Lacks { list, topics: reads.topics, surroundings, is_incomplete, ..Lacks::default() }
    }

    /// For a goal that was not looked into. Nothing is the same as this.
    pub fn unknown() -> Self {
        Self { is_unknown: true, is_incomplete: true, ..Self::default() }
    }

    /// Whether finding a goal's lacks takes a pass over many objects.
    pub fn are_costly(compiled: &CompiledGoal, snapshot: &Snapshot) -> bool {
        let sizes = compiled.depends_on.groups().map(|it| snapshot.groups.members(it).len());
        sizes.sum::<usize>() > MANY_OBJECTS
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        !self.is_unknown && self.list.iter().map(Lack::key).eq(other.list.iter().map(Lack::key))
    }

    /// Whether every condition that the search could have lacked is watched.
    pub(super) fn tells_all(&self) -> bool {
        !self.is_incomplete
    }

    pub(super) fn surroundings(&self) -> &Topics {
        &self.surroundings
    }

    pub(super) fn hear(&mut self, change: impl Fn(&Topics) -> Option<Trigger>) {
        self.news = change(&self.topics).or(self.news);
    }

    pub(super) fn has_news(&self) -> bool {
        self.news.is_some()
    }

    pub(super) fn forget_news(&mut self) {
        self.news = None;
    }

    /// The change by which one of them has come true, if one has.
    pub(super) fn look(&mut self, now: f64, view: impl FnOnce() -> Snapshot) -> Option<Trigger> {
        let trigger = self.news.take_if(|_| has_come(self.look_at, now))?;
        let (snapshot, mut evaluations) = (view(), 0);
        let is_met = self.list.iter().any(|lack| lack.is_met(&snapshot, &mut evaluations));
        self.look_at = now + f64::from(evaluations) * REST_PER_EVALUATION;
        is_met.then_some(trigger)
    }
}
