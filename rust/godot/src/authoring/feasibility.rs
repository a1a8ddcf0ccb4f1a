//! Proves that nothing can achieve a goal, whatever the game does around its agent.
//!
//! A fact is closed if only the agent's actions write it, and only from closed facts. Every
//! condition on anything else is taken to hold, so a goal that still has no plan never has one.

use goap_agent::Spec;
use goap_planner::embed::{Name, Node, Value};
use goap_planner::{ActionBuilder, Planner, Problem, Status};
use rustc_hash::FxHashSet;

use super::behavior::{Behavior, Fact, Line};
use super::survey::{Holder, Survey};

/// It runs at each edit. A proof that needs more than this is not found.
const MOST_EXPANSIONS: u64 = 500;

/// Of a crowd that shares a goal, how many are asked.
const MOST_USERS: usize = 4;

impl Survey {
    /// A sentence, if the behaviour is a goal that none of its agents can achieve.
    pub fn why_unachievable(&self, goal: &Behavior) -> Option<String> {
        if !matches!(&goal.spec, Spec::Goal(it) if !it.disabled && !it.text.allow_partial) {
            return None;
        }
        if goal.needs().next().is_none() {
            return Some("This goal has no conditions, so it is always met.".into());
        }
        let mut cause = None;
        for agent in self.users(goal.node).take(MOST_USERS) {
            let mut actions = self.behaviors(agent);
            actions.retain(|it| it.is_action());
            // What a broken action would do is unknown, and it has a warning of its own.
            if actions.iter().any(|action| action.is_broken()) {
                return None;
            }
            let proof = self.refute(agent, goal, &actions);
            cause = Some(proof.or_else(|| self.neglect(goal, &actions))?);
        }
        cause.map(|it| format!("Nothing can achieve this goal: {}.", it.trim_end_matches('.')))
    }

    /// Says so if no action writes any fact of the goal's.
    fn neglect(&self, goal: &Behavior, actions: &[&Behavior]) -> Option<String> {
        let moves = |node: &Node| matches!(node, Node::Here | Node::Script(..));
        if goal.needs().filter_map(Line::expr).any(|it| it.root.any(&moves)) {
            return None;
        }
        let mut names: Vec<_> = goal.needs().flat_map(Line::reads).map(Fact::name).collect();
        let mut seen = FxHashSet::default();
        names.retain(|name| seen.insert(*name));
        let mut written = actions.iter().flat_map(|action| action.writes());
        let is_written = written.any(|fact| names.contains(&fact.name()))
            || names.iter().any(|name| self.project.foreign.contains(name.as_str()));
        let names: Vec<_> = names.iter().map(|name| name.as_str()).collect();
        (!is_written && !names.is_empty())
            .then(|| format!("no action has an effect on {}", names.join(" or ")))
    }

    /// The planner's root cause, if the closed facts alone rule out a plan.
    fn refute(&self, agent: &Holder, goal: &Behavior, actions: &[&Behavior]) -> Option<String> {
        let siblings = self.objects.iter().filter(|object| object.parent == agent.parent);
        let declared: Vec<_> = siblings.chain([agent]).flat_map(|it| &it.facts).collect();
        let mut open = self.open_facts(agent, actions);
        let mut problem = Problem::builder();
        for (name, value) in declared {
            problem = match value {
                Ok(Value::Bool(flag)) => problem.fact(name, *flag),
                Ok(Value::Number(number)) => problem.fact(name, *number),
                Ok(Value::Text(text)) => problem.fact(name, &**text),
                Ok(Value::Null) => problem,
                _ => {
                    open.insert(Name::new(name));
                    problem
                }
            };
        }
        let effects = || actions.iter().flat_map(|it| it.lines_of("effects"));
        while let Some(fact) = effects().find_map(|line| {
            let Fact::Own(name) = line.writes()? else { return None };
            (!open.contains(&name) && !self.is_closed(line, &open)).then_some(name)
        }) {
            open.insert(fact);
        }
        let is_closed = |line: &&Line| self.is_closed(line, &open);
        for (index, action) in actions.iter().enumerate() {
            let is_repeated = actions[..index].iter().any(|it| it.name() == action.name());
            let number = if is_repeated { format!("#{index}") } else { String::new() };
            let builder = ActionBuilder::new(&format!("{}{number}", action.name()));
            let builder =
                action.needs().filter(is_closed).fold(builder, |b, it| b.requires(&it.text));
            let effects = action.lines_of("effects").filter(is_closed);
            problem = problem.action(effects.fold(builder, |builder, it| builder.effect(&it.text)));
        }
        let problem = goal.needs().filter(is_closed).fold(problem, |p, it| p.goal(&it.text));
        let mut planner = Planner::new(&problem.build().ok()?);
        planner.options_mut().max_expansions = MOST_EXPANSIONS;
        let plan = planner.plan();
        (plan.status == Status::NoPlan).then_some(plan.reason)
    }

    /// The agent's facts that sensors, other agents or other actions may write.
    fn open_facts(&self, agent: &Holder, actions: &[&Behavior]) -> FxHashSet<Name> {
        let own = agent.behaviors.iter().map(|&at| &self.behaviors[at]);
        let sensed = own.filter(|it| !it.is_action()).flat_map(Behavior::writes);
        let is_foreign = |it: &&Behavior| {
            let is_unused = || !it.is_offered() && self.users(it.node).next().is_none();
            self.project.scripts_set_behaviors
                && actions.iter().all(|own| own.node != it.node)
                && is_unused()
        };
        let foreign = self.behaviors.iter().filter(is_foreign).flat_map(Behavior::writes);
        let by_others = self.behaviors.iter().flat_map(Behavior::writes);
        let by_others = by_others.filter(|fact| matches!(fact, Fact::OfObject(_)));
        sensed.chain(foreign).chain(by_others).map(Fact::name).collect()
    }

    fn is_closed(&self, line: &Line, open: &FxHashSet<Name>) -> bool {
        let is_closed = |name: Name| {
            let (project, text) = (&self.project, name.as_str());
            !(open.contains(&name)
                || project.scripted.contains(text)
                || project.foreign.contains(text))
        };
        let mut closed =
            line.writes().is_none_or(|it| matches!(it, Fact::Own(it) if is_closed(it)));
        line.visit(|node| {
            closed &= match node {
                Node::Fact(name) => is_closed(*name),
                Node::Constant(_) | Node::Initial(..) | Node::Function(..) => true,
                Node::Not(_) | Node::Negate(_) | Node::Binary(..) => true,
                Node::And(_) | Node::Or(_) | Node::If(_) => true,
                _ => false,
            }
        });
        closed
    }
}
