//! How much of one quantity a relaxed plan needs, makes and uses up.

use crate::ground::NeedId;

#[derive(Clone, Copy, Debug)]
pub struct Account {
    /// Its highest need, and what that asks for.
    pub peak: Option<(NeedId, f64)>,
    /// The least that the goal wants left.
    pub at_end: f64,
    /// The least that is left after the last step that uses some up.
    pub after_last_use: f64,
    pub made: f64,
    pub used: f64,
    /// How often it has been topped up. Recipes that feed each other would go on for ever.
    pub rounds: u32,
    pub is_queued: bool,
}

impl Account {
    pub const EMPTY: Self = Self {
        peak: None,
        at_end: f64::NEG_INFINITY,
        after_last_use: f64::INFINITY,
        made: 0.0,
        used: 0.0,
        rounds: 0,
        is_queued: false,
    };

    /// How much more must be made to reach the highest need once, from this value.
    pub fn below_peak(&self, value: f64) -> f64 {
        self.peak.map_or(0.0, |(_, least)| least - (value + self.made))
    }

    /// How much more must be made in all.
    pub fn deficit(&self, value: f64) -> f64 {
        let last = if self.after_last_use.is_finite() { self.after_last_use } else { self.at_end };
        self.below_peak(value).max(last.max(self.at_end) - (value + self.made - self.used))
    }
}
