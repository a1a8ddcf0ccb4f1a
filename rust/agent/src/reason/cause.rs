//! The kinds of reason that games may test for.

use goap_planner::embed::{Obstacle, Outcome, Status};

macro_rules! causes {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// Why a goal is not pursued, or a plan is not a full one.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Cause {
            $($(#[$doc])* $variant,)*
        }

        impl Cause {
            /// Every one of them.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// What games call it. No name ever changes.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

causes! {
    /// Nothing brings a condition about.
    MissingFact = "missing_fact",
    /// An action has no target that will do.
    NoTarget = "no_target",
    /// Others hold the targets.
    Claimed = "claimed",
    /// A target cannot be walked to.
    NoPath = "no_path",
    /// An action cools down, has failed, or is not among those allowed.
    Barred = "barred",
    /// Script turns an action down.
    Refused = "refused",
    /// An expression has no answer.
    NoAnswer = "no_answer",
    /// Every plan has more than `max_steps`.
    TooLong = "too_long",
    /// The search gave up.
    Limit = "limit",
    /// Each plan fails when it is checked.
    Unstable = "unstable",
    /// The map is not ready.
    NotReady = "not_ready",
    /// Another goal scores more, or not enough less.
    Outscored = "outscored",
    /// Another goal keeps undoing its steps.
    Undone = "undone",
    /// It waits for a step to end, for its search, or for its turn.
    Waiting = "waiting",
    /// Its conditions hold.
    Met = "met",
    /// Its `valid_when` does not hold.
    Invalid = "invalid",
    /// It cools down.
    CoolingDown = "cooling_down",
    /// Its utility is not above 0.
    Unwanted = "unwanted",
    /// It is disabled.
    Disabled = "disabled",
    /// It has a bad expression.
    BadExpression = "bad_expression",
    /// The agent is out of play.
    Inactive = "inactive",
    /// It is not the agent's.
    UnknownGoal = "unknown_goal",
    /// The addon failed, or script asks without end.
    Error = "error",
}

impl Cause {
    /// Why a search found no full plan, if it did not.
    pub(crate) fn of_search(outcome: &Outcome) -> Option<Self> {
        match (outcome.status, outcome.obstacle) {
            (Status::Found, _) => None,
            (Status::Limit, _) | (_, None) => Some(Self::Limit),
            (_, Some(Obstacle::MissingFact)) => Some(Self::MissingFact),
            (_, Some(Obstacle::NoTarget(_))) => Some(Self::NoTarget),
            (_, Some(Obstacle::Claimed)) => Some(Self::Claimed),
            (_, Some(Obstacle::Barred)) => Some(Self::Barred),
            (_, Some(Obstacle::NoPath)) => Some(Self::NoPath),
            (_, Some(Obstacle::Refused)) => Some(Self::Refused),
            (_, Some(Obstacle::NoAnswer)) => Some(Self::NoAnswer),
            (_, Some(Obstacle::TooLong)) => Some(Self::TooLong),
        }
    }
}
