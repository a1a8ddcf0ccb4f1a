//! Runs an agent's sensors when they are due.

use goap_planner::embed::{Context, Simulation};

use super::ending::guard_spending;
use super::guarding::{after_sensors, before_sensors};
use crate::behavior::{BehaviorSet, SensorDef};
use crate::host::Level;
use crate::ids::AgentId;
use crate::runtime::session::Flow;
use crate::runtime::views::{locate_groups, view};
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
            apply_effects(session, id, behaviors, (index, &sensor), delta);
            if sensor.settings.scripted {
                session.outside(|game| game.sense(sensor.node, id, delta));
            }
            session.still(id)?;
        }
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
    locate_groups(session, id, &rules.reads.topics);
    let here = rules.reads.uses_here.then(|| session.scene().position(id)).flatten();
    let snapshot = view(session, id, here.unwrap_or_default());
    let changes = session.evaluate((id, behaviors, sensor.node), move |host| {
        Simulation::new(&snapshot).effects(&rules.effects, Context { delta, ..Context::GOAL }, host)
    });
    let world = session.agent(id).world();
    match changes {
        Ok(changes) => session.world_mut().apply_changes(world, changes),
        Err(cause) if session.agent_mut(id).sensors.is_first_fault(index) => {
            let text = format!("its effects were skipped, since one has no answer: {cause}.");
            session.world.say(Level::Warning, Some(sensor.node), text);
        }
        Err(_) => {}
    }
}
