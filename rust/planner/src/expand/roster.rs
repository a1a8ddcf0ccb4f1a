//! A group's positions, laid out so that the nearest members are found eight at a time.

use crate::model::{ObjectId, Position, Snapshot};

const LANES: usize = 8;

/// A member's distance in a straight line, and its index in the group, which breaks ties.
pub type Near = (f64, usize);

/// A member that is gone is infinitely far. One with no position is NaN, and so never too far.
#[derive(Clone, Copy, Debug)]
struct Block([[f32; LANES]; 3]);

#[derive(Debug, Default)]
pub struct Roster {
    blocks: Vec<Block>,
    members: usize,
    pub is_loaded: bool,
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

impl Roster {
    pub fn load(&mut self, snapshot: &Snapshot, members: &[ObjectId]) {
        self.blocks.clear();
        self.blocks.extend(members.chunks(LANES).map(|ids| {
            let mut block = [[f32::INFINITY; LANES]; 3];
            for (lane, &id) in ids.iter().enumerate() {
                if let Some(object) = snapshot.objects.get(id) {
                    let [x, y, z] = object.position.map_or([f32::NAN; 3], |at| [at.x, at.y, at.z]);
                    (block[0][lane], block[1][lane], block[2][lane]) = (x, y, z);
                }
            }
            Block(block)
        }));
        (self.members, self.is_loaded) = (members.len(), true);
    }

    pub fn bytes(&self) -> usize {
        self.blocks.capacity() * size_of::<Block>()
    }

    /// Finds the nearest members that fit, in order. `fits` hears only of those near enough.
    pub fn nearest(
        &self,
        query: Query,
        found: &mut Vec<Near>,
        mut fits: impl FnMut(usize) -> bool,
    ) {
        // The quick test is in single precision, so it leaves room for rounding.
        let square = |radius: f64| (radius * radius * 1.0001) as f32 + f32::MIN_POSITIVE;
        let Query { from, count, after, radius } = query;
        let takes_all = count >= self.members;
        let mut limit = square(radius);
        found.clear();
        for (block, Block([xs, ys, zs])) in self.blocks.iter().enumerate() {
            let squares: [f32; LANES] = std::array::from_fn(|lane| {
                let (x, y, z) = (xs[lane] - from.x, ys[lane] - from.y, zs[lane] - from.z);
                x * x + y * y + z * z
            });
            if squares.iter().fold(true, |all, &square| all & (square > limit)) {
                continue;
            }
            for lane in 0..LANES.min(self.members - block * LANES) {
                if squares[lane] > limit {
                    continue;
                }
                let distance = from.distance_to(Position::new_3d(xs[lane], ys[lane], zs[lane]));
                let near = (if distance.is_nan() { 0.0 } else { distance }, block * LANES + lane);
                let is_outdone = found.len() == count && near >= found[count - 1];
                if is_outdone || after.is_some_and(|after| near <= after) || !fits(near.1) {
                    continue;
                }
                if takes_all {
                    found.push(near);
                    continue;
                }
                found.truncate(count - 1);
                found.insert(found.partition_point(|&other| other < near), near);
                if found.len() == count {
                    limit = square(found[count - 1].0);
                }
            }
        }
        if takes_all {
            found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        }
    }
}
