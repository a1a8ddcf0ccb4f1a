//! Counts the needs that every plan must meet and that a path has yet to meet, as LAMA does. Not
//! admissible.
//!
//! Each need is labelled with the needs that every relaxed way to it meets, by passing labels forward
//! until none shrinks. The goal's label is the landmarks. The count depends on the path, so a search
//! keeps a set of reached landmarks for each state.

use std::collections::VecDeque;

use crate::ground::{Ground, Need, NeedId, Taken};
use crate::state::Frame;
use crate::task::ones;

/// Labels take the square of the needs in bits. A task with more has no landmarks.
const MAX_NEEDS: usize = 2048;

#[derive(Debug)]
struct Landmark {
    need: NeedId,
    is_goal: bool,
    /// The landmarks that it must hold just before, whichever operator meets them.
    serves: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct LandmarkCount {
    landmarks: Vec<Landmark>,
    /// By need.
    indices: Vec<Option<u32>>,
}

impl LandmarkCount {
    /// Finds the landmarks of the state in the frame.
    pub fn new(ground: &Ground, frame: &Frame<'_>) -> Self {
        let mut count = Self { landmarks: Vec::new(), indices: vec![None; ground.needs.len()] };
        let label = (ground.needs.len() <= MAX_NEEDS).then(|| goal_label(ground, frame)).flatten();
        let words = label.into_iter().flatten().enumerate();
        for need in words.flat_map(|(word, bits)| ones(word, bits)) {
            if !matches!(ground.needs[need], Need::Quota { .. }) {
                count.indices[need] = Some(count.landmarks.len() as u32);
                let need = need as NeedId;
                let is_goal = need == ground.goal || !ground.quotas.get(need).is_empty();
                count.landmarks.push(Landmark { need, is_goal, serves: Vec::new() });
            }
        }
        for later in 0..count.landmarks.len() {
            let achievers = ground.achievers.get(count.landmarks[later].need);
            let needs = || achievers.iter().map(|link| &ground.operator(link.id).needs);
            for need in needs().next().into_iter().flatten() {
                if let Some(earlier) = count.indices[*need as usize]
                    && needs().all(|needs| needs.contains(need))
                {
                    count.landmarks[earlier as usize].serves.push(later);
                }
            }
        }
        count
    }

    /// The words in a set of landmarks.
    pub fn words(&self) -> usize {
        self.landmarks.len().div_ceil(64)
    }

    /// Adds to a set the landmarks that some steps meet on their way.
    pub fn pass(&self, ground: &Ground, steps: &[Taken], reached: &mut [u64]) {
        let links = steps.iter().flat_map(|step| &ground.operator(step.operator).provides);
        for link in links.filter(|link| link.gain.is_infinite()) {
            if let Some(index) = self.indices[link.id as usize] {
                reached[index as usize / 64] |= 1 << (index % 64);
            }
        }
    }

    /// Adds those that hold to the set, and counts those that must still be met, or met again.
    pub fn evaluate(&self, holds: impl Fn(NeedId) -> bool, reached: &mut [u64]) -> usize {
        for (index, landmark) in self.landmarks.iter().enumerate() {
            reached[index / 64] |= u64::from(holds(landmark.need)) << (index % 64);
        }
        let is_ahead = |index: &usize| reached[index / 64] >> (index % 64) & 1 == 0;
        let is_owed = |(index, landmark): &(usize, &Landmark)| {
            !holds(landmark.need)
                && (is_ahead(index) || landmark.is_goal || landmark.serves.iter().any(is_ahead))
        };
        self.landmarks.iter().enumerate().filter(is_owed).count()
    }
}

/// The set of needs that every relaxed plan meets, unless there is no such plan.
fn goal_label(ground: &Ground, frame: &Frame<'_>) -> Option<Vec<u64>> {
    let mut labels = Labels::new(ground.needs.len());
    let mut offer = vec![0; labels.words];
    for &need in &ground.wanted {
        let is_simple = ground.needs[need as usize].parts().is_empty();
        if is_simple && ground.holds(need, frame) {
            labels.narrow(need, &offer);
        }
    }
    let run = |labels: &mut Labels, offer: &mut [u64], id: u32| {
        let operator = ground.operator(id);
        frame.store.charge(10 + labels.words * (operator.needs.len() + operator.provides.len()));
        if labels.unite(&operator.needs, offer) {
            operator.provides.iter().for_each(|link| labels.narrow(link.id, offer));
        }
    };
    for (id, _) in (0..).zip(&ground.operators).filter(|(_, operator)| operator.needs.is_empty()) {
        run(&mut labels, &mut offer, id);
    }
    while let Some(need) = labels.changed.pop_front() {
        labels.is_changed[need as usize] = false;
        ground.users.get(need).iter().for_each(|&id| run(&mut labels, &mut offer, id));
        for &quota in ground.quotas.get(need) {
            let Need::Quota { parts, count } = &ground.needs[quota as usize] else { continue };
            // Where some parts will do, no one part is a landmark.
            if labels.unite(if *count == parts.len() { parts } else { &[] }, &mut offer) {
                labels.narrow(quota, &offer);
            }
        }
    }
    labels.is_reached[ground.goal as usize].then(|| labels.of(ground.goal).to_vec())
}

struct Labels {
    words: usize,
    rows: Vec<u64>,
    is_reached: Vec<bool>,
    changed: VecDeque<NeedId>,
    is_changed: Vec<bool>,
}

impl Labels {
    fn new(needs: usize) -> Self {
        let (words, none) = (needs.div_ceil(64), vec![false; needs]);
        let (rows, changed) = (vec![u64::MAX; words * needs], VecDeque::new());
        Self { words, rows, is_reached: none.clone(), changed, is_changed: none }
    }

    fn of(&self, need: NeedId) -> &[u64] {
        &self.rows[need as usize * self.words..][..self.words]
    }

    /// Writes the union of the needs' labels, and says whether all have one.
    fn unite(&self, needs: &[NeedId], union: &mut [u64]) -> bool {
        let are_reached = needs.iter().all(|&need| self.is_reached[need as usize]);
        union.fill(0);
        for &need in needs.iter().filter(|_| are_reached) {
            union.iter_mut().zip(self.of(need)).for_each(|(union, label)| *union |= label);
        }
        are_reached
    }

    /// Notes a way to the need that meets only the offered needs before it.
    fn narrow(&mut self, need: NeedId, offer: &[u64]) {
        let index = need as usize;
        let mut is_news = !std::mem::replace(&mut self.is_reached[index], true);
        for (word, (label, offer)) in
            self.rows[index * self.words..].iter_mut().zip(offer).enumerate()
        {
            let kept = offer | u64::from(word == index / 64) << (index % 64);
            is_news |= *label & !kept != 0;
            *label &= kept;
        }
        if is_news && !std::mem::replace(&mut self.is_changed[index], true) {
            self.changed.push_back(need);
        }
    }
}
