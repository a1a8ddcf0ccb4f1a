//! Answers a viewer.

use goap_planner::embed::Position;

use super::goals::goal_names;
use super::{Entry, Heading, Moment, Report, Request, Viewer};
use crate::ids::AgentId;
use crate::session::Session;
use crate::think::Scores;

const WATCH_BEGAN: &str = "watching began, and this was searched for from the facts as they were";

impl Session<'_> {
    /// The reports for a request, as JSON, after any that were waiting.
    pub fn serve(&mut self, viewer: Viewer, request: &Request) -> Vec<String> {
        let mut json = self.collect(viewer);
        let reports =
            self.answer(viewer, request).unwrap_or_else(|text| vec![Report::Refusal { text }]);
        json.extend(reports.iter().map(Report::to_json));
        json
    }

    /// What has happened to the viewer's agent since the last call, as reports in JSON.
    fn collect(&mut self, viewer: Viewer) -> Vec<String> {
        let Some(id) = self.watches.seats.get(&viewer).map(|seat| seat.agent) else {
            return Vec::new();
        };
        if self.agents.contains_key(id) {
            self.write_up(id);
        }
        let Some(seat) = self.watches.seats.get_mut(&viewer) else { return Vec::new() };
        let (mut json, agent) = (seat.take_unread(), seat.node.0.to_string());
        if !self.agents.contains_key(id) {
            json.push(Report::Gone { agent }.to_json());
            self.unwatch(viewer);
        }
        json
    }

    fn answer(&mut self, viewer: Viewer, request: &Request) -> Result<Vec<Report>, String> {
        let watched = self.watches.seats.get(&viewer).map(|seat| seat.agent);
        Ok(match (request, watched) {
            (Request::List { filter, only_stuck }, _) => {
                vec![Report::Roster(self.roster(filter, *only_stuck))]
            }
            (Request::Watch { agent }, _) => {
                let node = agent.parse().ok();
                let Some((id, _)) = self.agents.iter().find(|it| Some(it.1.node.0) == node) else {
                    self.unwatch(viewer);
                    return Ok(vec![Report::Gone { agent: agent.clone() }]);
                };
                self.watch(viewer, id);
                let first = Report::Entry { agent: agent.clone(), entry: self.first_entry(id) };
                vec![first, self.present(id)]
            }
            (Request::Unwatch, _) => {
                self.unwatch(viewer);
                Vec::new()
            }
            (Request::Look, id) => id.map(|id| self.present(id)).into_iter().collect(),
            (Request::Sketch, id) => {
                id.map(|it| Report::Sketch(self.sketch(it))).into_iter().collect()
            }
            (Request::Ask { .. } | Request::SetFact { .. }, None) => {
                return Err("The agent is gone.".into());
            }
            (Request::Ask { goal }, Some(id)) => {
                let (agent, entry) = (self.agents[id].node.0.to_string(), self.ask(id, goal)?);
                vec![Report::Answer { agent, goal: goal.clone(), entry }]
            }
            (Request::SetFact { owner, name, value }, Some(id)) => {
                let written = self.edit_fact(id, (owner, name), value);
                written.map_err(|why| format!("{name} was not changed: {why}."))?;
                vec![self.present(id)]
            }
        })
    }

    fn present_scores(&mut self, id: AgentId) -> Scores {
        // An agent hears of new rules only while its behaviour set is stale.
        self.take_news(id);
        let behaviors = self.refresh_behaviors(id);
        self.rate_goals(id, &behaviors, false)
    }

    fn moment(&mut self, id: AgentId) -> Moment {
        let scores = self.present_scores(id);
        let (goals, plan) = (self.goal_states(id, &scores), self.course_outline(id));
        let (agent, snapshot) = (&self.agents[id], self.view(id, Position::default()));
        let steps = agent.course().into_iter().flat_map(|it| &it.plan.steps[it.next..]);
        let facts = self.fact_sets(&snapshot, steps.map(|step| &step.target));
        Moment { time: agent.clock, summary: self.summary(id), goals, facts, plan }
    }

    fn present(&mut self, id: AgentId) -> Report {
        let (agent, name) = (self.agents[id].node.0.to_string(), self.name_of(id).to_owned());
        Report::Present { agent, name, moment: self.moment(id) }
    }

    fn ask(&mut self, id: AgentId, goal: &str) -> Result<Entry, String> {
        self.look_again();
        let scores = self.present_scores(id);
        let index = goal_names(&scores.behaviors).iter().position(|name| name == goal);
        let index = index.ok_or_else(|| format!("The agent no longer has the goal {goal}."))?;
        if let Err(fault) = &scores.behaviors.goals[index].rules {
            return Err(format!("{goal} has a bad expression, in {fault}"));
        }
        let inquest = self.probe(id, &scores, index, "it was asked for in the debugger");
        let inquest = inquest.ok_or("The navigation map is not ready yet.")?;
        Ok(self.entry(id, &inquest))
    }

    /// Searches again for what the agent has searched for, since none of that was taped.
    fn first_entry(&mut self, id: AgentId) -> Entry {
        self.look_again();
        let scores = self.present_scores(id);
        let agent = &self.agents[id];
        let setbacks = agent.memory.setbacks.iter().map(|setback| setback.goal);
        let goals = self.current_goal(id).or(agent.inquiry.as_ref().map(|it| it.goal));
        let goals: Vec<_> = goals.into_iter().chain(setbacks).collect();
        let mut first = None;
        for index in goals.into_iter().filter_map(|goal| scores.behaviors.goal_index(goal)) {
            let Some(inquest) = self.probe(id, &scores, index, WATCH_BEGAN) else { continue };
            if let Some(watch) = self.watches.agents.get_mut(&id).filter(|_| !inquest.has_plan()) {
                let setback = (inquest.outcome.reason.clone(), inquest.why_not());
                watch.setbacks.insert(inquest.goal(), setback);
            }
            first.get_or_insert(inquest);
        }
        if let Some(inquest) = first {
            return self.entry(id, &inquest);
        }
        let moment = self.moment(id);
        let (time, title) = (moment.time, moment.summary.clone());
        let heading = Heading { time, title, trigger: "watching began".into(), is_trouble: false };
        Entry { heading, moment: Some(moment), problem: None }
    }
}
