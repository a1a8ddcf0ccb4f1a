//! Scores a goal against the present facts.

use std::rc::Rc;

use goap_planner::embed::{Context, Expr, NoAnswer, Simulation, Snapshot};
use smallvec::SmallVec;

use crate::behavior::{BehaviorSet, GoalDef};
use crate::ids::NodeId;
use crate::script::ScriptHost;

/// A goal's utility, or why it has none: for this reason, or else because its script gave no number.
pub(crate) type Utility = Result<f64, Option<NoAnswer>>;

/// Whether a goal may be pursued, and if not, the first reason why.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rating {
    Open,
    Disabled,
    Broken,
    /// The line of `valid_when` with this index does not hold.
    Invalid(usize),
    Met,
    /// For this many more seconds.
    Cooling(f64),
    /// Its utility is not above 0.
    Worthless,
    /// Its utility has no answer, for this reason or else because its script gave no number.
    Unanswered(Option<NoAnswer>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Score {
    pub rating: Rating,
    /// 0 where it has no answer, or was not needed.
    pub utility: f64,
}

/// A score for each goal of a behaviour set.
#[derive(Clone, Debug)]
pub(crate) struct Scores {
    pub behaviors: Rc<BehaviorSet>,
    pub goals: SmallVec<[Score; 6]>,
}

impl Score {
    pub fn new(rating: Rating, utility: Utility) -> Self {
        let rating = match utility {
            Err(cause) if rating == Rating::Open => Rating::Unanswered(cause),
            Ok(utility) if rating == Rating::Open && utility <= 0.0 => Rating::Worthless,
            _ => rating,
        };
        Self { rating, utility: utility.unwrap_or(0.0) }
    }
}

impl Scores {
    /// The index of a goal that could be pursued.
    pub fn open_index(&self, goal: NodeId) -> Option<usize> {
        self.behaviors.goal_index(goal).filter(|&it| self.goals[it].rating == Rating::Open)
    }
}

/// The index of the first of a goal's conditions that does not hold.
pub(super) fn first_unmet(
    state: &Simulation<'_>,
    conditions: &[Expr],
    host: &mut ScriptHost<'_>,
) -> Option<usize> {
    conditions.iter().position(|it| state.holds(&it.root, Context::GOAL, host) != Ok(true))
}

/// Whether a goal is in use, and its conditions hold.
pub(crate) fn is_met(goal: &GoalDef, snapshot: &Snapshot, host: &mut ScriptHost<'_>) -> bool {
    goal.usable().is_some_and(|it| {
        first_unmet(&Simulation::new(snapshot), &it.goal.conditions, host).is_none()
    })
}

pub(crate) struct Judge<'a> {
    goal: &'a GoalDef,
    state: Simulation<'a>,
    host: ScriptHost<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(goal: &'a GoalDef, snapshot: &'a Snapshot, host: ScriptHost<'a>) -> Self {
        Self { goal, state: Simulation::new(snapshot), host }
    }

    pub fn rating(&mut self, is_current: bool, cooldown: Option<f64>) -> Rating {
        let Ok(rules) = &self.goal.rules else { return Rating::Broken };
        let mut unmet = |conditions: &[Expr]| first_unmet(&self.state, conditions, &mut self.host);
        // Meeting a goal often makes it invalid too, and it must still count as achieved.
        if self.goal.disabled {
            Rating::Disabled
        } else if is_current && unmet(&rules.goal.conditions).is_none() {
            Rating::Met
        } else if let Some(line) = unmet(&rules.valid_when) {
            Rating::Invalid(line)
        } else if !is_current && unmet(&rules.goal.conditions).is_none() {
            Rating::Met
        } else {
            cooldown.map_or(Rating::Open, Rating::Cooling)
        }
    }

    pub fn utility(&mut self) -> Utility {
        let Ok(rules) = &self.goal.rules else { return Ok(0.0) };
        let ScriptHost { game, agent, .. } = self.host;
        let (node, settings) = (self.goal.node, self.goal.settings);
        let raw = match &rules.utility {
            _ if settings.scripted => game.utility(node, agent).ok_or(None)?,
            Some(it) => self.state.evaluate(&it.root, Context::GOAL, &mut self.host)?.number()?,
            None => 1.0,
        };
        let finite = |it: f64| it.is_finite().then_some(it).ok_or(Some(NoAnswer::NotFinite));
        if settings.has_curve { finite(game.reshape(node, finite(raw)?)) } else { finite(raw) }
    }
}
