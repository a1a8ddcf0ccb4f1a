//! How the editor's preview of an agent may differ from the running game.

use goap_planner::embed::Dependency;

use super::{Editor, Holder, Names, Survey};
use crate::behavior::{Field, Spec};

/// The most names in one sentence.
const MOST_NAMES: usize = 4;

/// A sentence on each way in which the running game may answer otherwise.
pub fn caveats(survey: &Survey, editor: &dyn Editor, agent: &Holder) -> Vec<String> {
    let behaviors = survey.behaviors(agent);
    let [mut calls, mut scores, mut lambdas, mut sensors, mut groups, mut scripted] =
        <[Names; 6]>::default();
    let (mut walks, mut looks) = (false, false);
    for behavior in &behaviors {
        let (name, source) = (behavior.name().to_owned(), editor.idle_source(behavior.node));
        match &behavior.spec {
            Spec::Goal(goal) if goal.scripted && source.is_some() => _ = scores.insert(name),
            Spec::Action(_)
                if source.as_ref().is_some_and(|it| it.contains("add_precondition")) =>
            {
                lambdas.insert(name);
            }
            Spec::Sensor(sensor) if !sensor.disabled => {
                sensors.insert(name);
                continue;
            }
            _ => {}
        }
        walks |= matches!(&behavior.spec, Spec::Action(action) if action.text.walks);
        groups.extend(behavior.target_group().map(str::to_owned));
        for dependency in behavior.fields.iter().flat_map(Field::dependencies) {
            match dependency {
                Dependency::Script(name, _) if source.is_some() => {
                    calls.insert(format!("{name}()"))
                }
                Dependency::Sight => std::mem::replace(&mut looks, true),
                Dependency::Group(group) => groups.insert(group.to_string()),
                Dependency::Fact(fact, _) => scripted.insert(fact.name().to_string()),
                _ => false,
            };
        }
    }
    groups.retain(|group| !survey.groups.contains(group));
    scripted.retain(|name| survey.project.scripted.contains(name));
    let listed = [
        (calls, "Script is not running, so these have no answer"),
        (scores, "Script is not running, so these goals score 0"),
        (lambdas, "Script is not running, so these lack their lambdas"),
        (groups, "This scene has no object in these groups"),
        (sensors, "Sensors are not running"),
        (scripted, "Script may set these facts in the game"),
    ];
    let listed = listed.iter().filter(|(names, _)| !names.is_empty());
    let mut caveats: Vec<_> = listed.map(|(it, words)| format!("{words}: {}.", list(it))).collect();
    if walks {
        caveats.push("The navigation map is not running, so walks are straight lines.".into());
    }
    if looks {
        caveats.push("Physics is not running, so sees() is always true.".into());
    }
    if agent.must_notice {
        caveats.push("The agent is taken to have noticed every object.".into());
    }
    caveats
}

fn list(names: &Names) -> String {
    let shown: Vec<_> = names.iter().take(MOST_NAMES).map(String::as_str).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
