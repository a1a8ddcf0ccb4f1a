//! Plans for an agent of the edited scene. Only live facts are written, and they are put back.

use goap_agent::trace::{Preview, Question};
use goap_agent::{Holder as Owner, NodeId, Spec};
use goap_planner::embed::Node as Syntax;
use godot::prelude::*;

use super::behavior::{Behavior, Fact, Line};
use super::project::Names;
use super::survey::{Holder, Survey};
use crate::nodes::{GoapAgent, GoapObject, GoapWorld};
use crate::runtime::Runtime;
use crate::tree::find;

/// The most objects whose facts are listed, and the most names in a caveat.
const MOST_OBJECTS: usize = 200;
const MOST_NAMES: usize = 4;

impl Survey {
    /// Plans from the scene's initial facts and those that the question supposes.
    pub fn preview(
        &self,
        runtime: &Runtime,
        agent: &Holder,
        mut question: Question,
    ) -> Option<Preview> {
        let id = find::<GoapAgent>(agent.node)?.bind().id()?;
        self.start_over(runtime);
        for behavior in self.behaviors(agent) {
            // A script that is attached or edited tells its node nothing.
            runtime.state().behavior_changed(behavior.node);
            for fact in behavior.lines.iter().flat_map(Line::reads) {
                match fact {
                    Fact::Own(name) => question.own_names.push(name),
                    Fact::World(name) => question.world_names.push(name),
                    Fact::OfObject(_) => {}
                }
            }
        }
        for neighbor in self.neighbors(agent) {
            let Some(object) = runtime.state().object_of(neighbor.node) else { continue };
            runtime.state().set_known(id, object, true);
            if !neighbor.facts.is_empty() && question.objects.len() < MOST_OBJECTS {
                question.objects.push(object);
            }
        }
        let preview = runtime.consult(|session| session.preview(id, &question));
        self.start_over(runtime);
        preview.flatten()
    }

    /// Gives every agent, object and world its initial facts, and no others.
    fn start_over(&self, runtime: &Runtime) {
        fn nodes<T: GodotClass>(holders: &[Holder]) -> impl Iterator<Item = Gd<T>> {
            holders.iter().filter_map(|holder| find(holder.node))
        }
        let world = runtime.state().default_world();
        runtime.state().clear_facts(Owner::World(world));
        nodes::<GoapWorld>(&self.worlds).for_each(|world| world.bind().start_over(runtime));
        for marker in nodes::<GoapObject>(&self.objects) {
            let object = marker.bind().attach(runtime);
            runtime.state().clear_facts(Owner::Object(object));
            marker.bind().declare(runtime, object);
        }
        nodes::<GoapAgent>(&self.agents).for_each(|agent| agent.bind().start_over());
    }

    /// A sentence on each way in which the running game may answer otherwise.
    pub fn caveats(&self, agent: &Holder) -> Vec<String> {
        let behaviors = self.behaviors(agent);
        let [mut calls, mut scores, mut lambdas, mut sensors, mut groups, mut scripted] =
            <[Names; 6]>::default();
        let mut walks = false;
        for behavior in &behaviors {
            let (name, source) = (behavior.name().to_owned(), idle_source(behavior.node));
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
            visit(behavior, |syntax| match syntax {
                Syntax::Script(name, _) if source.is_some() => {
                    _ = calls.insert(format!("{name}()"))
                }
                Syntax::Aggregate(_, group, _) => _ = groups.insert(group.to_string()),
                _ => scripted.extend(Fact::of(syntax).map(|fact| fact.name().to_string())),
            });
        }
        groups.retain(|group| !self.groups.contains(group));
        scripted.retain(|name| self.project.scripted.contains(name));
        let listed = [
            (calls, "Script is not running, so these have no answer"),
            (scores, "Script is not running, so these goals score 0"),
            (lambdas, "Script is not running, so these lack their lambdas"),
            (groups, "This scene has no object in these groups"),
            (sensors, "Sensors are not running"),
            (scripted, "Script may set these facts in the game"),
        ];
        let listed = listed.iter().filter(|(names, _)| !names.is_empty());
        let mut caveats: Vec<_> =
            listed.map(|(it, words)| format!("{words}: {}.", list(it))).collect();
        if walks {
            caveats.push("The navigation map is not running, so walks are straight lines.".into());
        }
        if find::<Node>(agent.node).is_some_and(|it| !it.get("knows_all_objects").booleanize()) {
            caveats.push("The agent is taken to have noticed every object.".into());
        }
        caveats
    }
}

fn visit<'a>(behavior: &'a Behavior, mut visitor: impl FnMut(&'a Syntax)) {
    behavior.lines.iter().for_each(|line| line.visit(&mut visitor));
}

/// The source of the node's script, if that does not run in the editor.
fn idle_source(node: NodeId) -> Option<String> {
    let script = find::<Node>(node)?.get_script().filter(|script| !script.is_tool())?;
    Some(script.get_source_code().to_string())
}

fn list(names: &Names) -> String {
    let shown: Vec<_> = names.iter().take(MOST_NAMES).map(String::as_str).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
