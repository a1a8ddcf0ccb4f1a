//! Paths on copies of grids and graphs, held to a plain relaxation of every link.

use goap_agent::{GRID_STEPS, Graph, Grid, GridShape, Waypoint, WaypointMap, Waypoints};
use goap_planner::embed::{Leg, Position};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

type Link = (usize, usize, f64);

fn weight() -> impl Strategy<Value = f32> {
    prop::sample::select(vec![1.0, 1.0, 1.0, 1.0, 0.5, 3.0, f32::INFINITY, f32::INFINITY])
}

/// Asks for every pair of open points, of one copy in turn, so that searches are taken up again.
fn agrees(map: WaypointMap, points: &[(Position, f32)], links: &[Link]) {
    let waypoints = Waypoints::new(map, 0);
    let open = || (0..points.len()).filter(|&it| points[it].1.is_finite());
    for from in open() {
        let mut costs = vec![f64::INFINITY; points.len()];
        costs[from] = 0.0;
        for _ in 0..points.len() {
            links.iter().for_each(|&(a, b, cost)| costs[b] = costs[b].min(costs[a] + cost));
        }
        let leg =
            |to: usize| Leg { from: points[from].0, to: points[to].0, reach: 0.01, edges: None };
        let found: Vec<_> = open().map(|to| (to, waypoints.cost(&leg(to)))).collect();
        for (to, cost) in found {
            let is_right = cost.map_or(costs[to].is_infinite(), |it| (it - costs[to]).abs() < 1e-3);
            assert!(is_right, "from {from} to {to}: {cost:?}, and not {}", costs[to]);
            assert_eq!(waypoints.path(&leg(to)).map(|path| path.cost), cost);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_grid_gives_the_cheapest_path(
        weights in prop::collection::vec(weight(), 30),
        axes in prop::sample::select(vec![[[16.0, 0.0], [0.0, 24.0]], [[16.0, 8.0], [-16.0, 8.0]]]),
        open_sides in 0..4_u8,
    ) {
        let shape = GridShape { size: [6, 5], origin: [-8.0, 4.0], axes, open_sides, diagonal_rate: 1.0 };
        let (mut grid, mut points, mut links) = (Grid::new(shape), Vec::new(), Vec::new());
        let index = |x: i32, y: i32| ((0..6).contains(&x) && (0..5).contains(&y)).then(|| (y * 6 + x) as usize);
        let open = |x, y| index(x, y).filter(|&it| weights[it].is_finite());
        let at = |x: i32, y: i32| {
            let [x, y] = [0, 1].map(|it| shape.origin[it] + x as f32 * axes[0][it] + y as f32 * axes[1][it]);
            Position::new_2d(x, y)
        };
        for (cell, &weight) in weights.iter().enumerate() {
            let (x, y) = (cell as i32 % 6, cell as i32 / 6);
            grid.set_cell(cell, (weight, None));
            points.push((at(x, y), weight));
            for [dx, dy] in GRID_STEPS {
                let sides = [open(x + dx, y), open(x, y + dy)].iter().flatten().count();
                let next = open(x + dx, y + dy).filter(|_| dx * dy == 0 || sides >= open_sides.into());
                let length = at(x, y).distance_to(at(x + dx, y + dy));
                links.extend(next.map(|next| (cell, next, length * f64::from(weights[next]))));
            }
        }
        agrees(WaypointMap::Grid(grid), &points, &links);
    }

    #[test]
    fn a_graph_gives_the_cheapest_path(
        weights in prop::collection::vec(weight(), 14),
        joins in prop::collection::btree_map((0..14_usize, 0..14_usize), prop::option::weighted(0.2, 0.0..90_f32), 0..45),
    ) {
        // On a circle no link passes through a third point.
        let at = |index: usize| Position::new_2d((index as f32).cos() * 99.0, (index as f32).sin() * 99.0);
        let points: Vec<_> = weights.iter().enumerate().map(|(index, &weight)| (at(index), weight)).collect();
        let mut graph: Vec<_> = points.iter().map(|&(at, weight)| Waypoint { at, weight, links: Default::default() }).collect();
        let mut links = Vec::new();
        for ((from, to), own) in joins.into_iter().filter(|((from, to), _)| from != to) {
            graph[from].links.push((to as u32, own));
            let cost = own.map_or(at(from).distance_to(at(to)), f64::from) * f64::from(weights[to]);
            links.push((from, to, cost));
        }
        agrees(WaypointMap::Graph(Graph::new(graph)), &points, &links);
    }
}

#[test]
fn a_target_in_a_large_map_that_is_cut_in_two_has_no_path_and_the_rest_still_do() {
    let axes = [[1.0, 0.0], [0.0, 1.0]];
    let mut grid = Grid::new(GridShape {
        size: [100, 100],
        origin: [0.0; 2],
        axes,
        open_sides: 3,
        diagonal_rate: 1.0,
    });
    (0..10_000).filter(|cell| cell % 100 != 60).for_each(|cell| grid.set_cell(cell, (1.0, None)));
    let waypoints = Waypoints::new(WaypointMap::Grid(grid), 0);
    let costs = [(70.0, 0.5), (59.0, 0.5), (60.0, 0.5), (60.0, 1.0)].map(|(x, reach)| {
        waypoints.cost(&Leg {
            from: Position::new_2d(0.0, 0.0),
            to: Position::new_2d(x, 99.0),
            reach,
            edges: None,
        })
    });
    assert_eq!(costs, [None, Some(158.0), None, Some(159.0)]);
}
