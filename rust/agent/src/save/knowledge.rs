//! What an agent has noticed and believes, and its random numbers, into a save and out of one.

use std::collections::BTreeMap;

use goap_planner::embed::{Name, Object, Owner, Position};

use super::finder::Finder;
use super::format::{self, Mind};
use super::scalars::{Amount, Point};
use super::write::Writer;
use crate::decide::Luck;
use crate::ids::{AgentId, Holder, NodeId};
use crate::runtime::{Agent, Session};
use crate::world::{Belief, Hold};

impl Writer<'_> {
    /// A mind with only the parts that outlast being stopped.
    pub(super) fn lasting(&self, agent: &Agent) -> Mind {
        let age = |id| agent.knowledge.noticed_at(id).map(|time| Amount::of(agent.now() - time));
        let ages: BTreeMap<_, _> =
            agent.knowledge.iter().filter_map(|id| Some((self.object(id)?, age(id)?))).collect();
        let beliefs = agent.knowledge.beliefs().into_iter().flat_map(|beliefs| {
            beliefs.objects().filter_map(move |(id, object)| {
                let holds = beliefs.holds().iter().filter(|it| it.object == id);
                let held = |is_world| {
                    holds
                        .clone()
                        .filter(|it| (it.owner == Owner::World) == is_world)
                        .map(|it| it.fact.to_string())
                        .collect()
                };
                let mut groups: Vec<_> = beliefs.groups(id).iter().map(Name::to_string).collect();
                groups.sort();
                let belief = format::Belief {
                    object: self.object(id),
                    name: object.name.to_string(),
                    serial: object.serial,
                    age: age(id),
                    at: object.position.map(Point),
                    facts: self.facts(&object.facts, Holder::Object(id)),
                    groups,
                    held_in: held(false),
                    held_in_world: held(true),
                };
                (belief.object.is_some() || belief.age.is_some()).then_some(belief)
            })
        });
        let mut beliefs: Vec<_> = beliefs.collect();
        beliefs.sort_by_key(|it| it.serial);
        let misses = agent.luck.misses.iter().filter_map(|it| Some((self.path(it.0)?, it.1)));
        Mind {
            noticed: ages.keys().cloned().collect(),
            ages,
            beliefs,
            achieved: agent.luck.achieved,
            misses: misses.collect(),
            ..Mind::default()
        }
    }
}

pub(super) fn restore_lasting(
    session: &mut Session<'_>,
    id: AgentId,
    mind: &Mind,
    finder: &mut Finder<'_>,
) {
    let (scene, misses) =
        (session.scene(), mind.misses.iter().filter_map(|it| Some((finder.node(it.0)?, *it.1))));
    session.agent_mut(id).luck = Luck { achieved: mind.achieved, misses: misses.collect() };
    session.agent_mut(id).knowledge.reset();
    for path in &mind.noticed {
        if let Some(object) = finder.object(session, path) {
            session.take_in(
                id,
                object,
                mind.ages.get(path).map_or(0.0, |it| it.0.max(0.0)),
                None,
                scene,
            );
        }
    }
    for saved in &mind.beliefs {
        restore_belief(session, id, saved, finder);
    }
}

fn restore_belief(
    session: &mut Session<'_>,
    id: AgentId,
    saved: &format::Belief,
    finder: &mut Finder<'_>,
) {
    let real = saved.object.as_ref().and_then(|path| finder.object(session, path));
    let (target, scene) =
        (real.unwrap_or_else(|| session.world_mut().dead_ids(1)[0]), session.scene());
    let facts =
        saved.facts.iter().map(|it| (Name::new(it.0), finder.value(session, it.1))).collect();
    let now = session.world().object(target).cloned().unwrap_or_default();
    let position = saved
        .at
        .as_ref()
        .map(|it| Position { space: now.position.map_or(0, |it| it.space), ..it.0 });
    let object = Object {
        name: saved.name.as_str().into(),
        serial: saved.serial,
        position,
        facts,
        bulk: now.bulk,
        ..Object::default()
    };
    let mut groups: Vec<_> = saved.groups.iter().map(|it| Name::new(it)).collect();
    groups.sort_unstable();
    groups.dedup();
    let belief =
        Belief { object, node: session.world().node_of(target).unwrap_or(NodeId(0)), groups };
    session.take_in(
        id,
        target,
        saved.age.as_ref().map_or(0.0, |it| it.0.max(0.0)),
        Some(belief),
        scene,
    );
    if saved.age.is_none() {
        session.forget(id, target);
    }
    let agent = session.agent_mut(id);
    let own = saved.held_in.iter().map(|it| (Owner::Object(agent.actor()), it));
    let holds: Vec<_> =
        own.chain(saved.held_in_world.iter().map(|it| (Owner::World, it))).collect();
    if let Some(beliefs) = agent.knowledge.beliefs_mut() {
        holds.into_iter().for_each(|(owner, fact)| {
            beliefs.hold(Hold { owner, fact: Name::new(fact), object: target })
        });
    }
}
