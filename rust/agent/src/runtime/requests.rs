//! Work that changes what agents do waits until no script is running. Only such work removes
//! agents, so between two requests an agent's id stays good whatever script does.

use super::state::Request;
use super::steps::stop_agent;
use super::{Minds, Session};
use crate::host::{Game, Level};
use crate::ids::AgentId;

/// How deep script may nest questions, which may run script that asks more.
const MAX_DEPTH: u32 = 64;

/// How many requests may follow from requests, before the rest wait for the next frame.
const MAX_CHAIN: usize = 1000;

impl Minds {
    /// Does work that changes what agents do: at once, or, from inside a hook or a signal, after
    /// that has returned.
    pub fn request(&self, game: &dyn Game, work: impl FnOnce(&mut Session<'_>) + 'static) {
        if self.depth() > 0 {
            return self.state().requests.push_back(Request::Other(Box::new(work)));
        }
        let mut session = self.open(game);
        settle(&mut session);
        work(&mut session);
        settle(&mut session);
    }

    /// Does work that starts and stops nothing, even from inside a hook. `None` if script nests too
    /// deeply.
    pub fn consult<T>(
        &self,
        game: &dyn Game,
        work: impl FnOnce(&mut Session<'_>) -> T,
    ) -> Option<T> {
        (self.depth() <= MAX_DEPTH).then(|| {
            let mut session = self.open(game);
            let result = work(&mut session);
            report_messages(&mut session);
            result
        })
    }
}

/// Serves the requests that script has made.
#[inline]
pub(super) fn settle(session: &mut Session<'_>) {
    if !session.requests.is_empty() || !session.world.library().messages.is_empty() {
        serve_requests(session);
    }
}

fn serve_requests(session: &mut Session<'_>) {
    // Those already waiting are not a chain, however many they are.
    let mut allowed = session.requests.len() * 4 + MAX_CHAIN;
    while let Some(request) = session.requests.pop_front() {
        match request {
            Request::Stop(id, why) if session.has_agent(id) => stop_agent(session, id, why),
            Request::Stop(..) => {}
            Request::RemoveAgent(id) => remove_agent(session, id),
            Request::RemoveWorld(id) => session.world_mut().remove_world(id),
            Request::Other(work) => work(session),
        }
        allowed -= 1;
        if allowed == 0 {
            let text = "hooks or signals keep making requests of each other, such as advance() \
                from a handler of its own signals. The rest wait for the next frame.";
            session.world.say(Level::Warning, None, text.into());
            session.postponed = std::mem::take(&mut session.requests);
        }
    }
    report_messages(session);
}

fn remove_agent(session: &mut Session<'_>, id: AgentId) {
    if session.has_agent(id) {
        session.edit_claims(|claims, _| claims.remove_agent(id));
        let actor = session.agents[id].actor();
        session.agents.remove(id);
        session.world.remove_actor(actor, id);
        session.outside(|game| game.release(id));
    }
    if session.agents.is_empty() {
        session.world.end_scene();
    }
}

fn report_messages(session: &mut Session<'_>) {
    for message in std::mem::take(&mut session.world.library_mut().messages) {
        session.outside(|game| game.report(&message));
    }
}
