//! A group's positions, laid out so that the nearest members are found eight at a time.

use super::{ObjectId, Objects, Position};

const LANES: usize = 8;

/// A member's distance in a straight line, and its index in the group, which breaks ties.
pub type Near = (f64, usize);

/// The least and the greatest of each coordinate.
type Bounds = [[f32; 3]; 2];

/// A member that is gone is infinitely far. One with no position is NaN, and so never too far.
#[derive(Clone, Copy, Debug)]
struct Block {
    coordinates: [[f32; LANES]; 3],
    members: [u32; LANES],
}

#[derive(Debug, Default)]
pub struct Roster {
    blocks: Vec<Block>,
    /// With an index, the middle block of each range splits it, and has the bounds of all of it here.
    bounds: Vec<Bounds>,
    members: usize,
}

/// Which members are wanted.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub from: Position,
    /// The most members.
    pub count: usize,
    /// The last member of the batch before.
    pub after: Option<Near>,
    pub radius: f64,
}

fn coordinates(objects: &Objects, id: ObjectId) -> [f32; 3] {
    let object = objects.get(id);
    object
        .map_or([f32::INFINITY; 3], |it| it.position.map_or([f32::NAN; 3], |at| [at.x, at.y, at.z]))
}

fn enclose([low, high]: Bounds, other: Bounds) -> Bounds {
    [[0, 1, 2].map(|it| low[it].min(other[0][it])), [0, 1, 2].map(|it| high[it].max(other[1][it]))]
}

const NOTHING: Bounds = [[f32::INFINITY; 3], [f32::NEG_INFINITY; 3]];

/// The place of a point along a Z-order curve, which keeps near points mostly together.
fn z_order(point: [f32; 3], [low, high]: Bounds) -> u32 {
    let side = (0..3).map(|it| high[it] - low[it]).fold(0.0, f32::max);
    (0..3).fold(0, |order, axis| {
        let cell = ((point[axis] - low[axis]) / side * 1023.0) as u32 & 1023;
        let steps = [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)];
        order | steps.iter().fold(cell, |it, (shift, mask)| (it | it << shift) & mask) << axis
    })
}

/// The quick test is in single precision, so it leaves room for rounding.
fn square(radius: f64) -> f32 {
    (radius * radius * 1.0001) as f32 + f32::MIN_POSITIVE
}

impl Roster {
    /// Takes in the members as they come, for one search.
    pub fn load(&mut self, objects: &Objects, members: &[ObjectId]) {
        self.fill((0..).zip(members).map(|(index, &id)| (index, coordinates(objects, id))));
    }

    /// One that takes longer to build, and then looks at few but the nearest.
    pub fn indexed(objects: &Objects, members: &[ObjectId]) -> Self {
        let points: Vec<_> = members.iter().map(|&id| coordinates(objects, id)).collect();
        let all = points
            .iter()
            .filter(|it| it[0].is_finite())
            .fold(NOTHING, |all, &it| enclose(all, [it; 2]));
        let mut order: Vec<_> = (0..)
            .zip(&points)
            .map(|(index, &it)| u64::from(z_order(it, all)) << 32 | index)
            .collect();
        order.sort_unstable();
        let mut roster = Self::default();
        roster.fill(order.iter().map(|&it| (it as u32, points[it as u32 as usize])));
        roster.bounds = vec![NOTHING; roster.blocks.len()];
        roster.bound(0, roster.blocks.len());
        roster
    }

    fn fill(&mut self, members: impl Iterator<Item = (u32, [f32; 3])>) {
        self.blocks.clear();
        self.members = 0;
        for (member, point) in members {
            let lane = self.members % LANES;
            if lane == 0 {
                self.blocks
                    .push(Block { coordinates: [[f32::INFINITY; LANES]; 3], members: [0; LANES] });
            }
            let block = &mut self.blocks[self.members / LANES];
            (0..3).for_each(|axis| block.coordinates[axis][lane] = point[axis]);
            (block.members[lane], self.members) = (member, self.members + 1);
        }
    }

    fn bound(&mut self, first: usize, end: usize) -> Bounds {
        if first == end {
            return NOTHING;
        }
        let middle = first.midpoint(end);
        let [xs, ys, zs] = self.blocks[middle].coordinates;
        let own = (0..LANES).fold(NOTHING, |all, it| match xs[it] {
            x if x.is_nan() => [NOTHING[1], NOTHING[0]],
            f32::INFINITY => all,
            x => enclose(all, [[x, ys[it], zs[it]]; 2]),
        });
        let sides = enclose(self.bound(first, middle), self.bound(middle + 1, end));
        self.bounds[middle] = enclose(own, sides);
        self.bounds[middle]
    }

    pub fn bytes(&self) -> usize {
        self.blocks.capacity() * size_of::<Block>()
    }

    /// Finds the nearest members that fit, in order. `fits` hears only of those near enough.
    /// Returns how many members it has looked at.
    pub fn nearest(
        &self,
        query: Query,
        found: &mut Vec<Near>,
        fits: impl FnMut(usize) -> bool,
    ) -> usize {
        found.clear();
        let mut hunt =
            Hunt { roster: self, query, found, fits, limit: square(query.radius), blocks: 0 };
        if self.bounds.is_empty() {
            (0..self.blocks.len()).for_each(|block| hunt.look_at(block));
        } else {
            hunt.descend(0, self.blocks.len());
        }
        let blocks = hunt.blocks;
        if query.count >= self.members {
            found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        }
        blocks * LANES
    }
}

/// One query under way.
struct Hunt<'a, F> {
    roster: &'a Roster,
    query: Query,
    found: &'a mut Vec<Near>,
    fits: F,
    /// The square of the distance beyond which no member is wanted.
    limit: f32,
    blocks: usize,
}

impl<F: FnMut(usize) -> bool> Hunt<'_, F> {
    /// The square of the way to a range's bounds.
    fn gap(&self, first: usize, end: usize) -> f32 {
        let (&[low, high], from) = (
            &self.roster.bounds[first.midpoint(end).min(self.roster.bounds.len() - 1)],
            self.query.from,
        );
        let along = |axis: usize, at: f32| (low[axis] - at).max(at - high[axis]).max(0.0).powi(2);
        along(0, from.x) + along(1, from.y) + along(2, from.z)
    }

    fn descend(&mut self, first: usize, end: usize) {
        if first == end || self.gap(first, end) > self.limit {
            return;
        }
        let middle = first.midpoint(end);
        let (mut near, mut far) = ((first, middle), (middle + 1, end));
        if self.gap(far.0, far.1) < self.gap(near.0, near.1) {
            (near, far) = (far, near);
        }
        self.descend(near.0, near.1);
        self.look_at(middle);
        self.descend(far.0, far.1);
    }

    #[inline]
    fn look_at(&mut self, block: usize) {
        let Query { from, count, after, .. } = self.query;
        let Block { coordinates: [xs, ys, zs], members } = &self.roster.blocks[block];
        let squares: [f32; LANES] = std::array::from_fn(|lane| {
            let (x, y, z) = (xs[lane] - from.x, ys[lane] - from.y, zs[lane] - from.z);
            x * x + y * y + z * z
        });
        self.blocks += 1;
        if squares.iter().fold(true, |all, &square| all & (square > self.limit)) {
            return;
        }
        for lane in 0..LANES.min(self.roster.members - block * LANES) {
            if squares[lane] > self.limit {
                continue;
            }
            let distance = from.distance_to(Position::new_3d(xs[lane], ys[lane], zs[lane]));
            let near = (if distance.is_nan() { 0.0 } else { distance }, members[lane] as usize);
            let is_outdone = self.found.len() == count && near >= self.found[count - 1];
            if is_outdone || after.is_some_and(|after| near <= after) || !(self.fits)(near.1) {
                continue;
            }
            if count >= self.roster.members {
                self.found.push(near);
                continue;
            }
            self.found.truncate(count - 1);
            self.found.insert(self.found.partition_point(|&other| other < near), near);
            if self.found.len() == count {
                self.limit = square(self.found[count - 1].0);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Object;
    use super::*;

    #[test]
    fn an_index_finds_the_same_members_and_looks_at_few() {
        let mut objects = Objects::default();
        let scatter = |seed: u32| {
            (seed.wrapping_mul(0x9e37_79b9).rotate_left(13).wrapping_mul(0x85eb_ca6b) >> 22) as f32
        };
        let members: Vec<_> = (0..5000).map(|slot| ObjectId { slot, generation: 0 }).collect();
        for &id in &members {
            let position = (id.slot != 77)
                .then(|| Position::new_2d(scatter(id.slot), scatter(id.slot + 9000)));
            objects.insert(id, Object { position, ..Object::default() });
        }
        let (mut plain, indexed) = (Roster::default(), Roster::indexed(&objects, &members));
        plain.load(&objects, &members);
        for seed in 0..100 {
            let from = Position::new_2d(scatter(seed + 20_000) * 1.2, scatter(seed + 30_000));
            let query = Query {
                from,
                count: 8,
                after: (seed % 2 == 0).then_some((20.0, 0)),
                radius: f64::INFINITY,
            };
            let (mut all, mut few) = (Vec::new(), Vec::new());
            plain.nearest(query, &mut all, |it| it % 3 > 0);
            assert!(indexed.nearest(query, &mut few, |it| it % 3 > 0) < 1000);
            assert_eq!((all.len(), &all), (8, &few));
        }
    }
}
