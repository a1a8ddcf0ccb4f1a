//! An account in words.

use std::fmt;

use goap_planner::embed::TOLERANCE;

use super::account::{Account, Contest, Progress, Situation, Stillness};
use crate::decide::Hindrance;
use crate::reason::NoPlan;

/// How many of a plan's steps a sentence names.
const NAMED_STEPS: usize = 12;

/// A number as a sentence shows it.
fn figure(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0 + 0.0
}

/// Two numbers as a sentence shows them, with enough digits to tell them apart.
fn figures(numbers: [f64; 2]) -> [f64; 2] {
    let short = numbers.map(figure);
    if short[0] == short[1] { numbers.map(|it| (it * 1e6).round() / 1e6) } else { short }
}

/// A goal's name and the words on it, with a full stop unless they end in one.
pub(crate) fn sentence(name: &str, words: &str) -> String {
    let stop = if words.ends_with(['.', '?']) { "" } else { "." };
    format!("{name} {words}{stop}")
}

impl Account {
    /// In a sentence or two on the goal that is called `name`.
    pub fn words(&self, name: &str) -> String {
        match (&self.situation, &self.undoer) {
            (Situation::TooDeep, _) => NoPlan::TooDeep.to_string(),
            (situation, None) => sentence(name, &situation.to_string()),
            (situation, Some(undoer)) => sentence(
                name,
                &format!(
                    "keeps starting over, since {undoer} undoes its steps. Just now it {situation}"
                ),
            ),
        }
    }
}

fn still(stillness: Option<Stillness>) -> &'static str {
    match stillness {
        Some(Stillness::Manual) => ". The agent is manual, and waits for advance()",
        Some(Stillness::Paused) => ". The agent is paused",
        None => "",
    }
}

/// The words follow the goal's name.
impl fmt::Display for Situation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pursued(utility, progress) => {
                write!(f, "is being pursued, with utility {}{progress}", figure(*utility))
            }
            Self::Foreign => write!(f, "is not pursued: {}", NoPlan::Foreign),
            Self::TooDeep => write!(f, "has no account: {}", NoPlan::TooDeep),
            Self::Broken(fault) => write!(f, "is out of use for a bad expression, in {fault}"),
            Self::Disabled => write!(f, "is disabled"),
            Self::Invalid(line) => {
                write!(f, "is invalid: valid_when needs {line}, which does not hold")
            }
            Self::Met { has_conditions: true } => write!(f, "is already met"),
            Self::Met { has_conditions: false } => {
                write!(f, "is already met: it has no conditions")
            }
            Self::Cooling(left) => write!(f, "is cooling down for another {} s", figure(*left)),
            Self::Worthless(utility) => {
                write!(f, "is not wanted: its utility is {}", figure(*utility))
            }
            Self::Unanswered(Some(cause)) => {
                write!(f, "is not wanted: its utility has no answer, since {cause}")
            }
            Self::Unanswered(None) => write!(f, "is not wanted: its _get_utility gave no number"),
            Self::OutOfPlay { is_inside: true } => {
                write!(f, "is not pursued: the agent is not active")
            }
            Self::OutOfPlay { is_inside: false } => {
                write!(f, "is not pursued: the agent is outside the scene tree")
            }
            Self::Searching => write!(f, "is waiting for its search, which is queued or under way"),
            Self::MapNotReady => write!(f, "is waiting: {}", NoPlan::MapNotReady),
            Self::NoPlan(why, contest) => {
                write!(f, "has no plan{}: {why}", if why.may_have_plan() { " yet" } else { "" })?;
                contest
                    .iter()
                    .filter(|it| it.is_lost())
                    .try_for_each(|it| write!(f, ". It is also {it}"))
            }
            Self::Contested(contest) if contest.is_lost() => write!(f, "is {contest}"),
            Self::Contested(contest) => write!(f, "{contest}"),
            Self::Retried(wait, why) => write!(
                f,
                "is tried again in {} s. Its last search found no plan: {why}",
                figure(*wait)
            ),
            Self::Next(None) => write!(f, "has a plan, and its search is queued"),
            Self::Next(stillness) => {
                write!(f, "has a plan, and is next in line{}", still(*stillness))
            }
        }
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Queued => write!(f, ", and its search for a new plan is queued"),
            Self::Waiting(why) => write!(f, ", and waits: {why}"),
            Self::Steps { steps, shortfall, hands_missing, stillness } => {
                let (named, rest) = steps.split_at(steps.len().min(NAMED_STEPS));
                write!(f, ": {}", named.join(", then "))?;
                if !rest.is_empty() {
                    write!(f, ", and {} more", rest.len())?;
                }
                shortfall.iter().try_for_each(|why| write!(f, ". The plan is partial: {why}"))?;
                match hands_missing {
                    Some(0) => write!(f, ". It waits for others to take what they have reserved")?,
                    Some(count) => write!(f, ". It waits for {count} more of its crew")?,
                    None => {}
                }
                f.write_str(still(*stillness))
            }
        }
    }
}

/// The words follow "is" if the contest is lost, and else the goal's name.
impl fmt::Display for Contest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { rival, step, .. }, [own, theirs]) = (self, figures(self.utilities));
        let is_tie = (self.utilities[0] - self.utilities[1]).abs() <= TOLERANCE;
        match self.hindrance {
            Hindrance::Outscored if is_tie => {
                write!(f, "outscored: it ties at {own} with {rival}, which comes first in the tree")
            }
            Hindrance::Margin if is_tie => write!(
                f,
                "outscored: it ties at {own} with {rival}, which is already being pursued"
            ),
            Hindrance::Outscored => {
                write!(f, "outscored: its utility is {own}, and that of {rival} is {theirs}")?;
                match self.is_rival_retried {
                    true => {
                        write!(f, ". It waits while {rival}, which had no plan, is searched again")
                    }
                    false => Ok(()),
                }
            }
            Hindrance::Margin => write!(
                f,
                "within the margin: its utility of {own} does not exceed the {theirs} of {rival} by more than the switch_margin of {}",
                figure(self.margin)
            ),
            Hindrance::Ordered => write!(f, "must wait, since the agent has an order"),
            Hindrance::AfterGoal => {
                write!(f, "outscores {rival}, but its takeover_mode lets that goal end first")
            }
            Hindrance::Uninterruptible => {
                write!(f, "outscores {rival}, but must wait for {step}, which is not interruptible")
            }
            Hindrance::Committed(left) => {
                write!(
                    f,
                    "outscores {rival}, but must wait {} s for the min_commit_time of {step}",
                    figure(left)
                )
            }
        }
    }
}
