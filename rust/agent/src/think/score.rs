//! Scores an agent's goals against the present facts.

use std::rc::Rc;

use goap_planner::embed::{Context, Expr, NoAnswer, Position, Simulation, Snapshot};
use smallvec::SmallVec;

use crate::behavior::{BehaviorSet, GoalDef};
use crate::host::Game;
use crate::ids::{AgentId, NodeId};
use crate::searching::Asker;
use crate::session::{Flow, Session};

/// A goal's utility, or why it has none: for this reason, or else because its script gave no number.
type Utility = Result<f64, Option<NoAnswer>>;

/// The utilities that have been asked for while script works one out.
pub(crate) type Utilities = rustc_hash::FxHashMap<(AgentId, NodeId), Utility>;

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
#[derive(Debug)]
pub(crate) struct Scores {
    pub behaviors: Rc<BehaviorSet>,
    pub goals: SmallVec<[Score; 6]>,
}

impl Session<'_> {
    pub(super) fn score(&mut self, id: AgentId, behaviors: &Rc<BehaviorSet>) -> Flow<Scores> {
        let scores = self.rate_goals(id, behaviors, false);
        self.still(id).map(|()| scores)
    }

    /// [`Self::score`] for an agent that need not be in play. With `thorough`, utilities are worked
    /// out even for goals that cannot be pursued.
    pub(crate) fn rate_goals(
        &mut self,
        id: AgentId,
        behaviors: &Rc<BehaviorSet>,
        thorough: bool,
    ) -> Scores {
        let mut snapshot = self.scoring_view(id, behaviors);
        let mut goals = SmallVec::new();
        for goal in &behaviors.goals {
            let agent = &self.agents[id];
            snapshot.initial = agent.initial(goal.node).cloned().unwrap_or_default();
            let is_current = agent.intent.as_ref().is_some_and(|it| it.goal == goal.node);
            let cooldown = agent.memory.cooldown(goal.node, agent.clock);
            let rating =
                self.judge(id, behaviors, goal, &snapshot, |it| it.rating(is_current, cooldown));
            let is_needed =
                thorough || rating == Rating::Open || is_current && rating == Rating::Met;
            let utility =
                if is_needed { self.weigh(id, behaviors, goal, &snapshot) } else { Ok(0.0) };
            let rating = match utility {
                Err(cause) if rating == Rating::Open => Rating::Unanswered(cause),
                Ok(utility) if rating == Rating::Open && utility <= 0.0 => Rating::Worthless,
                _ => rating,
            };
            goals.push(Score { rating, utility: utility.unwrap_or(0.0) });
        }
        Scores { behaviors: behaviors.clone(), goals }
    }

    /// The utility of the goal at `index` alone, if it has an answer.
    pub(crate) fn utility_of(
        &mut self,
        id: AgentId,
        behaviors: &BehaviorSet,
        index: usize,
    ) -> Option<f64> {
        let (goal, mut snapshot) = (&behaviors.goals[index], self.scoring_view(id, behaviors));
        snapshot.initial = self.agents[id].initial(goal.node).cloned().unwrap_or_default();
        self.weigh(id, behaviors, goal, &snapshot).ok()
    }

    /// Script may ask for other goals' utilities. Each is then worked out once, and one that is
    /// asked for from inside itself has no answer there.
    fn weigh(
        &mut self,
        id: AgentId,
        behaviors: &BehaviorSet,
        goal: &GoalDef,
        snapshot: &Snapshot,
    ) -> Utility {
        let Ok(rules) = &goal.rules else { return Ok(0.0) };
        let expression = rules.utility.as_ref();
        if !goal.settings.scripted && !rules.scoring.uses_script {
            return self.judge(id, behaviors, goal, snapshot, |it| it.utility(expression));
        }
        if let Some(known) = self.utilities.get(&(id, goal.node)) {
            return *known;
        }
        let is_outermost = self.utilities.is_empty();
        self.utilities.insert((id, goal.node), Err(None));
        let utility = self.judge(id, behaviors, goal, snapshot, |it| it.utility(expression));
        self.utilities.insert((id, goal.node), utility);
        if is_outermost {
            self.utilities.clear();
        }
        utility
    }

    #[inline]
    fn judge<T>(
        &mut self,
        id: AgentId,
        behaviors: &BehaviorSet,
        goal: &GoalDef,
        snapshot: &Snapshot,
        work: impl FnOnce(&mut Judge<'_>) -> T,
    ) -> T {
        self.outside(|game| {
            let (state, asker) =
                (Simulation::new(snapshot), Asker::new(game, id, behaviors, goal.node));
            work(&mut Judge { game, agent: id, goal, state, asker })
        })
    }

    fn scoring_view(&mut self, id: AgentId, behaviors: &BehaviorSet) -> Snapshot {
        let game = self.game;
        self.refresh_counted(id, &behaviors.scoring, game);
        let here = behaviors.scoring_uses_here.then(|| self.planning_position(id, game).0);
        self.view(id, here.unwrap_or(Position::default()))
    }

    /// Whether the facts meet the conditions of the goal that the agent pursues.
    pub(crate) fn is_intent_met(&mut self, id: AgentId) -> bool {
        let agent = &self.agents[id];
        let (Some(intent), Some(behaviors)) = (&agent.intent, agent.behaviors.clone()) else {
            return false;
        };
        let (node, initial) = (intent.goal, intent.initial.clone());
        let goal = behaviors.goal_index(node).map(|index| &behaviors.goals[index]);
        let Some(rules) = goal.and_then(|goal| goal.usable()) else { return false };
        let snapshot = Snapshot { initial, ..self.scoring_view(id, &behaviors) };
        self.outside(|game| {
            let mut asker = Asker::new(game, id, &behaviors, node);
            first_unmet(&Simulation::new(&snapshot), &rules.goal.conditions, &mut asker).is_none()
        })
    }
}

/// The index of the first of a goal's conditions that does not hold.
pub(super) fn first_unmet(
    state: &Simulation<'_>,
    conditions: &[Expr],
    asker: &mut Asker<'_>,
) -> Option<usize> {
    conditions.iter().position(|it| state.holds(&it.root, Context::GOAL, asker) != Ok(true))
}

struct Judge<'a> {
    game: &'a dyn Game,
    agent: AgentId,
    goal: &'a GoalDef,
    state: Simulation<'a>,
    asker: Asker<'a>,
}

impl Judge<'_> {
    fn rating(&mut self, is_current: bool, cooldown: Option<f64>) -> Rating {
        let Ok(rules) = &self.goal.rules else { return Rating::Broken };
        let mut unmet = |conditions: &[Expr]| first_unmet(&self.state, conditions, &mut self.asker);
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

    fn utility(&mut self, expression: Option<&Expr>) -> Utility {
        let (node, settings) = (self.goal.node, self.goal.settings);
        let raw = match expression {
            _ if settings.scripted => self.game.utility(node, self.agent).ok_or(None)?,
            Some(it) => self.state.evaluate(&it.root, Context::GOAL, &mut self.asker)?.number()?,
            None => 1.0,
        };
        let finite = |it: f64| it.is_finite().then_some(it).ok_or(Some(NoAnswer::NotFinite));
        if settings.has_curve { finite(self.game.reshape(node, finite(raw)?)) } else { finite(raw) }
    }
}
