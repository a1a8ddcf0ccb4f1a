//! A tree of boxes over a graph's links, to find those near a position.

use goap_planner::embed::Position;

use crate::movement::geometry::nearest_on_stretch;

/// A link, or with the same point at both ends, that point.
#[derive(Debug)]
pub(super) struct Stretch {
    pub points: [u32; 2],
    pub ends: [Position; 2],
}

/// The middle entry of each range splits it, and has the box around all of it.
#[derive(Debug)]
pub(super) struct Stretches(Vec<(Stretch, [[f32; 3]; 2])>);

fn coordinates(at: Position) -> [f32; 3] {
    [at.x, at.y, at.z]
}

fn build(entries: &mut [(Stretch, [[f32; 3]; 2])]) {
    let (mut low, mut high) = ([f32::INFINITY; 3], [f32::NEG_INFINITY; 3]);
    for end in entries.iter().flat_map(|it| it.0.ends.map(coordinates)) {
        (low, high) =
            ([0, 1, 2].map(|it| low[it].min(end[it])), [0, 1, 2].map(|it| high[it].max(end[it])));
    }
    let Some(axis) = (0..3)
        .max_by(|&a, &b| (high[a] - low[a]).total_cmp(&(high[b] - low[b])))
        .filter(|_| !entries.is_empty())
    else {
        return;
    };
    let centre = |it: &Stretch| coordinates(it.ends[0])[axis] + coordinates(it.ends[1])[axis];
    let (before, middle, after) = entries
        .select_nth_unstable_by(entries.len() / 2, |a, b| centre(&a.0).total_cmp(&centre(&b.0)));
    middle.1 = [low, high];
    build(before);
    build(after);
}

impl Stretches {
    pub fn new(all: impl Iterator<Item = Stretch>) -> Self {
        let mut entries: Vec<_> = all.map(|it| (it, Default::default())).collect();
        build(&mut entries);
        Self(entries)
    }

    /// Visits those that come within `radius`, each with its distance. The visitor may shrink that.
    pub fn visit<'a>(
        &'a self,
        at: Position,
        mut radius: f64,
        mut visit: impl FnMut(&'a Stretch, f64, &mut f64),
    ) {
        let gap = |range: &[(Stretch, [[f32; 3]; 2])]| {
            let [low, high] = range.get(range.len() / 2)?.1;
            let [x, y, z] = [0, 1, 2].map(|it| coordinates(at)[it].clamp(low[it], high[it]));
            Some(at.distance_to(Position { x, y, z, ..at }))
        };
        let mut open = Vec::from_iter(gap(&self.0).map(|it| (it, &self.0[..])));
        while let Some((least, range)) = open.pop() {
            if least > radius {
                continue;
            }
            let (middle, first) = (range.len() / 2, open.len());
            let stretch = &range[middle].0;
            let distance = nearest_on_stretch(at, stretch.ends[0], stretch.ends[1]).distance_to(at);
            if distance <= radius {
                visit(stretch, distance, &mut radius);
            }
            open.extend(
                [&range[..middle], &range[middle + 1..]]
                    .into_iter()
                    .filter_map(|it| Some((gap(it)?, it))),
            );
            open[first..].sort_by(|a, b| b.0.total_cmp(&a.0));
        }
    }
}
