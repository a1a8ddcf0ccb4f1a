//! What a game may do to its agents.

use std::time::Duration;

use goap_agent::Ending;
use goap_planner::embed::{Algorithm, Value};
use proptest::prelude::*;
use proptest::sample::select;

use super::stage::Stage;
use crate::fake::*;

#[derive(Clone, Copy, Debug)]
enum Cast {
    Agents,
    Objects,
    Behaviors,
}

#[derive(Clone, Copy, Debug)]
enum Mischief {
    Add(Cast),
    Free(Cast),
    Detach(Cast),
    Move(Cast),
    Toggle(Cast),
    Pause,
    Manual,
    Advance,
    Replan,
    Explain,
    Conclude,
    FreeOwnTarget,
    Forget,
    Drop,
    Mood,
    Capacity,
    Doors,
    Rebake,
    Pace,
    Algorithm,
    Save,
    Load,
}

#[derive(Clone, Debug)]
pub struct Deed {
    mischief: Mischief,
    /// Picks whom it strikes, and how.
    whom: usize,
    how: usize,
    /// It happens inside the hook or signal that comes after this many others, or else at once.
    pub ambush: Option<u32>,
    /// The frames that follow it.
    pub pause: usize,
}

pub fn deeds() -> impl Strategy<Value = Vec<Deed>> {
    use Mischief::*;
    let casts = [Cast::Agents, Cast::Objects, Cast::Behaviors].into_iter();
    let all = casts.flat_map(|it| [Add(it), Add(it), Free(it), Detach(it), Move(it), Toggle(it)]);
    let all = all
        .chain([Pause, Manual, Advance, Replan, Explain, Conclude, FreeOwnTarget, Forget, Drop])
        .chain([Mood, Mood, Capacity, Doors, Rebake, Pace, Algorithm, Save, Load]);
    let pause = prop_oneof![0..3usize, 0..15usize];
    let ambush = proptest::option::of(0..6u32);
    let deed = (select(all.collect::<Vec<_>>()), 0..60usize, 0..60usize, ambush, pause);
    let deed = deed.prop_map(|(mischief, whom, how, ambush, pause)| Deed {
        mischief,
        whom,
        how,
        ambush,
        pause,
    });
    proptest::collection::vec(deed, 0..80)
}

impl Deed {
    /// `culprit` is the actor inside whose hook it happens, and the likeliest victim.
    pub fn strike(&self, stage: &Stage, culprit: Option<Node>) -> Option<()> {
        let (how, is_on) = (self.how, self.how.is_multiple_of(2));
        let pick = |cast| {
            let nodes = match cast {
                Cast::Agents => stage.agents(),
                Cast::Objects => stage.objects(),
                Cast::Behaviors => stage.behaviors(),
            };
            let own = culprit.filter(|it| self.whom < 30 && nodes.contains(it));
            own.or_else(|| nodes.get(self.whom.checked_rem(nodes.len())?).copied())
        };
        let actor = || pick(Cast::Agents);
        match self.mischief {
            Mischief::Add(Cast::Agents) => stage.add_agent(how),
            Mischief::Add(Cast::Objects) => stage.add_object(how),
            Mischief::Add(Cast::Behaviors) => stage.add_behavior(how),
            Mischief::Free(cast) => pick(cast)?.free(),
            Mischief::Detach(cast) => pick(cast)?.detach(),
            Mischief::Move(cast @ Cast::Behaviors) => pick(cast)?.reparent(stage.work),
            Mischief::Move(cast) => pick(cast)?.reparent(stage.place(how)),
            Mischief::Toggle(Cast::Agents) => _ = actor()?.active(is_on),
            Mischief::Toggle(Cast::Objects) => _ = pick(Cast::Objects)?.at(how as f32 * 2.0, 9.0),
            Mischief::Toggle(Cast::Behaviors) => _ = pick(Cast::Behaviors)?.enabled(is_on),
            Mischief::Pause => actor()?.pause(is_on),
            Mischief::Manual => _ = actor()?.configure(|it| it.manual = is_on),
            Mischief::Advance => actor()?.advance(how as f64 / 60.0),
            Mischief::Replan => actor()?.replan(),
            Mischief::Explain => _ = actor()?.explain(pick(Cast::Behaviors)?),
            Mischief::Conclude if is_on => actor()?.running()?.conclude(Ending::Success),
            Mischief::Conclude => actor()?.running()?.conclude(Ending::Failure("bad luck".into())),
            Mischief::FreeOwnTarget => actor()?.running()?.target?.free(),
            Mischief::Forget => {
                let actor = actor()?.configure(|it| it.knows_all_objects = is_on);
                stage.objects().into_iter().skip(how % 3).for_each(|it| actor.know(it, how < 40));
            }
            Mischief::Drop => _ = actor()?.set("holding", Value::Null),
            Mischief::Mood => _ = actor()?.set(if is_on { "tired" } else { "thirst" }, 3.0),
            Mischief::Capacity => stage.set_capacity(pick(Cast::Objects)?, how as u32 % 3),
            Mischief::Doors => change_map(|map| map.doors = [0.0, 40.0][..how % 3].to_vec()),
            Mischief::Rebake => {
                change_map(|map| (map.is_pending, map.is_graph) = (how < 15, is_on))
            }
            Mischief::Pace => tune(|it| {
                it.worker_threads = how % 3;
                it.frame_budget = Duration::from_millis(if is_on { 0 } else { 50 });
            }),
            Mischief::Algorithm => {
                let algorithm = if is_on { Algorithm::Anytime } else { Algorithm::Dijkstra };
                actor()?.configure(|it| (it.algorithm, it.min_commit_time) = (algorithm, 0.2));
            }
            Mischief::Save => stage.save(),
            Mischief::Load => stage.load(),
        }
        Some(())
    }
}
