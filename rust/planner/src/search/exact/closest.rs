//! When there is no whole plan, looks for the best partial one.
//!
//! The search for a whole plan drops dead ends, and the closest state may lie beyond one. This one
//! drops nothing, and is guided by those of the goal's conditions that can be met.

use super::best::Best;
use super::effort::{Context, End, Turn};
use super::forward::Forward;
use crate::analysis::Analysis;
use crate::expand::Gap;
use crate::host::{Host, Later};

/// Where states are endless and none is provably the closest, it stops after this many expansions
/// that bring nothing closer.
const PATIENCE: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Closest {
    /// How the search for a whole plan ended.
    end: End,
    /// No state has a smaller gap.
    least: Gap,
}

impl Closest {
    pub fn begin(
        forward: &mut Forward,
        context: &Context<'_>,
        best: &mut Best,
        analysis: &Analysis,
        end: End,
    ) -> Self {
        let (task, outlook) =
            (context.scene.task, analysis.outlook(context.scene, &context.expander.store));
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
        let guide = if unmet == 0 {
            0
        } else {
            possible.fold(0, |guide, (landmarks, _)| guide | landmarks)
        };
        forward.restart_for_closest(context, best, guide);
        best.found_at = context.effort.expansions;
        Self { end, least: Gap::new(unmet.max(1), shortfall) }
    }

    pub fn advance(
        self,
        forward: &mut Forward,
        context: &mut Context<'_>,
        best: &mut Best,
        host: &mut dyn Host,
    ) -> Result<Turn, Later> {
        let is_closest = best.gap <= self.least;
        let cutoff = if is_closest { best.cost } else { f64::INFINITY };
        let has_patience = context.effort.expansions - best.found_at < PATIENCE;
        Ok(match forward.advance_below(context, best, cutoff, host)? {
            Turn::Going if has_patience => Turn::Going,
            Turn::Drained
                if context.expander.has_cut_targets && best.cost == 0.0 && !is_closest =>
            {
                forward.widen(context, best);
                Turn::Going
            }
            _ => Turn::Stopped(self.end),
        })
    }
}
