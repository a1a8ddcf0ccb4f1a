//! Picks the targets that qualify for an op, those of least estimated cost first.

use rustc_hash::FxHashMap;

use super::judge::{Judge, Verdict};
use crate::analysis::{candidates, classes, samples};
use crate::model::{Near, Query, Roster, Value};
use crate::state::{Cause, Evidence, Frame, Scene};
use crate::task::{Aim, Op, Stage};

#[derive(Debug, Default)]
pub struct Targets {
    /// By group, each with whether it has been loaded. A group with an index needs none.
    rosters: Vec<(Roster, bool)>,
    /// By op, then by sample.
    verdicts: Vec<Vec<Verdict>>,
    /// By sample, for the op and the state at hand.
    in_state: Vec<Option<bool>>,
    /// By place and op.
    least_distances: FxHashMap<(u64, usize), f64>,
    scratch: Vec<Near>,
}

fn first_failure<'a>(frame: &Frame<'a>, op: &'a Op, stage: Stage) -> Option<usize> {
    op.checks.at(stage).find(|&check| !frame.passes(&op.checks.all[check].code))
}

/// What keeps the op from a target, short of asking the host.
pub fn obstacle(frame: &Frame<'_>, position: usize, target: &Value) -> Option<Cause> {
    let (op, frame) = (&frame.scene.task.ops[position], frame.step(position, target, 0.0));
    let unavailable =
        frame.scene.snapshot.availability(op.index, &op.action, target).err().map(Cause::from);
    let fails = |stage| first_failure(&frame, op, stage).map(Cause::Unqualified);
    (unavailable.filter(|&cause| cause == Cause::NoTarget))
        .or_else(|| fails(Stage::Target))
        .or_else(|| fails(Stage::TargetInState))
        .or(unavailable)
}

impl Targets {
    pub fn begin(&mut self, Scene { task, .. }: Scene<'_>) {
        self.least_distances.clear();
        if !task.groups.is_empty() {
            self.rosters.resize_with(self.rosters.len().max(task.groups.len()), Default::default);
            self.verdicts.resize_with(self.verdicts.len().max(task.ops.len()), Vec::new);
            self.rosters.iter_mut().for_each(|roster| roster.1 = false);
            self.verdicts.iter_mut().for_each(Vec::clear);
        }
    }

    pub fn bytes(&self) -> usize {
        self.rosters
            .iter()
            .map(|it| it.0.bytes())
            .chain(self.verdicts.iter().map(Vec::capacity))
            .sum()
    }

    /// Finds the nearest members of the op's group that qualify; with `in_state` off, that ever could.
    /// Returns how many it has looked at.
    pub fn nearest(
        &mut self,
        frame: &Frame<'_>,
        position: usize,
        query: Query,
        in_state: bool,
        found: &mut Vec<Near>,
    ) -> usize {
        let Scene { task, snapshot } = frame.scene;
        let op = &task.ops[position];
        let Aim::Group(group) = op.aim else {
            unreachable!("only a group has members to choose from")
        };
        let (members, (own, is_loaded)) = (candidates(frame.scene, op), &mut self.rosters[group]);
        let roster =
            snapshot.groups.index(task.groups[group], &snapshot.objects).unwrap_or_else(|| {
                if !std::mem::replace(is_loaded, true) {
                    own.load(&snapshot.objects, members);
                    frame.store.charge(members.len() * 3);
                }
                own
            });
        let mut judge =
            Judge::new(frame, position, &mut self.verdicts[position], &mut self.in_state);
        let seen = roster.nearest(query, found, |member| judge.admits(member, in_state));
        frame.store.charge(seen.min(members.len()) / 2);
        seen.min(members.len())
    }

    /// Notes what keeps the op from each member of its group. What no state changes is noted once.
    pub fn note_obstacles(&mut self, frame: &Frame<'_>, position: usize, evidence: &mut Evidence) {
        let op = &frame.scene.task.ops[position];
        let (samples, verdicts) = (samples(frame.scene, op), &mut self.verdicts[position]);
        verdicts.resize(samples.len(), Verdict::Unknown);
        let mut note = |id| {
            let target = Value::Object(id);
            frame.store.charge(30);
            let cause = obstacle(frame, position, &target)?;
            evidence.note(position, cause, &target, None);
            Some(cause)
        };
        for (&id, verdict) in samples.iter().zip(verdicts).filter(|it| *it.1 != Verdict::Noted) {
            if matches!(note(id), Some(Cause::Unqualified(check)) if op.checks.at(Stage::Target).contains(&check))
            {
                *verdict = Verdict::Noted;
            }
        }
        // A member that a step has changed no longer looks like its sample.
        for changed in frame.overlay().chunk_by(|a, b| a.0 == b.0).map(|it| it[0].0) {
            if classes(frame.scene, op).is_some() && candidates(frame.scene, op).contains(&changed)
            {
                note(changed);
            }
        }
    }

    /// The straight line to the nearest target that the op could ever use; 0 if it has none.
    pub fn least_distance(&mut self, frame: &Frame<'_>, position: usize) -> f64 {
        let Scene { task, snapshot } = frame.scene;
        if let Aim::Object(id) = task.ops[position].aim {
            return snapshot
                .position_of(&Value::Object(id))
                .map_or(0.0, |to| frame.here().distance_to(to));
        }
        let key = (task.layout.walked_to.map_or(0, |word| frame.words[word]), position);
        if let Some(&known) = self.least_distances.get(&key) {
            return known;
        }
        let mut found = std::mem::take(&mut self.scratch);
        let query = Query { from: frame.here(), count: 1, after: None, radius: f64::INFINITY };
        self.nearest(frame, position, query, false, &mut found);
        let distance = found.first().map_or(0.0, |near| near.0);
        self.scratch = found;
        self.least_distances.insert(key, distance);
        distance
    }
}
