//! Answers viewers.

use std::cell::RefCell;
use std::rc::Rc;

use goap_planner::embed::Position;
use rustc_hash::FxHashMap;

use super::edit::edit_fact;
use super::facts::fact_sets;
use super::goals::{goal_names, goal_states};
use super::outline::sketch;
use super::roster::{name_of, roster, summary};
use super::traced_search::TracedSearch;
use super::watch::{Inbox, Watch};
use super::{Entry, Heading, Moment, Report, Request, Sketch};
use crate::decide::Scores;
use crate::ids::{AgentId, NodeId};
use crate::runtime::{Observer, Session, State, rate_goals, refresh_behaviors, view};

const WATCH_BEGAN: &str = "watching began, and this was searched for from the facts as they were";

/// Names one debugger's panel. The game never gives two the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Viewer(pub u64);

/// One viewer's hold on the agent that it watches.
#[derive(Clone)]
struct Subscription {
    agent: AgentId,
    node: NodeId,
    watch: Rc<Watch>,
    inbox: Rc<RefCell<Inbox>>,
}

/// Who watches which agent.
#[derive(Default)]
pub struct Debugger(RefCell<FxHashMap<Viewer, Subscription>>);

impl Debugger {
    /// The reports for a request, as JSON, after any that were waiting.
    pub fn serve(
        &self,
        session: &mut Session<'_>,
        viewer: Viewer,
        request: &Request,
    ) -> Vec<String> {
        let mut json = self.collect(session, viewer);
        let reports = self
            .answer(session, viewer, request)
            .unwrap_or_else(|text| vec![Report::Refusal { text }]);
        json.extend(reports.iter().map(Report::to_json));
        json
    }

    /// Stops recording for the viewer, and lets go of all that was kept for it.
    pub fn unwatch(&self, state: &mut State, viewer: Viewer) {
        let mut all = self.0.borrow_mut();
        if let Some(Subscription { agent, .. }) = all.remove(&viewer)
            && state.has_agent(agent)
            && all.values().all(|it| it.agent != agent)
        {
            state.agent_mut(agent).observer = None;
        }
    }

    fn watch(&self, state: &mut State, viewer: Viewer, id: AgentId) -> Subscription {
        self.unwatch(state, viewer);
        let (mut all, agent) = (self.0.borrow_mut(), state.agent_mut(id));
        let watch =
            all.values().find(|it| it.agent == id).map(|it| it.watch.clone()).unwrap_or_default();
        agent.observer = Some(watch.clone());
        let subscription =
            Subscription { agent: id, node: agent.node(), inbox: watch.open_inbox(), watch };
        all.insert(viewer, subscription.clone());
        subscription
    }

    fn subscription(&self, viewer: Viewer) -> Option<Subscription> {
        self.0.borrow().get(&viewer).cloned()
    }

    /// What has happened to the viewer's agent since the last call, as reports in JSON.
    fn collect(&self, session: &mut Session<'_>, viewer: Viewer) -> Vec<String> {
        let Some(Subscription { agent, node, watch, inbox }) = self.subscription(viewer) else {
            return Vec::new();
        };
        if session.has_agent(agent) {
            watch.after_thought(session, agent);
        }
        let mut json = inbox.take().into_reports();
        if !session.has_agent(agent) {
            json.push(Report::Gone { agent: node.0.to_string() }.to_json());
            self.unwatch(session, viewer);
        }
        json
    }

    fn answer(
        &self,
        session: &mut Session<'_>,
        viewer: Viewer,
        request: &Request,
    ) -> Result<Vec<Report>, String> {
        Ok(match (request, self.subscription(viewer)) {
            (Request::List { filter, only_stuck }, _) => {
                vec![Report::Roster(roster(session, filter, *only_stuck))]
            }
            (Request::Watch { agent }, _) => {
                let node = agent.parse().ok();
                let Some((id, _)) = session.all_agents().find(|it| Some(it.1.node().0) == node)
                else {
                    self.unwatch(session, viewer);
                    return Ok(vec![Report::Gone { agent: agent.clone() }]);
                };
                let watched = self.watch(session, viewer, id);
                let first =
                    Report::Entry { agent: agent.clone(), entry: watched.first_entry(session) };
                vec![first, watched.present(session)]
            }
            (Request::Unwatch, _) => {
                self.unwatch(session, viewer);
                Vec::new()
            }
            (Request::Look | Request::Sketch, None) => Vec::new(),
            (Request::Look, Some(watched)) => vec![watched.present(session)],
            (Request::Sketch, Some(watched)) => {
                let tried = watched.watch.tried();
                vec![Report::Sketch(Sketch { tried, ..sketch(session, watched.agent) })]
            }
            (Request::Ask { .. } | Request::SetFact { .. }, None) => {
                return Err("The agent is gone.".into());
            }
            (Request::Ask { goal }, Some(watched)) => {
                let (agent, entry) = (watched.node.0.to_string(), watched.ask(session, goal)?);
                vec![Report::Answer { agent, goal: goal.clone(), entry }]
            }
            (Request::SetFact { owner, name, value }, Some(watched)) => {
                let written = edit_fact(session, watched.agent, (owner, name), value);
                written.map_err(|why| format!("{name} was not changed: {why}."))?;
                vec![watched.present(session)]
            }
        })
    }
}

impl Subscription {
    fn scores(&self, session: &mut Session<'_>) -> Scores {
        let behaviors = refresh_behaviors(session, self.agent);
        rate_goals(session, self.agent, &behaviors, false)
    }

    fn moment(&self, session: &mut Session<'_>) -> Moment {
        let (id, scores) = (self.agent, self.scores(session));
        let goals = goal_states(session, id, &scores, &self.watch.failures());
        let plan = self.watch.plan_under_way(session, id);
        let (agent, snapshot) = (session.agent(id), view(session, id, Position::default()));
        let steps = agent.plan().into_iter().flat_map(|it| it.rest());
        let facts = fact_sets(session, &snapshot, steps.map(|step| &step.target));
        Moment { time: agent.now(), summary: summary(session, id), goals, facts, plan }
    }

    fn present(&self, session: &mut Session<'_>) -> Report {
        let (agent, name) = (self.node.0.to_string(), name_of(session, self.agent).to_owned());
        Report::Present { agent, name, moment: self.moment(session) }
    }

    fn ask(&self, session: &mut Session<'_>, goal: &str) -> Result<Entry, String> {
        session.look_again();
        let scores = self.scores(session);
        let index = goal_names(&scores.behaviors).iter().position(|name| name == goal);
        let index = index.ok_or_else(|| format!("The agent no longer has the goal {goal}."))?;
        if let Err(fault) = &scores.behaviors.goals[index].rules {
            return Err(format!("{goal} has a bad expression, in {fault}"));
        }
        let search = TracedSearch::run(
            session,
            self.agent,
            &scores,
            index,
            "it was asked for in the debugger",
        );
        let search = search.ok_or("The navigation map is not ready yet.")?;
        Ok(search.entry(session, self.agent, &self.watch.failures()))
    }

    /// Searches again for what the agent has searched for, since none of that was recorded.
    fn first_entry(&self, session: &mut Session<'_>) -> Entry {
        session.look_again();
        let (id, scores) = (self.agent, self.scores(session));
        let agent = session.agent(id);
        let goals = agent.selector().goal().or(agent.search().map(|it| it.goal()));
        let goals: Vec<_> = goals
            .into_iter()
            .chain(agent.selector().retries().iter().map(|it| it.goal()))
            .collect();
        let mut first = None;
        for index in goals.into_iter().filter_map(|goal| scores.behaviors.goal_index(goal)) {
            let Some(search) = TracedSearch::run(session, id, &scores, index, WATCH_BEGAN) else {
                continue;
            };
            self.watch.take_in(&search);
            first.get_or_insert(search);
        }
        if let Some(search) = first {
            return search.entry(session, id, &self.watch.failures());
        }
        let moment = self.moment(session);
        let (time, title) = (moment.time, moment.summary.clone());
        let heading = Heading { time, title, trigger: "watching began".into(), is_trouble: false };
        Entry { heading, moment: Some(moment), problem: None }
    }
}
