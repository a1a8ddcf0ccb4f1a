//! Says which members of a group qualify for an op, and asks as few of them as it can.

use crate::analysis::{candidates, classes, samples};
use crate::model::{ObjectId, Value};
use crate::state::{Frame, Scene};
use crate::task::{Op, Stage};

/// What is known of a target whatever the state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    Unknown,
    Fit,
    Unfit,
    /// It is unfit, and the evidence says why.
    Noted,
}

/// Whether the frame's target passes the op's checks of one stage. The last goes first, since in a
/// variant it is the one that turns most targets away.
#[inline]
pub fn qualifies<'a>(frame: &Frame<'a>, op: &'a Op, stage: Stage) -> bool {
    op.checks.at(stage).rev().all(|check| frame.passes(&op.checks.all[check].code))
}

/// It serves one op in one state, and asks once for each class of lookalikes.
pub(super) struct Judge<'a> {
    frame: &'a Frame<'a>,
    position: usize,
    members: &'a [ObjectId],
    sample_of: Option<&'a [u32]>,
    verdicts: &'a mut [Verdict],
    in_state: &'a mut [Option<bool>],
}

impl<'a> Judge<'a> {
    pub fn new(
        frame: &'a Frame<'a>,
        position: usize,
        verdicts: &'a mut Vec<Verdict>,
        in_state: &'a mut Vec<Option<bool>>,
    ) -> Self {
        let op = &frame.scene.task.ops[position];
        let (members, classes) = (candidates(frame.scene, op), classes(frame.scene, op));
        verdicts.resize(samples(frame.scene, op).len(), Verdict::Unknown);
        in_state.clear();
        in_state.resize(classes.map_or(0, |it| it.samples.len()), None);
        let sample_of = classes.map(|it| &it.sample_of[..]);
        Self { frame, position, members, sample_of, verdicts, in_state }
    }

    #[inline]
    pub fn admits(&mut self, member: usize, in_state: bool) -> bool {
        let (id, sample) =
            (self.members[member], self.sample_of.map_or(member, |it| it[member] as usize));
        let Scene { task, snapshot } = self.frame.scene;
        let (op, target) = (&task.ops[self.position], Value::Object(id));
        let frame = self.frame.step(self.position, &target, 0.0);
        frame.store.charge(if self.sample_of.is_some() { 10 } else { 30 });
        if self.verdicts[sample] == Verdict::Unknown {
            let is_fit = snapshot.availability(op.index, &op.action, &target).is_ok()
                && qualifies(&frame, op, Stage::Target);
            self.verdicts[sample] = if is_fit { Verdict::Fit } else { Verdict::Unfit };
        }
        if self.verdicts[sample] != Verdict::Fit || !in_state {
            return self.verdicts[sample] == Verdict::Fit;
        }
        let is_ready = || {
            frame.store.charge(60 * op.checks.at(Stage::TargetInState).len());
            qualifies(&frame, op, Stage::TargetInState)
        };
        match self.in_state.get_mut(sample) {
            Some(known) if frame.overlay().binary_search_by_key(&id, |it| it.0).is_err() => {
                *known.get_or_insert_with(is_ready)
            }
            _ => is_ready(),
        }
    }
}
