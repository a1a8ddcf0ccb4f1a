//! The limit on a turn of thought or of search.

use std::time::Instant;

/// How long thinking may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pace {
    Until(Instant),
    /// The same for an agent that needs its plan within the frame, so searches begin on this thread.
    Urgent(Instant),
    /// For as long as the searches take.
    Wait,
}

impl Pace {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Until(deadline) | Self::Urgent(deadline) if Instant::now() >= deadline)
    }
}
