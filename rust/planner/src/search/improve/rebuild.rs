//! Throws a part of a plan away, and searches greedily for another way to the goal.

use fastrand::Rng;

use super::edits::below;
use crate::ground::{Executor, Mode};
use crate::host::Later;
use crate::search::greedy::{Greedy, Style};
use crate::search::replay::{Plan, Replay};

/// Starts such a search, and returns how many expansions it is worth.
pub fn begin(
    executor: &mut Executor<'_>,
    (greedy, replay): (&mut Greedy, &mut Replay),
    plan: &Plan,
    random: &mut Rng,
) -> Result<u64, Later> {
    let (ground, length) = (executor.ground, plan.steps.len());
    let kept = if below(random, 4) == 0 { 0 } else { below(random, length) };
    replay.begin(executor, &plan.steps[..kept]);
    // The search always heads for what is nearest, so a chance target leads it somewhere new.
    if let Some(step) = plan.steps.get(kept).filter(|_| below(random, 2) == 0) {
        let siblings = ground.siblings(step.operator);
        replay.take(executor, siblings.start + below(random, siblings.len()) as u32, Mode::Ask)?;
    }
    if below(random, 2) == 0 {
        let rest = plan.operators().skip(kept + 1 + below(random, 3));
        replay.take_or_skip(executor, rest, Mode::Ask)?;
    }
    let style = match below(random, 4) {
        0 => Style { looks_ahead: false, thrift: 0.5 * random.f64(), bound: plan.cost },
        _ => Style { bound: 2.0 * plan.cost, ..Style::QUICKEST },
    };
    // Each search sees the costs a little differently, or all would find the same plan.
    let (noise, bias) = (2.0 * random.f64(), 0.2 * plan.cost / length as f64 * random.f64());
    let weights =
        ground.operators.iter().map(|it| (it.floor + bias) * (1.0 + noise * random.f64()));
    greedy.begin(ground, style, weights);
    greedy.resume(ground, replay, true);
    executor.charge(200 + 5 * ground.operators.len() + ground.needs.len());
    Ok(10 + 3 * length.saturating_sub(replay.plan.steps.len()) as u64)
}
