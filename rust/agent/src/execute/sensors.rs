//! When each of an agent's sensors is due.

use std::rc::Rc;

use crate::behavior::SensorDef;
use crate::ids::NodeId;
use crate::time::{TIME_TOLERANCE, has_come};

#[derive(Debug)]
struct SensorClock {
    sensor: Rc<SensorDef>,
    /// The time up to which it has sensed.
    last: f64,
    due: f64,
    has_complained: bool,
}

#[derive(Debug)]
#[repr(C)]
pub(crate) struct Sensors {
    /// The earliest of the times at which they are due.
    next_at: f64,
    clocks: Vec<SensorClock>,
}

impl Default for Sensors {
    fn default() -> Self {
        Self { next_at: f64::INFINITY, clocks: Vec::new() }
    }
}

impl Sensors {
    pub fn reset(&mut self) {
        *self = Self::default();
    }

    #[inline]
    pub fn is_any_due(&self, now: f64) -> bool {
        has_come(self.next_at, now)
    }

    pub fn count(&self) -> usize {
        self.clocks.len()
    }

    /// Keeps the clocks of the sensors that it still has. New ones count from `start`, and first run
    /// after the share `phase` of their interval.
    pub fn take_on(&mut self, sensors: &[Rc<SensorDef>], now: f64, (start, phase): (f64, f64)) {
        let clocks = sensors.iter().map(|sensor| {
            let interval = sensor.settings.interval;
            let (last, due) = match self.clocks.iter().find(|it| it.sensor.node == sensor.node) {
                _ if sensor.settings.listening.is_some() => (start, f64::INFINITY),
                Some(it) if it.sensor.settings.interval == interval => (it.last, it.due),
                Some(it) => (it.last, (it.last + interval).max(now)),
                None => (start, start + interval * phase),
            };
            SensorClock { sensor: sensor.clone(), last, due, has_complained: false }
        });
        self.clocks = clocks.collect();
        self.find_next();
    }

    /// The sensor at `index` and the `delta` of its next run, if one is due. `is_last` catches up
    /// with `now`.
    pub fn tick(&mut self, index: usize, now: f64, is_last: bool) -> Option<(Rc<SensorDef>, f64)> {
        let clock = self.clocks.get_mut(index).filter(|clock| has_come(clock.due, now))?;
        let interval = clock.sensor.settings.interval;
        let until = if is_last || interval <= 0.0 { now } else { clock.due };
        clock.due = until + interval.max(2.0 * TIME_TOLERANCE);
        let run = (clock.sensor.clone(), until - std::mem::replace(&mut clock.last, until));
        self.find_next();
        Some(run)
    }

    /// Whether this is the first fault of the sensor at `index`.
    pub fn is_first_fault(&mut self, index: usize) -> bool {
        self.clocks
            .get_mut(index)
            .is_some_and(|it| !std::mem::replace(&mut it.has_complained, true))
    }

    /// Each sensor, with the times at which it last ran and next does.
    pub fn times(&self) -> impl Iterator<Item = (NodeId, f64, f64)> {
        self.clocks
            .iter()
            .filter(|clock| clock.due.is_finite())
            .map(|clock| (clock.sensor.node, clock.last, clock.due))
    }

    /// Sets a sensor's clock to the seconds since it last ran, and those left until it next does.
    pub fn set_times(&mut self, sensor: NodeId, now: f64, (since, left): (f64, f64)) {
        if let Some(clock) =
            self.clocks.iter_mut().find(|it| it.sensor.node == sensor && it.due.is_finite())
        {
            (clock.last, clock.due) =
                (now - since, now + left.min(clock.sensor.settings.interval.max(0.0)));
        }
        self.find_next();
    }

    fn find_next(&mut self) {
        self.next_at = self.clocks.iter().map(|clock| clock.due).fold(f64::INFINITY, f64::min);
    }
}
