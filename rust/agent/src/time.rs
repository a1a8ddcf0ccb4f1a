//! Comparing moments of game time.

/// Sums of frame lengths fall a hair short of round times.
pub(crate) const TIME_TOLERANCE: f64 = 1e-6;

pub(crate) fn has_come(time: f64, now: f64) -> bool {
    now + TIME_TOLERANCE >= time
}
