//! A tree of boxes, to find the things near a position.

use goap_planner::embed::Position;

/// The least and the greatest of each coordinate.
type Bounds = [[f32; 3]; 2];

#[derive(Debug)]
struct Entry<T> {
    item: T,
    /// Its own box, until the tree is built.
    bounds: Bounds,
}

/// The middle entry of each range splits it, and has the box around all of it.
#[derive(Debug)]
pub(super) struct BoxTree<T>(Vec<Entry<T>>);

fn enclose(all: impl Iterator<Item = Bounds>) -> Bounds {
    all.fold([[f32::INFINITY; 3], [f32::NEG_INFINITY; 3]], |[low, high], [a, b]| {
        [[0, 1, 2].map(|it| low[it].min(a[it])), [0, 1, 2].map(|it| high[it].max(b[it]))]
    })
}

fn build<T>(entries: &mut [Entry<T>]) {
    if entries.len() < 2 {
        return;
    }
    let [low, high] = enclose(entries.iter().map(|it| it.bounds));
    let axis =
        (0..3).max_by(|&a, &b| (high[a] - low[a]).total_cmp(&(high[b] - low[b]))).unwrap_or(0);
    let centre = |it: &Entry<T>| it.bounds[0][axis] + it.bounds[1][axis];
    let (before, middle, after) =
        entries.select_nth_unstable_by(entries.len() / 2, |a, b| centre(a).total_cmp(&centre(b)));
    middle.bounds = [low, high];
    build(before);
    build(after);
}

impl<T> BoxTree<T> {
    /// Each item comes with points that enclose it.
    pub fn new<P: IntoIterator<Item = Position>>(all: impl Iterator<Item = (T, P)>) -> Self {
        let bounds = |points: P| enclose(points.into_iter().map(|at| [[at.x, at.y, at.z]; 2]));
        let mut entries: Vec<_> =
            all.map(|(item, points)| Entry { item, bounds: bounds(points) }).collect();
        build(&mut entries);
        Self(entries)
    }

    /// Visits those that may come within `radius`, nearer ones mostly first. The visitor may shrink that.
    pub fn visit<'a>(
        &'a self,
        at: Position,
        mut radius: f64,
        mut visit: impl FnMut(&'a T, &mut f64),
    ) {
        descend(&self.0, at, &mut radius, &mut visit);
    }
}

/// The square of the way to a range's box.
fn gap<T>(range: &[Entry<T>], at: Position) -> f32 {
    let Some(&Entry { bounds: [low, high], .. }) = range.get(range.len() / 2) else {
        return f32::INFINITY;
    };
    let along = |axis: usize, at: f32| (low[axis] - at).max(at - high[axis]).max(0.0).powi(2);
    along(0, at.x) + along(1, at.y) + along(2, at.z)
}

fn descend<'a, T>(
    range: &'a [Entry<T>],
    at: Position,
    radius: &mut f64,
    visit: &mut impl FnMut(&'a T, &mut f64),
) {
    let middle = range.len() / 2;
    let Some(entry) = range.get(middle) else { return };
    let [mut near, mut far] = [&range[..middle], &range[middle + 1..]].map(|it| (gap(it, at), it));
    if far.0 < near.0 {
        (near, far) = (far, near);
    }
    let is_close = |gap: f32, radius: f64| f64::from(gap) <= radius * radius * 1.0001 + 1e-9;
    if is_close(near.0, *radius) {
        descend(near.1, at, radius, visit);
    }
    visit(&entry.item, radius);
    if is_close(far.0, *radius) {
        descend(far.1, at, radius, visit);
    }
}
