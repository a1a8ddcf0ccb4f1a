//! A plane that one wall, with doors in it, may cut in two.

use goap_agent::{Grid, GridShape, MapKey, Path, Portal, Terrain, WaypointMap, Waypoints};
use goap_planner::embed::{Leg, Position};

use super::{fake, state};

/// Half a door's width.
const JAMB: f32 = 10.0;

#[derive(Clone, Debug, Default)]
pub struct Map {
    /// The `x` of the wall. Without one there is no map, and walks are straight lines.
    pub wall: Option<f32>,
    /// The `y` of each open door.
    pub doors: Vec<f32>,
    pub is_pending: bool,
    /// Whether it is a grid of waypoints, with the wall in solid cells.
    pub is_graph: bool,
    /// Whether something that is not on the map holds every walker still.
    pub is_jammed: bool,
    pub portals: Vec<Portal>,
    version: u32,
}

pub fn change_map(change: impl FnOnce(&mut Map)) {
    let fake = fake();
    change(&mut fake.map.borrow_mut());
    fake.map.borrow_mut().version += 1;
    state(|state| state.world_mut().map_changed(None));
}

impl Map {
    pub(super) fn terrain(&self) -> Terrain {
        let key = MapKey { version: self.version, layers: 1 };
        match self.wall {
            _ if self.is_pending => Terrain::Pending,
            None => Terrain::Open,
            Some(wall) if self.is_graph => Terrain::Waypoints(self.grid(wall).into()),
            Some(_) => Terrain::Mesh { key, least_per_unit: 1.0, copy: None },
        }
    }

    fn grid(&self, wall: f32) -> Waypoints {
        let axes = [[JAMB, 0.0], [0.0, JAMB]];
        let mut grid = Grid::new(GridShape {
            size: [50, 10],
            origin: [0.0; 2],
            axes,
            open_sides: 2,
            diagonal_rate: 1.0,
        });
        for index in 0..500 {
            let (x, y) = ((index % 50) as f32 * JAMB, (index / 50) as f32 * JAMB);
            if x != wall || self.doors.contains(&y) {
                grid.set_cell(index, (1.0, None));
            }
        }
        Waypoints::new(WaypointMap::Grid(grid), self.version)
    }

    /// The wall's `x`, if it lies between two points.
    fn wall_between(&self, from: Position, to: Position) -> Option<f32> {
        self.wall.filter(|&wall| (from.x < wall) != (to.x < wall))
    }

    pub(super) fn path(&self, &Leg { from, to, .. }: &Leg) -> Option<Path> {
        let Some(wall) = self.wall_between(from, to) else {
            return Some(Path {
                points: vec![from, to],
                cost: from.distance_to(to),
                ..Path::default()
            });
        };
        let through = |&y: &f32| {
            let door = Position::new_2d(wall, y);
            Path {
                points: vec![from, door, to],
                cost: from.distance_to(door) + door.distance_to(to),
                ..Path::default()
            }
        };
        self.doors.iter().map(through).min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    /// Where a walker that tries to go from one point to another ends up.
    pub(super) fn slide(&self, from: Position, to: Position) -> Position {
        let is_at_door = self.doors.iter().any(|y| (y - to.y).abs() <= JAMB);
        let is_blocked = self.wall_between(from, to).is_some() && !is_at_door;
        if is_blocked || self.is_jammed { from } else { to }
    }
}
