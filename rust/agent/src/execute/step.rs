//! One step, from its start to its stop.

use std::cmp::Ordering;
use std::rc::Rc;

use goap_planner::embed::{Action, Position, Value};

use super::guard::Guard;
use super::needs::Needs;
use crate::behavior::ActionDef;
use crate::movement::Walk;
use crate::plan::Step;
use crate::world::RemovedObject;

/// A step that has been checked, with its path.
#[derive(Debug)]
pub(crate) struct ReadyStep {
    pub step: Step,
    pub action: Rc<ActionDef>,
    /// `here` and `distance` at its start, which its conditions and effects keep.
    pub from: Position,
    pub distance: f64,
    pub walk: Option<Walk>,
}

#[derive(Debug)]
pub(crate) enum Stage {
    Walking(Walk),
    Performing,
    /// Its script goes on by itself.
    Awaiting,
}

/// What an action's `duration_from` and `cooldown_from` have come to, or else its fixed numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    pub duration: f64,
    pub cooldown: f64,
}

/// How far a step has come, as a save holds it.
pub(crate) struct Progress {
    pub elapsed: f64,
    /// The seconds that count towards its duration.
    pub performed: f64,
    pub timing: Option<Timing>,
    /// Whether its own script has freed its target or taken it out of the game.
    pub has_used_target: bool,
    pub remains: Vec<RemovedObject>,
    /// The requirements that its own script has made false, if that is known.
    pub waived: Option<Vec<String>>,
}

#[derive(Debug)]
pub(crate) struct RunningStep {
    pub(super) stage: Stage,
    step: Step,
    action: Rc<ActionDef>,
    /// The agent's time at its start.
    began: f64,
    from: Position,
    distance: f64,
    /// The seconds that count towards its duration.
    pub(super) performed: f64,
    /// Set when it begins to perform, if an expression gives either number.
    timing: Option<Timing>,
    /// What its action's `speed_from` last came to.
    speed: Option<f64>,
    /// Whether it stands at its target and waits: for its crew, or for what others have reserved.
    held_up_since: Option<f64>,
    /// Whether it has performed for a frame.
    has_worked: bool,
    /// How far from its target it may end up. Set when it begins to wait out its duration.
    pub(super) leeway: Option<f64>,
    /// For each effect of a step that waits for the game: on which side of its value the number began.
    pub(super) sides: Vec<Option<Ordering>>,
    /// The reach that its walk goes on to, since its `requires_throughout` fail farther out.
    pub closer: Option<f64>,
    /// What has been freed while it performs.
    remains: Vec<RemovedObject>,
    /// Whether it was loaded without its target, which no hook is written to start without.
    is_mute: bool,
    guard: Guard,
    needs: Needs,
}

impl RunningStep {
    pub fn new(ReadyStep { step, action, from, distance, walk }: ReadyStep, began: f64) -> Self {
        Self {
            stage: walk.map_or(Stage::Performing, Stage::Walking),
            step,
            action,
            began,
            from,
            distance,
            performed: 0.0,
            timing: None,
            speed: None,
            held_up_since: None,
            has_worked: false,
            leeway: None,
            closer: None,
            sides: Vec::new(),
            remains: Vec::new(),
            is_mute: false,
            guard: Guard::default(),
            needs: Needs::default(),
        }
    }

    /// One that a save had running.
    pub fn resumed(ready: ReadyStep, now: f64, progress: Progress) -> Self {
        let Progress { elapsed, performed, timing, has_used_target, remains, waived } = progress;
        let mut step = Self {
            performed,
            timing,
            remains,
            is_mute: has_used_target,
            ..Self::new(ready, now - elapsed)
        };
        step.waive_texts(waived.as_deref());
        step
    }

    pub fn progress(&self, now: f64) -> Progress {
        let (performed, remains) = (self.performed, self.remains.clone());
        Progress {
            elapsed: now - self.began,
            timing: self.timing,
            performed,
            has_used_target: self.has_used_target(),
            remains,
            waived: Some(self.waived_texts()),
        }
    }

    pub fn step(&self) -> &Step {
        &self.step
    }

    pub fn def(&self) -> &Rc<ActionDef> {
        &self.action
    }

    /// What the planner sees of its action, unless that has a bad expression by now.
    pub fn action(&self) -> Option<&Action> {
        self.action.rules.as_ref().ok().map(|rules| &*rules.action)
    }

    /// Its action's node has been read again.
    pub fn set_def(&mut self, action: Rc<ActionDef>) {
        self.action = action;
    }

    pub fn timing(&self) -> Timing {
        let settings = &self.action.settings;
        self.timing.unwrap_or(Timing { duration: settings.duration, cooldown: settings.cooldown })
    }

    /// Whether an expression has yet to give its duration or its cooldown.
    pub fn lacks_timing(&self) -> bool {
        let rules = self.action.rules.as_ref();
        self.timing.is_none()
            && rules.is_ok_and(|it| it.duration_from.is_some() || it.cooldown_from.is_some())
    }

    pub fn set_timing(&mut self, timing: Timing) {
        self.timing = Some(timing);
    }

    /// How fast it walks, if not at its agent's speed.
    pub fn speed(&self) -> Option<f64> {
        self.speed
    }

    pub fn set_speed(&mut self, speed: Option<f64>) {
        self.speed = speed;
    }

    pub fn began(&self) -> f64 {
        self.began
    }

    pub fn from(&self) -> Position {
        self.from
    }

    pub fn distance(&self) -> f64 {
        self.distance
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub fn set_stage(&mut self, stage: Stage) {
        self.stage = stage;
    }

    pub fn walk(&self) -> Option<&Walk> {
        if let Stage::Walking(walk) = &self.stage { Some(walk) } else { None }
    }

    pub fn walk_mut(&mut self) -> Option<&mut Walk> {
        if let Stage::Walking(walk) = &mut self.stage { Some(walk) } else { None }
    }

    pub fn is_walking(&self) -> bool {
        self.walk().is_some()
    }

    /// Whether it neither walks nor is held up.
    pub fn is_performing(&self) -> bool {
        !self.is_walking() && !self.is_held_up()
    }

    pub fn is_held_up(&self) -> bool {
        self.held_up_since.is_some()
    }

    pub fn held_up_since(&self) -> Option<f64> {
        self.held_up_since
    }

    pub fn set_held_up(&mut self, since: Option<f64>) {
        self.held_up_since = since;
    }

    pub fn has_worked(&self) -> bool {
        self.has_worked || self.performed > 0.0
    }

    pub fn note_work(&mut self) {
        self.has_worked = true;
    }

    pub fn performed(&self) -> f64 {
        self.performed
    }

    /// It joins a crew that has done this much of the work.
    pub fn catch_up(&mut self, performed: f64) {
        self.performed = self.performed.max(performed);
    }

    /// The time at which it fails, if it has one.
    pub fn deadline(&self) -> Option<f64> {
        let timeout = self.action.settings.timeout;
        (timeout > 0.0).then_some(self.began + timeout)
    }

    /// Whether its hooks are called.
    pub fn has_hooks(&self) -> bool {
        !self.is_mute
    }

    pub fn has_used_target(&self) -> bool {
        self.is_mute || self.needs.has_used_target()
    }

    /// Whether it is finished although later steps of its plan have broken.
    pub fn outlasts_plan(&self) -> bool {
        self.guard.has_broken_plan() || self.is_performing()
    }

    /// Whether the game is changing facts for it, so that its effects say nothing of what is to come.
    pub fn writes_facts_itself(&self) -> bool {
        let settings = &self.action.settings;
        let is_driven = self.timing().duration < 0.0 && !settings.hooks.perform;
        self.is_performing() && (!settings.apply_effects || is_driven)
    }

    /// Its target is a position that has moved.
    pub fn follow(&mut self, target: Value) {
        self.step.target = target;
    }

    /// Goes to another target in place of its own.
    pub fn redirect(&mut self, ReadyStep { step, distance, walk, .. }: ReadyStep) {
        (self.step, self.distance, self.needs) = (step, distance, Needs::default());
        walk.into_iter().for_each(|walk| self.stage = Stage::Walking(walk));
    }

    pub fn guard(&self) -> &Guard {
        &self.guard
    }

    pub fn guard_mut(&mut self) -> &mut Guard {
        &mut self.guard
    }

    pub fn needs(&self) -> &Needs {
        &self.needs
    }

    pub fn needs_mut(&mut self) -> &mut Needs {
        &mut self.needs
    }

    pub(super) fn remains(&self) -> &[RemovedObject] {
        &self.remains
    }

    pub fn keep_remains<'a>(&mut self, removed: impl Iterator<Item = &'a RemovedObject>) {
        for object in removed {
            if self.remains.iter().all(|kept| kept.id != object.id) {
                self.remains.push(object.clone());
            }
        }
    }

    /// The name of its target, if that has been freed while it performed.
    pub fn freed_target(&self) -> Option<&str> {
        let target = self.step.target.as_object()?;
        self.remains.iter().find(|it| it.id == target).map(|it| &*it.object.name)
    }
}
