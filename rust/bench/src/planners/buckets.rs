//! The bitset search's open list: one stack for each whole cost, so that the newest wins a tie.

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Buckets {
    /// For each cost, the index of its newest entry.
    tops: Vec<u32>,
    /// A node, and the index of the entry beneath it.
    entries: Vec<(u32, u32)>,
    /// No stack below this one has an entry.
    least: usize,
    /// No stack from this one on has an entry.
    end: usize,
}

impl Buckets {
    pub fn clear(&mut self) {
        self.tops[self.least.min(self.end)..self.end].fill(NONE);
        self.entries.clear();
        (self.least, self.end) = (usize::MAX, 0);
    }

    #[inline]
    pub fn push(&mut self, cost: u32, node: u32) {
        let cost = cost as usize;
        if cost >= self.tops.len() {
            self.tops.resize(cost + 1, NONE);
        }
        let beneath = std::mem::replace(&mut self.tops[cost], self.entries.len() as u32);
        self.entries.push((node, beneath));
        (self.least, self.end) = (self.least.min(cost), self.end.max(cost + 1));
    }

    /// The least cost, and its newest node.
    #[inline]
    pub fn pop(&mut self) -> Option<(u32, u32)> {
        self.least = (self.least..self.end).find(|&cost| self.tops[cost] != NONE)?;
        let (node, beneath) = self.entries[self.tops[self.least] as usize];
        self.tops[self.least] = beneath;
        Some((self.least as u32, node))
    }
}
