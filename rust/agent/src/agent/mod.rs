//! One agent's mind.

mod intent;

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use goap_planner::embed::{Name, ObjectId, Position};
use smallvec::SmallVec;

use crate::behavior::{BehaviorSet, Subtree};
use crate::board::{Topic, Topics};
use crate::ids::{NodeId, WorldId};
use crate::memory::Memory;
use crate::plan::Ending;
use crate::run::{Departure, Glide, Run, SensorClock, SpareTime};
use crate::searching::Inquiry;
use crate::settings::AgentSettings;
pub(crate) use intent::{Claim, Course, Initial, Intent};

/// Why an agent thinks.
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

/// The target that an agent walked to, and where that left its actor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footing {
    pub target: Position,
    pub actor: Position,
    /// How far the actor may drift and still be at the target.
    pub slack: f64,
    /// Whether it came by a path, and not a straight line.
    pub is_on_map: bool,
}

/// An agent's claims, and why it has them.
#[derive(Debug)]
pub(crate) struct Holdings {
    pub claims: SmallVec<[ObjectId; 2]>,
    pub planned: SmallVec<[Claim; 2]>,
    pub carried: Vec<(Name, ObjectId)>,
}

/// The fields that every frame reads come first, and stay there, to share a cache line.
#[derive(Debug)]
#[repr(C)]
pub(crate) struct Agent {
    /// Its game time.
    pub clock: f64,
    /// When it next thinks, if nothing changes.
    pub wake_at: f64,
    /// When its next sensor is due.
    pub sense_at: f64,
    /// The board's stamp when it last read it.
    pub seen: u64,
    /// The bits of the topics that it listens to, or more.
    pub listens: u64,
    pub marked: Option<Trigger>,
    pub in_game: bool,
    pub is_paused: bool,
    /// Set from being taken out of play until its step has been stopped.
    pub is_halting: bool,
    pub is_active: bool,
    pub is_manual: bool,
    pub is_queued: bool,
    /// Whether its step has been told how it ends.
    pub has_verdict: bool,
    /// Whether a debugger records it.
    pub is_watched: bool,
    /// Whether its step has run in this frame, or is listed to.
    pub has_turn: bool,
    /// Whether something has changed that a goal with no plan lacked.
    pub has_news_of_lacks: bool,
    pub glide: Option<Glide>,
    /// The next step, checked and cleared to start.
    pub departure: Option<Box<Departure>>,
    pub run: Option<Run>,
    pub settings: AgentSettings,
    pub node: NodeId,
    pub actor: ObjectId,
    pub world: WorldId,
    pub behaviors: Option<Rc<BehaviorSet>>,
    /// Whether its list of subtrees has changed.
    pub needs_behaviors: bool,
    /// The board's stamp when it last took its behaviour set.
    pub rules_read_at: u64,
    /// Its subtrees that hold nothing yet.
    pub empty_subtrees: Vec<Rc<Subtree>>,
    pub known: Option<Arc<BTreeSet<ObjectId>>>,
    pub intent: Option<Intent>,
    pub inquiry: Option<Box<Inquiry>>,
    pub memory: Memory,
    pub sensors: Vec<SensorClock>,
    /// Its time when it last started afresh.
    pub started_at: f64,
    /// Where in their interval its sensors fall, above 0 and up to 1.
    pub phase: f64,
    pub claims: SmallVec<[ObjectId; 2]>,
    pub planned: SmallVec<[Claim; 2]>,
    /// Its facts that an effect has put a claimed object in. Only these keep a claim past the plan.
    pub carried: Vec<(Name, ObjectId)>,
    /// A place that is kept for it until it has thought.
    pub offer: Option<ObjectId>,
    pub waiting_since: Option<u64>,
    pub footing: Option<Footing>,
    pub spare: SpareTime,
    /// What it held when it left the game, until it is back or has been stopped.
    pub left: Option<Box<Holdings>>,
    /// How many plans in a row have proved unusable before any step began, and why the last did.
    pub rejections: u32,
    pub rejection: String,
    /// How many plans in a row it has passed over for a goal that rose during the search.
    pub detours: u32,
}

impl Agent {
    pub fn new(node: NodeId, actor: ObjectId, world: WorldId, settings: AgentSettings) -> Self {
        Self {
            clock: 0.0,
            wake_at: f64::INFINITY,
            sense_at: f64::INFINITY,
            seen: 0,
            listens: 0,
            marked: None,
            in_game: false,
            is_paused: false,
            is_halting: false,
            is_active: settings.active,
            is_manual: settings.manual,
            is_queued: false,
            has_verdict: false,
            is_watched: false,
            has_turn: false,
            has_news_of_lacks: false,
            spare: SpareTime::default(),
            left: None,
            glide: None,
            run: None,
            departure: None,
            settings,
            node,
            actor,
            world,
            behaviors: None,
            needs_behaviors: false,
            rules_read_at: 0,
            empty_subtrees: Vec::new(),
            known: None,
            intent: None,
            inquiry: None,
            memory: Memory::default(),
            sensors: Vec::new(),
            started_at: 0.0,
            phase: 1.0,
            claims: SmallVec::new(),
            planned: SmallVec::new(),
            carried: Vec::new(),
            offer: None,
            waiting_since: None,
            footing: None,
            rejections: 0,
            rejection: String::new(),
            detours: 0,
        }
    }

    #[inline]
    pub fn is_live(&self) -> bool {
        self.in_game && self.is_active && !self.is_halting
    }

    /// Whether frames move it on.
    #[inline]
    pub fn is_ticking(&self) -> bool {
        self.is_live() && !self.is_paused && !self.is_manual
    }

    pub fn course(&self) -> Option<&Course> {
        self.intent.as_ref()?.course.as_ref()
    }

    pub fn course_mut(&mut self) -> Option<&mut Course> {
        self.intent.as_mut()?.course.as_mut()
    }

    /// The values that `initial` has for a goal, if they are fixed.
    pub fn initial(&self, goal: NodeId) -> Option<&Initial> {
        let intent = self.intent.as_ref().filter(|intent| intent.goal == goal);
        intent.map(|intent| &intent.initial).or_else(|| self.memory.initial(goal))
    }

    /// Lets go of its plan, and keeps its goal.
    pub fn drop_course(&mut self) {
        if let Some(intent) = &mut self.intent {
            intent.course = None;
        }
    }

    /// Says whether its goal needs another search.
    pub fn want_plan(&mut self, wants_plan: bool) {
        if let Some(intent) = &mut self.intent {
            intent.wants_plan = wants_plan;
        }
    }

    /// Makes it measure its plan's walks again when it next thinks.
    pub fn doubt_distances(&mut self) {
        if let Some(course) = self.course_mut() {
            course.is_unmeasured = true;
        }
    }

    /// Makes a step that still walks follow its plan, whose target may be a position that has moved.
    pub fn retarget_walk(&mut self) {
        let course = self.intent.as_ref().and_then(|intent| intent.course.as_ref());
        if let Some(planned) = course.and_then(Course::next_step)
            && let Some(run) = self.run.as_mut().filter(|run| run.is_walking())
            && run.step.id == planned.id
            && run.step.target != planned.target
        {
            (run.step.target, self.glide) = (planned.target.clone(), None);
        }
    }

    /// Makes it think at its next turn.
    #[inline]
    pub fn mark(&mut self, trigger: Trigger) {
        if self.marked.is_none_or(|first| first == Trigger::Timer) {
            self.marked = Some(trigger);
        }
    }

    /// Settles how its step ends, unless that is settled already.
    pub fn decide(&mut self, ending: Ending) {
        if let Some(run) = &mut self.run {
            run.verdict.get_or_insert(ending);
            self.has_verdict = true;
        }
    }

    /// Makes it check its plan at its next turn.
    pub fn doubt(&mut self, trigger: Trigger) {
        if let Some(course) = self.course_mut() {
            course.in_doubt = true;
        }
        self.mark(trigger);
    }

    /// Takes in a change to one of its own facts.
    pub fn hear_own(&mut self, name: Name) {
        let trigger = Trigger::Changed(Topic::Own(name));
        if self.behaviors.as_ref().is_some_and(|it| it.scoring.has_own(name)) {
            self.mark(trigger);
        }
        if self.intent.as_ref().is_some_and(|it| it.compiled.relies_on.has_own(name)) {
            self.doubt(trigger);
        }
        self.hope(|topics| topics.has_own(name).then_some(trigger));
    }

    /// Takes in a change that may give a plan to a goal without one. `change` says what has
    /// changed among the topics that a goal depends on.
    pub fn hope(&mut self, change: impl Fn(&Topics) -> Option<Trigger>) {
        let mut first = None;
        for setback in &mut self.memory.setbacks {
            if setback.may_hurry
                && let Some(trigger) = change(&setback.compiled.depends_on)
            {
                setback.hurry();
                first.get_or_insert(trigger);
            }
            if setback.doublings > 0
                && let Some(trigger) = change(&setback.lacks.surroundings)
            {
                (setback.retry_at, setback.doublings) =
                    (setback.retry_at.min(setback.plain_retry_at), 0);
                first.get_or_insert(trigger);
            }
            if let Some(trigger) = change(&setback.lacks.topics) {
                (setback.lacks.news, self.has_news_of_lacks) = (Some(trigger), true);
            }
        }
        if let Some(trigger) = first {
            self.mark(trigger);
        }
        if let Some(inquiry) = self.inquiry.as_mut().filter(|it| !it.is_outdated) {
            inquiry.is_outdated = change(&inquiry.compiled.depends_on).is_some();
        }
    }

    /// Works out [`Self::listens`]. Call it whenever the agent may have come to depend on more.
    pub fn tune_in(&mut self) {
        let setbacks = self.memory.setbacks.iter();
        let searches =
            setbacks.map(|it| &it.compiled).chain(self.inquiry.as_ref().map(|it| &it.compiled));
        let plan =
            self.intent.as_ref().map(|it| it.compiled.relies_on.mask() | Topic::Presence.bit());
        self.listens = searches.fold(0, |mask, compiled| mask | compiled.depends_on.mask())
            | plan.unwrap_or(0)
            | self.behaviors.as_ref().map_or(0, |behaviors| behaviors.mask());
    }
}
