//! The relations between operators and needs that searches look up, and the classes of operators.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Ground, Link, Lists, Need, NeedId};

impl Ground {
    /// Fills the lists, once the operators are final.
    pub(super) fn index(&mut self) {
        let (count, operators) = (self.needs.len(), || (0..).zip(&self.operators));
        let links = operators().flat_map(|(id, operator)| {
            operator.provides.iter().map(move |link| (link.id, Link { id, gain: link.gain }))
        });
        self.achievers = Lists::group(count, links);
        let uses = operators().flat_map(|(id, it)| it.needs.iter().map(move |&need| (need, id)));
        self.users = Lists::group(count, uses);
        let parts = self.wanted.iter().flat_map(|&quota| {
            self.needs[quota as usize].parts().iter().map(move |&part| (part, quota))
        });
        self.quotas = Lists::group(count, parts);
        self.has_walks = self.operators.iter().any(|operator| operator.place.is_some());
        self.classify();
    }

    fn classify(&mut self) {
        let mut classes = FxHashMap::default();
        for index in 0..self.operators.len() {
            let operator = &self.operators[index];
            let roles = operator.provides.iter().map(|link| self.role(link.id));
            let key =
                roles.fold(operator.likeness, |key, role| FxBuildHasher.hash_one((key, role)));
            let is_single_use = (operator.spending())
                .any(|(need, is_spent)| is_spent && self.achievers.get(need).is_empty());
            let next = classes.len() as u32;
            let class = *classes.entry((operator.op, key)).or_insert(next);
            let operator = &mut self.operators[index];
            (operator.class, operator.is_single_use) = (class, is_single_use);
        }
        let members = (0..).zip(&self.operators).map(|(id, operator)| (operator.class, id));
        self.classes = Lists::group(classes.len(), members);
    }

    /// What a need is good for. Those that only count towards one quota are as good as each other.
    fn role(&self, need: NeedId) -> NeedId {
        match (self.quotas.get(need), &self.needs[need as usize]) {
            (&[quota], Need::Bits(_) | Need::Test { .. }) if self.users.get(need).is_empty() => {
                quota
            }
            _ => need,
        }
    }
}
