//! Running a step: it is prepared while the agent thinks, then begins, walks, performs and ends.

mod effects;
mod ending;
mod geometry;
mod glide;
mod guard;
mod needs;
mod prepare;
mod progress;
mod resuming;
mod route;
mod routing;
mod sensors;
mod spare_time;
mod step;
mod stride;
mod walk;

use std::cmp::Ordering;
use std::rc::Rc;

use goap_planner::embed::{Position, Value};
use smallvec::SmallVec;

use crate::behavior::ActionDef;
use crate::plan::{Ending, Step};
use crate::store::Grave;
pub use geometry::{is_within_reach, nearest_on_stretch};
pub(crate) use glide::Glide;
pub(crate) use progress::Progress;
pub use resuming::Resumption;
pub(crate) use sensors::SensorClock;
pub(crate) use spare_time::SpareTime;
use walk::Walk;

/// A step that has been checked, with its path.
#[derive(Debug)]
pub(crate) struct Departure {
    step: Step,
    action: Rc<ActionDef>,
    from: Position,
    distance: f64,
    walk: Option<Walk>,
}

#[derive(Debug)]
enum Phase {
    Walking(Walk),
    /// For this many seconds so far.
    Performing(f64),
    /// Its script goes on by itself.
    Awaiting,
}

/// A step between its start and its stop.
#[derive(Debug)]
#[repr(C)]
pub(crate) struct Run {
    phase: Phase,
    pub step: Step,
    pub action: Rc<ActionDef>,
    /// The agent's time at its start.
    pub began: f64,
    /// `here` and `distance` at its start, which its conditions and effects keep.
    pub from: Position,
    pub distance: f64,
    pub verdict: Option<Ending>,
    /// Whether its own script has freed its target or taken it out of the game.
    has_doomed_target: bool,
    /// Whether its hooks are left out.
    is_mute: bool,
    /// The seconds of its duration that had passed in the game that was saved.
    head_start: f64,
    /// What has been freed while it performs.
    remains: Vec<Grave>,
    /// The requirements that its own hooks or the agent's sensors have made false.
    pub waived: guard::Lines,
    /// Whether its own hook has broken the rest of the plan, so that it goes on as if it performed.
    is_committed: bool,
    /// Whether its hook or the agent's sensors are running just now.
    is_in_script: bool,
    /// Whether its verdict is final, and any effects have been written.
    has_had_effects: bool,
    needed: SmallVec<[needs::Needed; 1]>,
    /// What its own hook has last put in its `target_fact`.
    own_target_fact: Option<Value>,
    /// How far from its target it may end up. Set when it begins to wait out its duration.
    leeway: Option<f64>,
    /// For each effect of a step that waits for the game: on which side of its value the number began.
    sides: Vec<Option<Ordering>>,
}

impl Run {
    fn new(Departure { step, action, from, distance, walk }: Departure, began: f64) -> Self {
        Self {
            phase: walk.map_or(Phase::Performing(0.0), Phase::Walking),
            step,
            action,
            began,
            from,
            distance,
            verdict: None,
            has_doomed_target: false,
            is_mute: false,
            head_start: 0.0,
            remains: Vec::new(),
            waived: guard::Lines::new(),
            is_committed: false,
            is_in_script: false,
            has_had_effects: false,
            needed: SmallVec::new(),
            own_target_fact: None,
            leeway: None,
            sides: Vec::new(),
        }
    }

    /// Whether it is finished although later steps of its plan have broken.
    pub fn is_committed(&self) -> bool {
        self.is_committed || !self.is_walking()
    }

    fn is_awaiting(&self) -> bool {
        matches!(self.phase, Phase::Awaiting)
    }

    pub fn is_walking(&self) -> bool {
        matches!(self.phase, Phase::Walking(_))
    }

    /// The corners that it has yet to pass, if it walks by a path.
    pub fn corners(&self) -> &[Position] {
        if let Phase::Walking(walk) = &self.phase { walk.corners() } else { &[] }
    }

    /// Whether the game is changing facts for it, so that its effects say nothing of what is to come.
    pub fn writes_facts_itself(&self) -> bool {
        let settings = &self.action.settings;
        let is_driven = settings.duration < 0.0 && !settings.hooks.perform;
        !self.is_walking() && (!settings.apply_effects || is_driven)
    }

    /// The name of its target, if that has been freed while it performed.
    pub fn freed_target(&self) -> Option<&str> {
        let target = self.step.target.as_object()?;
        self.remains.iter().find(|grave| grave.id == target).map(|grave| &*grave.object.name)
    }

    /// A copy of all that its effects depend on.
    fn outline(&self) -> Self {
        let (step, action, remains) =
            (self.step.clone(), self.action.clone(), self.remains.clone());
        let (waived, sides) = (self.waived.clone(), self.sides.clone());
        let (needed, own_target_fact) = (self.needed.clone(), self.own_target_fact.clone());
        let phase = match &self.phase {
            Phase::Performing(time) => Phase::Performing(*time),
            Phase::Walking(walk) => Phase::Walking(walk.resumed()),
            Phase::Awaiting => Phase::Awaiting,
        };
        Self {
            phase,
            step,
            action,
            verdict: None,
            remains,
            waived,
            sides,
            needed,
            own_target_fact,
            ..*self
        }
    }

    pub fn keep_remains<'a>(&mut self, graves: impl Iterator<Item = &'a Grave>) {
        for grave in graves {
            if self.remains.iter().all(|kept| kept.id != grave.id) {
                self.remains.push(grave.clone());
            }
        }
    }
}
