//! What an agent lacks only because its scene is not a whole level.

use goap_planner::embed::{Dependency, FactKey};

use super::behavior::Behavior;
use super::{Holder, Names, Survey};
use crate::behavior::Field;

/// The names of the agent's actions, and the texts of its conditions, that wait for objects or
/// facts which this scene lacks and a level may bring.
pub fn left_to_level(survey: &Survey, agent: &Holder) -> Names {
    let is_alone = survey.neighbors(agent).all(|object| object.parent == agent.parent);
    let lacks = |group: &str| !survey.groups.contains(group);
    let is_declared =
        |name: &str| survey.worlds.iter().flat_map(|it| &it.facts).any(|it| it.0 == name);
    let needs_level = |field: &&Field| {
        field.dependencies().any(|dependency| match dependency {
            Dependency::Group(group) => lacks(group.as_str()),
            Dependency::Fact(FactKey::World(name), _) => is_alone && !is_declared(name.as_str()),
            Dependency::Fact(FactKey::Member(_), _) => is_alone,
            Dependency::Fact(FactKey::Own(name), _) => {
                is_alone && survey.project.foreign.contains(name.as_str())
            }
            _ => false,
        })
    };
    let lacks_target = |behavior: &Behavior| {
        behavior.target_group().is_some_and(lacks)
            || is_alone && behavior.fields_of("target_fact").next().is_some()
    };
    let mut labels = Names::new();
    for behavior in survey.behaviors(agent) {
        labels.extend(behavior.needs().filter(needs_level).map(|it| it.text.trim().to_owned()));
        labels.extend(lacks_target(behavior).then(|| behavior.name().to_owned()));
    }
    labels
}
