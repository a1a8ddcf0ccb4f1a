//! Lets the rules call script that calls back into them.
//!
//! A session holds the state and the game, and hands out the game only inside [`Session::outside`],
//! where the state is free. So no script can run while the state is borrowed.

use std::cell::{Cell, RefCell, RefMut};
use std::ops::{Deref, DerefMut};

use super::State;
use crate::behavior::BehaviorSet;
use crate::host::{Event, Game, Scene};
use crate::ids::{AgentId, NodeId};
use crate::script::ScriptHost;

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

    pub(super) fn depth(&self) -> u32 {
        self.depth.get()
    }

    pub(super) fn open<'a>(&'a self, game: &'a dyn Game) -> Session<'a> {
        let mut state = self.state();
        if self.depth.replace(self.depth() + 1) == 0 {
            // A panic may have left some behind.
            state.questions.goals.clear();
            state.questions.utilities.clear();
        }
        Session { minds: self, state: Some(state), game }
    }
}

/// The state together with a game to call.
pub struct Session<'a> {
    minds: &'a Minds,
    /// `None` only during a call into the game.
    state: Option<RefMut<'a, State>>,
    game: &'a dyn Game,
}

impl<'a> Session<'a> {
    /// The part of the game that may be asked with the state borrowed.
    #[inline]
    pub(crate) fn scene(&self) -> &'a dyn Scene {
        self.game
    }

    /// Calls the game with the state free. The game cannot outlive the call.
    #[inline]
    pub fn outside<T>(&mut self, call: impl FnOnce(&dyn Game) -> T) -> T {
        self.state = None;
        let result = call(self.game);
        self.state = Some(self.minds.state.borrow_mut());
        result
    }

    /// Evaluates expressions of a node's, which may call script.
    #[inline]
    pub(crate) fn evaluate<T>(
        &mut self,
        (agent, behaviors, node): (AgentId, &BehaviorSet, NodeId),
        work: impl FnOnce(&mut ScriptHost<'_>) -> T,
    ) -> T {
        self.outside(|game| work(&mut ScriptHost { game, agent, behaviors, node }))
    }

    pub(crate) fn emit(&mut self, id: AgentId, event: Event<'_>) {
        // To a game, an agent that follows an order has no goal.
        let order = self.agents[id].order().map(|it| it.action);
        let event = match event {
            Event::GoalChanged(goal) if goal == order => Event::GoalChanged(None),
            event => event,
        };
        self.outside(|game| game.emit(id, event));
    }

    /// Whether work for the agent may go on. Ask after each call into the game.
    #[inline]
    pub(crate) fn still(&self, id: AgentId) -> Flow {
        if self.agents[id].presence.is_live() { Ok(()) } else { Err(Halted) }
    }

    /// Takes it that the scene has moved on since it was last read.
    pub(crate) fn look_again(&mut self) {
        let scene = self.scene();
        self.world_mut().look_again(None, scene);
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
