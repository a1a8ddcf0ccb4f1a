//! Why an agent thinks.

use crate::topics::Topic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trigger {
    Started,
    Changed(Topic),
    /// A delay ran out, or it is time to poll script.
    Timer,
    StepEnded,
    SearchEnded,
    PlaceFreed,
    ClaimLost,
    Knowledge,
    Settings,
    Replan,
    /// Its walk needs a new path.
    Route,
}
