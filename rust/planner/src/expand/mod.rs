//! Lists the steps that can be taken from a state, and where each leads.
//!
//! An expansion changes nothing that a result depends on until it is complete, so one that meets
//! `Later` is simply run again. A walk whose path is unknown is listed with a lower bound on its
//! cost, and the host is asked only if the search comes back for it.

mod costs;
mod goal;
mod judge;
mod passages;
mod ranking;
mod step;
mod targets;

use crate::analysis::candidates;
use crate::expr::NoAnswer;
use crate::host::{Host, Later};
use crate::model::{Near, Query, Travel, Value};
use crate::state::{Asker, Cause, Evidence, Frame, Memo, Pending, Scene, Store};
use crate::task::{Aim, Code, Stage, ones};
pub use costs::Costs;
pub use goal::Gap;
pub use judge::qualifies;
pub use passages::bar_passages;
use ranking::Ranking;
pub use step::{Arrival, Certainty, Stop, Successor, ask_script, price, require, route};
pub use targets::Targets;

/// The working data of one search, and the successors of the state expanded last.
#[derive(Debug, Default)]
pub struct Expander {
    /// The first state.
    pub start: Vec<u64>,
    pub store: Store,
    pub memo: Memo,
    pub targets: Targets,
    pub costs: Costs,
    pub evidence: Evidence,
    /// The set of ops that are not ruled out from the start.
    pub enabled: Vec<u64>,
    /// What every `max_targets` is multiplied by.
    pub breadth: usize,
    /// Whether `max_targets` may have hidden a target.
    pub has_cut_targets: bool,
    pub successors: Vec<Successor>,
    /// The nanoseconds, by estimate, of looking at members of groups to find them.
    pub looking: usize,
    /// The successors' states, end to end.
    pub states: Vec<u64>,
    /// The bytes that the next expansion may add to the search.
    pub room: usize,
    pub applicable: Vec<u64>,
    pending: Pending,
    batch: Vec<Near>,
    ranking: Ranking,
}

impl Expander {
    /// Takes up a new search, and packs its first state.
    #[inline]
    pub fn begin(&mut self, scene: Scene<'_>) {
        let Scene { task, snapshot } = scene;
        self.store.begin(scene, &mut self.start);
        self.evidence.reset(task);
        self.enabled.clear();
        let all = |first: usize| u64::MAX >> 64usize.saturating_sub(task.ops.len() - first);
        self.enabled.extend((0..task.ops.len().div_ceil(64)).map(|word| all(word * 64)));
        (self.breadth, self.has_cut_targets) = (1, false);
        let all_enabled =
            !task.has_fixed_checks && snapshot.bars.is_empty() || !self.rule_out(scene);
        self.costs.begin(scene, &self.store, &self.enabled, all_enabled);
        if !task.is_plain {
            self.targets.begin(scene);
        }
    }

    /// Disables the ops that are barred or fail a fixed check, and says whether there are any.
    fn rule_out(&mut self, scene: Scene<'_>) -> bool {
        let frame = Frame::new(scene, &self.store, &self.start);
        let mut any = false;
        for (position, op) in scene.task.ops.iter().enumerate() {
            if op.bar(scene.snapshot).is_some()
                || op.checks.at(Stage::Fixed).any(|check| !frame.passes(&op.checks.all[check].code))
            {
                self.enabled[position / 64] &= !(1 << (position % 64));
                any = true;
            }
        }
        any
    }

    /// The bytes that grow with the search.
    pub fn bytes(&self) -> usize {
        self.store.bytes() + self.memo.bytes()
    }

    /// The size of its largest buffers.
    pub fn reserved_bytes(&self) -> usize {
        self.bytes()
            .max(self.targets.bytes())
            .max(self.states.capacity() * 8)
            .max(self.store.tally_bytes())
    }

    /// Whether the successors have used up the room, so that some may be missing. Each is held here
    /// and in the search's graph.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.states.len() * 16 + self.successors.len() * 160 > self.room
    }

    /// How far the first state is from the goal.
    pub fn gap_at_start(&mut self, scene: Scene<'_>, host: &mut dyn Host) -> Result<Gap, Later> {
        let frame = Frame::new(scene, &self.store, &self.start);
        Gap::of(&frame, &mut self.evidence.met, &mut Asker { host, memo: &mut self.memo })
    }

    /// Lists the state's successors. It may leave out steps that cost `slack` or more.
    pub fn expand(
        &mut self,
        scene: Scene<'_>,
        state: &[u64],
        slack: f64,
        host: &mut dyn Host,
    ) -> Result<(), Later> {
        let task = scene.task;
        self.successors.clear();
        self.states.clear();
        self.looking = 0;
        self.memo.begin_expansion();
        self.applicable.clone_from(&self.enabled);
        task.matcher.narrow(state, &mut self.applicable);
        for word in 0..self.applicable.len() {
            for position in ones(word, self.applicable[word]) {
                let op = &task.ops[position];
                if !task.matcher.is_exact && !op.checks.flags.hold_in(state) {
                    continue;
                }
                let frame = Frame::new(scene, &self.store, state);
                match op
                    .checks
                    .at(Stage::State)
                    .find(|&check| !frame.passes(&op.checks.all[check].code))
                {
                    Some(check) => {
                        self.evidence.note(position, Cause::Check(check), &Value::Null, None)
                    }
                    None => self.aim(scene, state, position, slack, host)?,
                }
            }
        }
        self.memo.end_expansion();
        Ok(())
    }

    #[inline]
    fn aim(
        &mut self,
        scene: Scene<'_>,
        state: &[u64],
        position: usize,
        slack: f64,
        host: &mut dyn Host,
    ) -> Result<(), Later> {
        let frame = Frame::new(scene, &self.store, state);
        let target = match &scene.task.ops[position].aim {
            Aim::Group(_) => return self.aim_at_group(scene, state, position, slack, host),
            Aim::Nothing => {
                return self.attempt(scene, state, position, &Value::Null, host).map(drop);
            }
            Aim::Points(points) => {
                return self.aim_at_points(scene, state, (position, points), host);
            }
            Aim::Object(id) => Value::Object(*id),
            Aim::Fact(fact) => {
                let frame = frame.step(position, &Value::Null, 0.0);
                match frame.value(fact, &mut Asker { host, memo: &mut self.memo }) {
                    Err(NoAnswer::Later) => return Err(Later),
                    held => held.unwrap_or_default().into_owned(),
                }
            }
        };
        self.aim_at(scene, state, position, &target, host)
    }

    #[inline]
    fn aim_at(
        &mut self,
        scene: Scene<'_>,
        state: &[u64],
        position: usize,
        target: &Value,
        host: &mut dyn Host,
    ) -> Result<(), Later> {
        match targets::obstacle(&Frame::new(scene, &self.store, state), position, target) {
            Some(cause) => self.evidence.note(position, cause, target, None),
            None => drop(self.attempt(scene, state, position, target, host)?),
        }
        Ok(())
    }

    /// Every point is tried, since the expression says how many there are.
    fn aim_at_points(
        &mut self,
        scene: Scene<'_>,
        state: &[u64],
        (position, points): (usize, &Code),
        host: &mut dyn Host,
    ) -> Result<(), Later> {
        let frame = Frame::new(scene, &self.store, state).step(position, &Value::Null, 0.0);
        match frame
            .value(points, &mut Asker { host, memo: &mut self.memo })
            .map(|it| it.into_owned())
        {
            Err(NoAnswer::Later) => return Err(Later),
            Ok(Value::List(points)) if !points.items().is_empty() => {
                for point in points.items() {
                    self.aim_at(scene, state, position, &point.value, host)?;
                }
            }
            other => self.evidence.note(position, Cause::NoTarget, &Value::Null, other.err()),
        }
        Ok(())
    }

    fn aim_at_group(
        &mut self,
        scene: Scene<'_>,
        state: &[u64],
        position: usize,
        slack: f64,
        host: &mut dyn Host,
    ) -> Result<(), Later> {
        let op = &scene.task.ops[position];
        let members = candidates(scene, op);
        let most = match op.action.max_targets as usize {
            0 => usize::MAX,
            most => most.saturating_mul(self.breadth),
        };
        let (floor, slope) = self.costs.line(scene.task, position);
        if floor >= slack {
            return Ok(());
        }
        let reach = op.action.most_reach(scene.snapshot.default_reach);
        let radius = ((slack - floor) / slope).max(reach);
        let from = Frame::new(scene, &self.store, state).here();
        let by_path = op.action.walks && scene.snapshot.travel != Travel::Straight;
        let mut ranks = (op.ranks_by_cost || by_path) && most < members.len();
        let mut query =
            Query { from, count: most.saturating_add(ranks.into()), after: None, radius };
        let (mut taken, mut next, mut has_more) = (0, 0, true);
        self.batch.clear();
        self.ranking.begin(scene, position, (floor, slope));
        // Script, costs and effects may still turn a target down, and then the next in line is tried.
        while taken < most {
            if next == self.batch.len() && has_more {
                let frame = Frame::new(scene, &self.store, state);
                let seen = self.targets.nearest(&frame, position, query, true, &mut self.batch);
                self.looking += seen * (10 + 30 * op.checks.at(Stage::TargetInState).len());
                (next, has_more) = (0, self.batch.len() == query.count);
                // Where all that qualify are kept, no path is needed to choose among them.
                ranks &= has_more || query.after.is_some();
                query = Query {
                    count: query.count.saturating_mul(2),
                    after: self.batch.last().copied(),
                    ..query
                };
            }
            let coming = self.batch.get(next).copied();
            let member = match self.ranking.take_best(coming) {
                Some(best) if best.is_final => best.near.1,
                Some(best) => {
                    let (frame, target) = (
                        Frame::new(scene, &self.store, state),
                        Value::Object(members[best.near.1]),
                    );
                    if !self.ranking.price(
                        &frame,
                        best.near,
                        &target,
                        &mut Asker { host, memo: &mut self.memo },
                    )? {
                        self.evidence.note(position, Cause::NoPath, &target, None);
                    }
                    continue;
                }
                None => {
                    let Some(near) = coming else { break };
                    next += 1;
                    if ranks {
                        self.ranking.add(
                            &Frame::new(scene, &self.store, state),
                            near,
                            &Value::Object(members[near.1]),
                            host,
                        );
                        continue;
                    }
                    near.1
                }
            };
            taken += usize::from(self.attempt(
                scene,
                state,
                position,
                &Value::Object(members[member]),
                host,
            )?);
        }
        self.has_cut_targets |= taken == most && most < members.len();
        let is_unexplained = !self.evidence.was_used(position)
            && self.evidence.setbacks[position].cause < Cause::Unnoticed;
        if taken == 0 && is_unexplained && slack.is_infinite() {
            let frame = Frame::new(scene, &self.store, state);
            self.evidence.note(position, Cause::NoTarget, &Value::Null, None);
            self.targets.note_obstacles(&frame, position, &mut self.evidence);
        }
        Ok(())
    }
}
