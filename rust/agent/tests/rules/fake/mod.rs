//! A game with no engine: a tree of nodes, a map with one wall, a clock, and scripted hooks.
//!
//! Like an engine it is global, one to a thread, so that a node is a plain handle that any hook can
//! hold. It panics when the rules break a promise to it, such as one stop for each start.

mod agent;
mod behavior;
mod host;
mod map;
mod saves;
mod tree;

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

pub use agent::Running;
use goap_agent::trace::Debugger;
use goap_agent::{Minds, Session, Settings, State};
pub use map::{Map, change_map};
use tree::Data;
pub use tree::{Node, agent, object, root};

/// The length of a frame, in seconds.
pub const FRAME: f64 = 0.02;

#[derive(Default)]
pub struct Fake {
    minds: Minds,
    pub debugger: Debugger,
    nodes: RefCell<Vec<Data>>,
    map: RefCell<Map>,
    /// What each actor has done, in order.
    log: RefCell<Vec<(Node, String)>>,
    messages: RefCell<Vec<String>>,
    /// How many questions the rules have asked of the scene.
    questions: Cell<u64>,
    is_lazy: Cell<bool>,
}

#[derive(Default)]
struct Current(RefCell<Rc<Fake>>);

impl Drop for Current {
    /// Windows deadlocks when a thread that is ending joins others, so the last game is left running.
    fn drop(&mut self) {
        if cfg!(windows) {
            std::mem::forget(self.0.borrow().clone());
        }
    }
}

thread_local!(static FAKE: Current = Current::default());

pub fn fake() -> Rc<Fake> {
    FAKE.with(|current| current.0.borrow().clone())
}

/// Starts an empty, deterministic game.
pub fn begin() {
    drop(FAKE.with(|current| current.0.take()));
    fake().nodes.borrow_mut().push(Data::root());
    tune(|it| (it.deterministic, it.worker_threads) = (true, 0));
}

/// Uses the state, then serves the requests that this has made.
pub fn state<T>(work: impl FnOnce(&mut State) -> T) -> T {
    let result = quietly(work);
    if !fake().is_lazy.get() {
        request(|session| session.stop_departed());
    }
    result
}

/// Leaves requests waiting until the next frame, as an engine does with those from notifications.
pub fn serve_lazily(is_lazy: bool) {
    fake().is_lazy.set(is_lazy);
}

fn quietly<T>(work: impl FnOnce(&mut State) -> T) -> T {
    work(&mut fake().minds.state())
}

pub fn request(work: impl FnOnce(&mut Session<'_>) + 'static) {
    let fake = fake();
    fake.minds.request(&*fake, work);
}

pub fn consult<T>(work: impl FnOnce(&mut Session<'_>) -> T) -> Option<T> {
    let fake = fake();
    fake.minds.consult(&*fake, work)
}

pub fn tune(change: impl FnOnce(&mut Settings)) {
    state(|state| {
        let mut settings = state.settings();
        change(&mut settings);
        state.set_settings(settings);
    });
}

pub fn frames(count: usize) {
    (0..count).for_each(|_| request(|session| session.frame(FRAME, 1.0)));
}

pub fn run(seconds: f64) {
    frames((seconds / FRAME).round() as usize);
}

/// Runs until something holds, and says how many seconds that took.
#[track_caller]
pub fn run_until(is_done: impl Fn() -> bool) -> f64 {
    const PATIENCE: u32 = 20_000;
    for count in 0..PATIENCE {
        if is_done() {
            return f64::from(count) * FRAME;
        }
        frames(1);
    }
    let story = story();
    panic!("it never came about, after {:#?}", &story[story.len().saturating_sub(20)..]);
}

/// All that has happened, each line led by its actor's name.
pub fn story() -> Vec<String> {
    fake().log.borrow().iter().map(|(actor, line)| format!("{} {line}", actor.name())).collect()
}

/// The warnings and errors so far, each led by its node's name.
pub fn messages() -> Vec<String> {
    fake().messages.borrow().clone()
}

pub fn questions() -> u64 {
    fake().questions.get()
}

impl Fake {
    fn data(&self, node: Node) -> RefMut<'_, Data> {
        RefMut::map(self.nodes.borrow_mut(), |nodes| &mut nodes[node.0.0 as usize])
    }
}
