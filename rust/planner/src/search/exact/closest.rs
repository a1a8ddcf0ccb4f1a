//! When there is no whole plan, looks for the best partial one.
//!
//! The search for a whole plan drops dead ends, and the closest state may lie beyond one. This one
//! drops nothing, and is guided by those of the goal's conditions that can be met.

use super::Exact;
use super::run::{End, Phase, Turn};
use crate::expand::Gap;
use crate::host::{Host, Later};
use crate::options::Options;
use crate::state::Scene;

/// Where states are endless and none is provably the closest, it stops after this many expansions
/// that bring nothing closer.
const PATIENCE: u64 = 100_000;

impl Exact {
    pub(super) fn begin_closest(&mut self, scene: Scene<'_>, end: End) {
        let (task, outlook) = (scene.task, self.analysis.outlook(scene, &self.expander.store));
        let (mut hopeless, mut shortfall) = (vec![false; task.goal.conditions.len()], 0.0);
        for (check, sides) in task.checks.all.iter().zip(&task.sides) {
            if !outlook.may_hold(&check.code) {
                hopeless[check.condition] = true;
                let ranges =
                    sides.as_ref().map(|sides| sides.each_ref().map(|side| outlook.range(side)));
                shortfall += match ranges {
                    Some([left, right]) if left.has_numbers() && right.has_numbers() => (left.low
                        - right.high)
                        .max(right.low - left.high)
                        .clamp(0.0, Gap::NO_ANSWER),
                    Some(_) => Gap::NO_ANSWER,
                    None => 0.0,
                };
            }
        }
        let unmet = hopeless.iter().filter(|&&is_hopeless| is_hopeless).count() as u32;
        let possible = task
            .landmarks
            .by_condition
            .iter()
            .zip(&hopeless)
            .filter(|(_, is_hopeless)| !**is_hopeless);
        // If no condition is hopeless by itself, any one may be the one to give up.
        self.run.guide &= if unmet == 0 {
            0
        } else {
            possible.fold(0, |guide, (landmarks, _)| guide | landmarks)
        };
        self.save_plan(scene);
        self.run.closest = Some((end, Gap::new(unmet.max(1), shortfall)));
        (self.run.phase, self.run.weight, self.run.has_second_lane) = (Phase::Closest, 1.0, false);
        self.run.best_at = self.run.expansions;
        self.plant(0);
    }

    pub(super) fn closest(
        &mut self,
        scene: Scene<'_>,
        options: &Options,
        host: &mut dyn Host,
    ) -> Result<Turn, Later> {
        let (end, least) = self.run.closest.expect("the phase has begun");
        let (gap, cost) = self.run.best;
        let bound = if gap <= least { cost } else { f64::INFINITY };
        let has_patience = self.run.expansions - self.run.best_at < PATIENCE;
        Ok(match self.take_next(scene, 0, bound, host)? {
            Turn::Going if has_patience => Turn::Going,
            Turn::Drained
                if self.expander.has_cut_targets && self.run.best.1 == 0.0 && gap > least =>
            {
                self.widen(scene, options);
                Turn::Going
            }
            _ => Turn::Stopped(end),
        })
    }
}
