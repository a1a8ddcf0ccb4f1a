//! Chores of the size that games ask for, each with the script that a programmer would write for it.

mod kinds;

use anyhow::{Context as _, Result};
use goap_planner::embed::{Decision, Name, NoHost, Owner, Simulation, Targeting, Value};
use serde_json::{Value as Json, json};

use crate::planners::ours::meets_goal;
pub use kinds::all;

/// From the agent's numbers and the step's index, the actions to try.
type Rule = Box<dyn Fn(&dyn Fn(&str) -> f64, usize) -> Vec<String>>;

pub struct Chore {
    pub decision: Decision,
    rule: Rule,
}

impl Chore {
    /// What it costs to follow the rule, always at the nearest target.
    pub fn scripted_cost(&self) -> Result<f64> {
        let Decision { actions, snapshot, name, .. } = &self.decision;
        let (mut state, mut total, mut steps) = (Simulation::new(snapshot), 0.0, 0);
        while !meets_goal(&self.decision, &state, &mut NoHost) {
            let number = |fact: &str| {
                let value = state.fact(Owner::Object(snapshot.actor), Name::new(fact));
                value.and_then(|value| value.as_number()).unwrap_or_default()
            };
            let wanted = (self.rule)(&number, steps);
            let mut options = Vec::new();
            for (index, action) in actions.iter().enumerate() {
                let targets = match action.targeting {
                    _ if !wanted.iter().any(|name| *name == *action.name) => continue,
                    Targeting::Group(group) => {
                        snapshot.groups.members(group).iter().copied().map(Value::Object).collect()
                    }
                    _ => vec![Value::Null],
                };
                options.extend(targets.iter().filter_map(|target| {
                    let mut next = state.clone();
                    Some((next.step(index, action, target, &mut NoHost).ok()?, next))
                }));
            }
            let nearest = options.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
            let (cost, next) = nearest.with_context(|| format!("the script of {name} is stuck"))?;
            (state, total, steps) = (next, total + cost, steps + 1);
        }
        Ok(total)
    }
}

/// A problem in the making, on a square of 2,000 pixels.
struct Land {
    name: String,
    random: fastrand::Rng,
    objects: Vec<Json>,
    actions: Vec<Json>,
}

impl Land {
    fn new(kind: &str, size: impl std::fmt::Display, seeds: &mut fastrand::Rng) -> Self {
        Self {
            name: format!("{kind} {size}"),
            random: seeds.fork(),
            objects: Vec::new(),
            actions: Vec::new(),
        }
    }

    fn spot(&mut self) -> [u32; 2] {
        [self.random.u32(..2000), self.random.u32(..2000)]
    }

    fn scatter(&mut self, group: &str, count: usize, facts: impl Fn(usize) -> Json) {
        for index in 0..count {
            let (name, position) = (format!("{group}_{index}"), self.spot());
            self.objects.push(json!({"name": name, "groups": [group], "position": position, "facts": facts(index)}));
        }
    }

    /// Conditions and effects are separated by semicolons. With a group, it walks to a member.
    fn action(&mut self, name: &str, group: &str, requires: &str, effects: &str) {
        let mut action =
            json!({"name": name, "requires": parts(requires), "effects": parts(effects)});
        if !group.is_empty() {
            (action["target_group"], action["walks"]) = (group.into(), true.into());
        }
        self.actions.push(action);
    }

    fn chore(mut self, goal: &str, rule: Rule) -> Result<Chore> {
        let file = json!({
            "format": 1, "name": self.name, "here": self.spot(), "speed": 100,
            "objects": self.objects, "actions": self.actions, "goal": parts(goal),
        });
        Ok(Chore { decision: Decision::read(file.to_string().as_bytes())?, rule })
    }
}

fn parts(text: &str) -> Vec<&str> {
    text.split(';').map(str::trim).filter(|part| !part.is_empty()).collect()
}
