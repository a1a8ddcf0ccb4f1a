//! A bound on what walking adds to a plan's cost. Admissible.

use crate::expand::{Costs, Targets};
use crate::state::Frame;
use crate::task::ones;

/// The agent must come within reach of a provider of each unmet landmark.
#[inline]
pub fn travel(frame: &Frame<'_>, costs: &Costs, targets: &mut Targets, unmet: u64) -> f64 {
    let (task, snapshot) = (frame.scene.task, frame.scene.snapshot);
    if costs.rate == 0.0 {
        return 0.0;
    }
    let mut farthest = 0.0f64;
    for landmark in ones(0, unmet & task.landmarks.distant) {
        let providers = &task.relaxed.needs[task.landmarks.all[landmark].need].providers;
        let walks = providers.iter().map(|&(op, _)| {
            targets.least_distance(frame, op)
                - task.ops[op].action.most_reach(snapshot.default_reach).max(0.0)
        });
        farthest = farthest.max(walks.reduce(f64::min).unwrap_or_default());
    }
    farthest * costs.rate
}
