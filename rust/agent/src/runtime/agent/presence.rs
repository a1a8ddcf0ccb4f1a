//! Whether an agent is in play.

use crate::settings::AgentSettings;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    Outside,
    /// It has left the game in this frame, and goes on as before if it comes back.
    Departed,
    Inside,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mode {
    Inactive,
    /// Only `advance` moves it on.
    Manual,
    Automatic,
}

#[derive(Debug)]
pub(crate) struct Presence {
    place: Place,
    mode: Mode,
    is_paused: bool,
    /// Set from being taken out of play until its step has been stopped.
    is_stopping: bool,
}

impl Mode {
    fn of(settings: &AgentSettings) -> Self {
        match (settings.active, settings.manual) {
            (false, _) => Self::Inactive,
            (true, true) => Self::Manual,
            (true, false) => Self::Automatic,
        }
    }
}

impl Presence {
    pub(super) fn new(settings: &AgentSettings) -> Self {
        Self {
            place: Place::Outside,
            mode: Mode::of(settings),
            is_paused: false,
            is_stopping: false,
        }
    }

    pub(super) fn configure(&mut self, settings: &AgentSettings) {
        self.mode = Mode::of(settings);
    }

    pub fn place(&self) -> Place {
        self.place
    }

    /// Returns where it was.
    pub fn move_to(&mut self, place: Place) -> Place {
        std::mem::replace(&mut self.place, place)
    }

    pub fn is_inside(&self) -> bool {
        self.place == Place::Inside
    }

    #[inline]
    pub fn is_manual(&self) -> bool {
        self.mode == Mode::Manual
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// Says whether it was not stopping already. One that has left then stays out.
    pub fn begin_stopping(&mut self) -> bool {
        if self.place == Place::Departed {
            self.place = Place::Outside;
        }
        !std::mem::replace(&mut self.is_stopping, true)
    }

    pub fn is_stopping(&self) -> bool {
        self.is_stopping
    }

    pub(super) fn reset(&mut self) {
        self.is_stopping = false;
    }

    #[inline]
    pub fn is_live(&self) -> bool {
        self.place == Place::Inside && self.mode != Mode::Inactive && !self.is_stopping
    }

    /// Whether frames move it on.
    #[inline]
    pub fn is_ticking(&self) -> bool {
        self.is_live() && self.mode == Mode::Automatic && !self.is_paused
    }
}
