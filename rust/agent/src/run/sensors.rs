//! Runs an agent's sensors when they are due.

use std::rc::Rc;

use goap_planner::embed::{Context, Position, Simulation};

use crate::agent::Agent;
use crate::behavior::{BehaviorSet, SensorDef};
use crate::host::Level;
use crate::ids::AgentId;
use crate::memory::{TIME_TOLERANCE, has_come};
use crate::searching::Asker;
use crate::session::{Flow, Session};

/// The most times that a sensor runs in one frame. The last of them takes all the time left.
const MOST_RUNS: u32 = 64;

#[derive(Debug)]
pub(crate) struct SensorClock {
    pub sensor: Rc<SensorDef>,
    /// The time up to which it has sensed.
    pub last: f64,
    pub due: f64,
    has_complained: bool,
}

impl SensorClock {
    /// The `delta` of its next run, if one is due. `is_last` catches up with `now`.
    fn tick(&mut self, now: f64, is_last: bool) -> Option<f64> {
        if !has_come(self.due, now) {
            return None;
        }
        let interval = self.sensor.settings.interval;
        let until = if is_last || interval <= 0.0 { now } else { self.due };
        self.due = until + interval.max(2.0 * TIME_TOLERANCE);
        Some(until - std::mem::replace(&mut self.last, until))
    }
}

impl Agent {
    /// Keeps the clocks of the sensors that it still has, and starts those of new ones.
    pub(crate) fn take_on_sensors(&mut self, behaviors: &BehaviorSet) {
        let old = std::mem::take(&mut self.sensors);
        let start = if self.behaviors.is_none() { self.started_at } else { self.clock };
        let phase = if self.is_manual { 1.0 } else { self.phase };
        let clocks = behaviors.sensors.iter().map(|sensor| {
            let interval = sensor.settings.interval;
            let (last, due) = match old.iter().find(|clock| clock.sensor.node == sensor.node) {
                Some(clock) if clock.sensor.settings.interval == interval => {
                    (clock.last, clock.due)
                }
                Some(clock) => (clock.last, (clock.last + interval).max(self.clock)),
                None => (start, start + interval * phase),
            };
            SensorClock { sensor: sensor.clone(), last, due, has_complained: false }
        });
        self.sensors = clocks.collect();
        self.find_next_sensor();
    }

    pub(crate) fn find_next_sensor(&mut self) {
        self.sense_at = self.sensors.iter().map(|clock| clock.due).fold(f64::INFINITY, f64::min);
    }
}

impl Session<'_> {
    #[inline(never)]
    pub(crate) fn sense(&mut self, id: AgentId) -> Flow {
        self.take_news(id);
        let behaviors = self.refresh_behaviors(id);
        self.guard_spending(id)?;
        let before = self.before_sensors(id);
        let flow = self.run_sensors(id, &behaviors);
        self.after_sensors(id, &before);
        self.agents[id].find_next_sensor();
        flow
    }

    fn run_sensors(&mut self, id: AgentId, behaviors: &BehaviorSet) -> Flow {
        for index in 0..self.agents[id].sensors.len() {
            for run in 1..=MOST_RUNS {
                let agent = &mut self.agents[id];
                // Script may have changed the sensors, through `plan_now`, since the count was taken.
                let Some(clock) = agent.sensors.get_mut(index) else { break };
                let Some(delta) = clock.tick(agent.clock, run == MOST_RUNS) else { break };
                let sensor = clock.sensor.clone();
                self.apply_sensor_effects(id, behaviors, (index, &sensor), delta);
                if sensor.settings.scripted {
                    self.outside(|game| game.sense(sensor.node, id, delta));
                }
                self.still(id)?;
            }
        }
        Ok(())
    }

    fn apply_sensor_effects(
        &mut self,
        id: AgentId,
        behaviors: &BehaviorSet,
        (index, sensor): (usize, &SensorDef),
        delta: f64,
    ) {
        let game = self.game;
        let Some(rules) = sensor.usable().filter(|rules| !rules.effects.is_empty()) else { return };
        self.refresh_counted(id, &rules.reads.topics, game);
        let here = rules.reads.uses_here.then(|| game.position(id)).flatten();
        let snapshot = self.view(id, here.unwrap_or(Position::default()));
        let changes = self.outside(move |game| {
            let mut asker = Asker::new(game, id, behaviors, sensor.node);
            let context = Context { delta, ..Context::GOAL };
            Simulation::new(&snapshot).effects(&rules.effects, context, &mut asker)
        });
        let agent = &mut self.agents[id];
        let world = agent.world;
        match (changes, agent.sensors.get_mut(index)) {
            (Ok(changes), _) => self.apply_changes(world, changes),
            (Err(cause), Some(clock)) if !clock.has_complained => {
                clock.has_complained = true;
                let text = format!("its effects were skipped, since one has no answer: {cause}.");
                self.say(Level::Warning, Some(sensor.node), text);
            }
            (Err(_), _) => {}
        }
    }
}
