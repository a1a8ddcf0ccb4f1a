//! Plans for an agent of the edited scene. Only live facts are written, and they are put back.

use goap_agent::Holder as Owner;
use goap_agent::lint::{Holder, Survey};
use goap_agent::trace::{Preview, Question};
use goap_planner::embed::FactKey;
use godot::prelude::*;

use crate::nodes::{GoapAgent, GoapObject, GoapWorld};
use crate::runtime::Runtime;
use crate::tree::find;

/// The most objects whose facts are listed.
const MOST_OBJECTS: usize = 200;

/// Plans from the scene's initial facts and those that the question supposes.
pub fn preview(
    survey: &Survey,
    runtime: &Runtime,
    agent: &Holder,
    mut question: Question,
) -> Option<Preview> {
    let id = find::<GoapAgent>(agent.node)?.bind().id()?;
    start_over(survey, runtime);
    for (node, reads) in survey.reads(agent) {
        // A script that is attached or edited tells its node nothing.
        runtime.state().world_mut().behavior_changed(node);
        for fact in reads {
            match fact {
                FactKey::Own(name) => question.own_names.push(name),
                FactKey::World(name) => question.world_names.push(name),
                FactKey::Member(_) => {}
            }
        }
    }
    for neighbor in survey.neighbors(agent) {
        let Some(object) = runtime.state().world().object_of(neighbor.node) else { continue };
        runtime.state().notice(id, object, runtime);
        if !neighbor.facts.is_empty() && question.objects.len() < MOST_OBJECTS {
            question.objects.push(object);
        }
    }
    let preview = runtime.consult(|session| goap_agent::trace::preview(session, id, &question));
    start_over(survey, runtime);
    preview.flatten()
}

/// Gives every agent, object and world its initial facts, and no others.
fn start_over(survey: &Survey, runtime: &Runtime) {
    fn nodes<T: GodotClass>(holders: &[Holder]) -> impl Iterator<Item = Gd<T>> {
        holders.iter().filter_map(|holder| find(holder.node))
    }
    let world = runtime.state().world().default_world();
    runtime.state().world_mut().clear_facts(Owner::World(world));
    nodes::<GoapWorld>(&survey.worlds).for_each(|world| world.bind().start_over(runtime));
    for marker in nodes::<GoapObject>(&survey.objects) {
        let object = marker.bind().attach(runtime);
        runtime.state().world_mut().clear_facts(Owner::Object(object));
        marker.bind().declare(runtime, object);
    }
    nodes::<GoapAgent>(&survey.agents).for_each(|agent| agent.bind().start_over());
}
