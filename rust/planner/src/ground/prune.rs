//! Keeps the operators that can come to run and that can help the goal, object by object.

use super::Ground;
use super::instances::Instance;
use super::links::written_words;
use super::lists::Lists;
use super::need::{Need, NeedId};
use super::operator::OperatorId;
use crate::state::Frame;

impl Ground {
    /// Takes its operators from the instances. `keeps_all` says that the goal may read any word.
    pub(super) fn adopt(&mut self, instances: &mut [Instance], frame: &Frame<'_>, keeps_all: bool) {
        let reached = self.reachable(instances, frame);
        let (mut kept, wanted) = self.relevant(instances, &reached, frame.words.len(), keeps_all);
        let key = |&index: &usize| (instances[index].operator.op, instances[index].operator.rank);
        kept.sort_unstable_by_key(|index| (key(index), *index));
        self.operators =
            kept.iter().map(|&it| std::mem::take(&mut instances[it].operator)).collect();
        self.wanted = (0..).zip(&wanted).filter(|it| *it.1).map(|it| it.0).collect();
        self.by_op = vec![0..0; frame.scene.task.ops.len()];
        let mut first = 0;
        for variants in self.operators.chunk_by_mut(|a, b| (a.op, &a.target) == (b.op, &b.target)) {
            let (range, siblings) =
                (first..first + variants.len() as OperatorId, &mut self.by_op[variants[0].op]);
            *siblings = if siblings.end == 0 { first } else { siblings.start }..range.end;
            for operator in variants {
                operator.variants = range.clone();
                operator.provides.retain(|link| wanted[link.id as usize]);
            }
            first = range.end;
        }
    }

    /// For each instance, whether its needs can all be met, if nothing is ever undone.
    fn reachable(&self, instances: &[Instance], frame: &Frame<'_>) -> Vec<bool> {
        // An instance and a quota both wait for some needs. Quotas are numbered after instances.
        let quotas = self.needs.iter().map(|need| match need {
            Need::Quota { parts, count } => (&parts[..], *count),
            _ => (&[][..], 1),
        });
        let waiters = instances.iter().map(|it| (&it.operator.needs[..], it.operator.needs.len()));
        let waiters = waiters.chain(quotas);
        let uses = (0..).zip(waiters.clone());
        let uses = uses.flat_map(|(id, (needs, _))| needs.iter().map(move |&need| (need, id)));
        let users: Lists<u32> = Lists::group(self.needs.len(), uses);
        let mut missing: Vec<_> = waiters.map(|waiter| waiter.1 as isize).collect();
        let mut open: Vec<_> =
            (0..self.needs.len() as NeedId).filter(|&need| self.holds(need, frame)).collect();
        let provided = |instance: &'_ Instance, open: &mut Vec<NeedId>| {
            open.extend(instance.operator.provides.iter().map(|link| link.id));
        };
        for instance in instances.iter().filter(|instance| instance.operator.needs.is_empty()) {
            provided(instance, &mut open);
        }
        let mut met = vec![false; self.needs.len()];
        while let Some(need) = open.pop() {
            if std::mem::replace(&mut met[need as usize], true) {
                continue;
            }
            for user in users.get(need).iter().map(|&user| user as usize) {
                missing[user] -= 1;
                match instances.get(user) {
                    _ if missing[user] != 0 => {}
                    Some(instance) => provided(instance, &mut open),
                    None => open.push((user - instances.len()) as NeedId),
                }
            }
        }
        missing[..instances.len()].iter().map(|&missing| missing <= 0).collect()
    }

    /// The instances that matter, and for each need whether it does.
    fn relevant(
        &self,
        instances: &[Instance],
        reached: &[bool],
        width: usize,
        mut keeps_all: bool,
    ) -> (Vec<usize>, Vec<bool>) {
        let usable = || (0u32..).zip(instances).filter(|it| reached[it.0 as usize]);
        let provided = usable()
            .flat_map(|(id, it)| it.operator.provides.iter().map(move |link| (link.id, id)));
        let achievers = Lists::group(self.needs.len(), provided);
        let written =
            usable().flat_map(|(id, it)| written_words(it).map(move |word| (word as u32, id)));
        let mut writers = None;
        let (mut wanted, mut read) = (vec![false; self.needs.len()], vec![false; width]);
        let (mut taken, mut kept) = (vec![false; instances.len()], Vec::new());
        let (mut needs, mut open, mut has_all) = (vec![self.goal], Vec::new(), false);
        loop {
            if keeps_all && !std::mem::replace(&mut has_all, true) {
                open.extend(usable().map(|it| it.0));
            } else if let Some(need) = needs.pop() {
                if !std::mem::replace(&mut wanted[need as usize], true) {
                    open.extend(achievers.get(need));
                    if let Need::Quota { parts, .. } = &self.needs[need as usize] {
                        needs.extend(parts);
                    }
                }
            } else if let Some(index) = open.pop().map(|index| index as usize) {
                if std::mem::replace(&mut taken[index], true) {
                    continue;
                }
                kept.push(index);
                keeps_all |= instances[index].is_opaque;
                needs.extend(
                    instances[index].operator.needs.iter().filter(|&&it| !wanted[it as usize]),
                );
                for &word in &instances[index].reads {
                    if !std::mem::replace(&mut read[word], true) {
                        let writers =
                            writers.get_or_insert_with(|| Lists::group(width, written.clone()));
                        open.extend(writers.get(word as u32));
                    }
                }
            } else {
                return (kept, wanted);
            }
        }
    }
}
