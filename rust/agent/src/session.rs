//! Lets the rules call script that calls back into them.

use std::cell::{Cell, RefCell, RefMut};
use std::ops::{Deref, DerefMut};

use crate::host::{Game, Level};
use crate::ids::AgentId;
use crate::state::State;

/// How deep script may nest questions, which may run script that asks more.
const MAX_DEPTH: u32 = 64;

/// How many requests may follow from requests, before the rest wait for the next frame.
const MAX_CHAIN: usize = 1000;

/// Work that runs script, put off until no other script is running.
pub(crate) type Request = Box<dyn FnOnce(&mut Session<'_>)>;

/// Script has taken the agent out of play, so whatever was being done for it must end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Halted;

pub(crate) type Flow<T = ()> = Result<T, Halted>;

/// The owner of the state.
#[derive(Default)]
pub struct Minds {
    state: RefCell<State>,
    /// How many sessions are on the stack.
    depth: Cell<u32>,
}

impl Minds {
    /// The state. Let go of it before any script runs.
    pub fn state(&self) -> RefMut<'_, State> {
        self.state.borrow_mut()
    }

    /// Does work that changes what agents do: at once, or, from inside a hook or a signal, after
    /// that has returned.
    pub fn request(&self, game: &dyn Game, work: impl FnOnce(&mut Session<'_>) + 'static) {
        if self.depth.get() > 0 {
            return self.state().requests.push_back(Box::new(work));
        }
        let mut session = Session::open(self, game);
        session.settle();
        work(&mut session);
        session.settle();
    }

    /// Does work that changes nothing, even from inside a hook. `None` if script nests too deeply.
    pub fn consult<T>(
        &self,
        game: &dyn Game,
        work: impl FnOnce(&mut Session<'_>) -> T,
    ) -> Option<T> {
        if self.depth.get() > MAX_DEPTH {
            return None;
        }
        let mut session = Session::open(self, game);
        let result = work(&mut session);
        session.flush_messages();
        Some(result)
    }
}

/// The state together with a game to call.
pub struct Session<'a> {
    minds: &'a Minds,
    /// `None` only during a call into the game.
    state: Option<RefMut<'a, State>>,
    pub(crate) game: &'a dyn Game,
}

impl<'a> Session<'a> {
    fn open(minds: &'a Minds, game: &'a dyn Game) -> Self {
        let mut state = minds.state.borrow_mut();
        if minds.depth.get() == 0 {
            // A panic may have left these behind.
            state.asking.clear();
            state.utilities.clear();
        }
        let state = Some(state);
        minds.depth.set(minds.depth.get() + 1);
        Self { minds, state, game }
    }

    /// Calls the game with the state free.
    #[inline]
    pub fn outside<T>(&mut self, call: impl FnOnce(&dyn Game) -> T) -> T {
        self.state = None;
        let result = call(self.game);
        self.state = Some(self.minds.state.borrow_mut());
        result
    }

    /// Whether work for the agent may go on. Ask after each call into the game.
    #[inline]
    pub(crate) fn still(&self, id: AgentId) -> Flow {
        if self.agents[id].is_live() { Ok(()) } else { Err(Halted) }
    }

    /// Serves the requests that script has made. Only this removes agents, so between calls to it
    /// an agent's id stays good whatever script does.
    #[inline]
    pub(crate) fn settle(&mut self) {
        if !self.requests.is_empty() || !self.library.messages.is_empty() {
            self.serve_requests();
        }
    }

    fn serve_requests(&mut self) {
        // Those already waiting are not a chain, however many they are.
        let mut allowed = self.requests.len() * 4 + MAX_CHAIN;
        while let Some(request) = self.requests.pop_front() {
            request(self);
            allowed -= 1;
            if allowed == 0 {
                let text = "hooks or signals keep making requests of each other, such as advance() \
                    from a handler of its own signals. The rest wait for the next frame.";
                self.say(Level::Warning, None, text.into());
                self.postponed = std::mem::take(&mut self.requests);
            }
        }
        self.flush_messages();
    }

    fn flush_messages(&mut self) {
        for message in std::mem::take(&mut self.library.messages) {
            self.outside(|game| game.report(&message));
        }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.minds.depth.set(self.minds.depth.get() - 1);
    }
}

impl Deref for Session<'_> {
    type Target = State;

    #[inline]
    fn deref(&self) -> &State {
        self.state.as_ref().expect("the state is held between calls into the game")
    }
}

impl DerefMut for Session<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut State {
        self.state.as_mut().expect("the state is held between calls into the game")
    }
}
