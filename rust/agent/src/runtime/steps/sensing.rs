//! Runs an agent's sensors when they are due.

use goap_planner::embed::{Context, Name, Position, Simulation, Value};

use super::ending::guard_spending;
use super::guarding::{after_sensors, before_sensors};
use crate::behavior::{BehaviorSet, SensorDef};
use crate::execute::face_facts;
use crate::host::Level;
use crate::ids::{AgentId, Holder, WorldId};
use crate::runtime::session::Flow;
use crate::runtime::views::{locate_reads, view};
use crate::runtime::{Session, refresh_behaviors};

/// The most times that a sensor runs in one frame. The last of them takes all the time left.
const MOST_RUNS: u32 = 64;

#[inline(never)]
pub(in crate::runtime) fn sense(session: &mut Session<'_>, id: AgentId) -> Flow {
    session.read_changes(id);
    let behaviors = refresh_behaviors(session, id);
    guard_spending(session, id)?;
    let before = before_sensors(session, id);
    let flow = run_sensors(session, id, &behaviors);
    after_sensors(session, id, &before);
    flow
}

fn run_sensors(session: &mut Session<'_>, id: AgentId, behaviors: &BehaviorSet) -> Flow {
    for index in 0..session.agent(id).sensors.count() {
        for run in 1..=MOST_RUNS {
            let agent = session.agent_mut(id);
            let Some((sensor, delta)) =
                agent.sensors.tick(index, agent.schedule.now(), run == MOST_RUNS)
            else {
                break;
            };
            run_sensor(session, id, behaviors, (index, &sensor), delta)?;
        }
    }
    Ok(())
}

fn run_sensor(
    session: &mut Session<'_>,
    id: AgentId,
    behaviors: &BehaviorSet,
    (index, sensor): (usize, &SensorDef),
    delta: f64,
) -> Flow {
    apply_effects(session, id, behaviors, (index, sensor), delta);
    if sensor.settings.scripted {
        session.outside(|game| game.sense(sensor.node, id, delta));
    }
    session.still(id)
}

impl Session<'_> {
    /// Runs each sensor that listens for this kind of stimulus, for the agents within the radius.
    pub fn emit_stimulus(&mut self, (world, at): (WorldId, Position), kind: Name, radius: f64) {
        let is_near = |here: Position| {
            here.is_3d == at.is_3d && here.shares_space(at) && here.distance_to(at) <= radius
        };
        let in_world =
            self.all_agents().filter(|it| it.1.presence.is_live() && it.1.world() == world);
        let hearers: Vec<_> = in_world
            .map(|it| it.0)
            .filter(|&id| self.scene().position(id).is_some_and(is_near))
            .collect();
        hearers.into_iter().for_each(|id| _ = hear(self, id, kind, at));
    }
}

fn hear(session: &mut Session<'_>, id: AgentId, kind: Name, at: Position) -> Flow {
    session.still(id)?;
    let behaviors = refresh_behaviors(session, id);
    for (index, sensor) in behaviors.sensors.iter().enumerate() {
        let Some(listening) = sensor.settings.listening.filter(|it| it.kind == kind) else {
            continue;
        };
        guard_spending(session, id)?;
        let (before, actor) =
            (before_sensors(session, id), Holder::Object(session.agent(id).actor()));
        listening
            .fact
            .into_iter()
            .for_each(|fact| session.world_mut().set_fact(actor, fact, Value::Position(at)));
        let flow = run_sensor(session, id, &behaviors, (index, sensor), 0.0);
        after_sensors(session, id, &before);
        flow?;
    }
    Ok(())
}

fn apply_effects(
    session: &mut Session<'_>,
    id: AgentId,
    behaviors: &BehaviorSet,
    (index, sensor): (usize, &SensorDef),
    delta: f64,
) {
    let Some(rules) = sensor.usable().filter(|rules| !rules.effects.is_empty()) else { return };
    locate_reads(session, id, &rules.reads, &Value::Null);
    let here = rules.reads.uses_here.then(|| session.scene().position(id)).flatten();
    let mut snapshot = view(session, id, here.unwrap_or_default());
    face_facts(&mut snapshot, &rules.effects, &Value::Null);
    let changes = session.evaluate((id, behaviors, sensor.node), move |host| {
        Simulation::new(&snapshot).effects(&rules.effects, Context { delta, ..Context::GOAL }, host)
    });
    let world = session.agent(id).world();
    match changes {
        Ok(changes) => {
            session.note_own_changes(id, &changes);
            session.world_mut().apply_changes(world, changes);
        }
        Err(cause) if session.agent_mut(id).sensors.is_first_fault(index) => {
            let text = format!("its effects were skipped, since one has no answer: {cause}.");
            session.world.say(Level::Warning, Some(sensor.node), text);
        }
        Err(_) => {}
    }
}
