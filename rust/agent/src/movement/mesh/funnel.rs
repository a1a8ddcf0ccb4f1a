//! Pulls a way through a row of gates tight.

use goap_planner::embed::Position;

use super::graph::Gate;
use crate::movement::geometry::{between, nearest_on_stretch, turn};

/// The start, where the way crosses each gate, and the end.
pub(super) fn pull_tight(start: Position, gates: &[Gate], end: Position) -> Vec<Position> {
    let ends = |index: usize| gates.get(index).map_or([end; 2], |it| it.ends);
    let mut points = vec![start];
    while points.len() <= gates.len() + 1 {
        let (first, apex) = (points.len() - 1, points[points.len() - 1]);
        let (last, corner) = next_corner(apex, (first..=gates.len()).map(|it| (it, ends(it))));
        points.extend((first..last).map(|it| crossing([apex, corner], ends(it))));
        points.push(corner);
    }
    points
}

/// The first place at which the way must turn, and its gate. The last gate is a point.
fn next_corner(
    apex: Position,
    gates: impl Iterator<Item = (usize, [Position; 2])>,
) -> (usize, Position) {
    // The ends that narrow the view most, on the left and on the right.
    let mut sides: Option<[(usize, Position); 2]> = None;
    for (index, ends) in gates {
        let Some([left, right]) = &mut sides else {
            if nearest_on_stretch(apex, ends[0], ends[1]).distance_to(apex) < 1e-4 {
                return (index, apex);
            }
            sides = Some(ends.map(|end| (index, end)));
            if ends[0] == ends[1] {
                break;
            }
            continue;
        };
        if turn(apex, left.1, ends[1]) > 0.0 {
            return *left;
        } else if turn(apex, right.1, ends[0]) < 0.0 {
            return *right;
        } else if ends[0] == ends[1] {
            return (index, ends[0]);
        }
        if turn(apex, left.1, ends[0]) <= 0.0 {
            *left = (index, ends[0]);
        }
        if turn(apex, right.1, ends[1]) >= 0.0 {
            *right = (index, ends[1]);
        }
    }
    sides.expect("there is a gate")[0]
}

fn crossing([from, to]: [Position; 2], [left, right]: [Position; 2]) -> Position {
    let (a, b) = (turn(from, to, left), turn(from, to, right));
    if a == b {
        nearest_on_stretch(from, left, right)
    } else {
        between(left, right, (a / (a - b)).clamp(0.0, 1.0))
    }
}
