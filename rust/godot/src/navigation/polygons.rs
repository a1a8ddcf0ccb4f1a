//! Reads a region's polygons from the node that owns it, since the servers do not give them out.

use goap_agent::Polygons;
use goap_planner::embed::Position;
use godot::classes::{
    NavigationMesh, NavigationPolygon, NavigationRegion2D, NavigationRegion3D, TileMapLayer,
};
use godot::prelude::*;

use crate::values::{from_2d, from_3d, is_finite};

/// The least and the greatest corner of what the server has.
type Bounds = [Position; 2];

/// The polygons, if they are sound and lie where the server's do.
fn gather(
    vertices: &[Position],
    polygons: impl Iterator<Item = PackedInt32Array>,
    clearance: f32,
    bounds: Bounds,
) -> Option<Polygons> {
    let corners = |it: PackedInt32Array| {
        it.as_slice()
            .iter()
            .map(|&index| vertices.get(index as usize).copied().filter(|it| is_finite(*it)))
            .collect()
    };
    let polygons = Polygons {
        corners: polygons.filter(|it| it.len() >= 3).map(corners).collect::<Option<_>>()?,
        clearance: clearance.into(),
    };
    let fits = |pick: fn(f32, f32) -> f32, bound: Position| {
        let own = polygons.corners.iter().flatten().copied().reduce(|a, b| Position {
            x: pick(a.x, b.x),
            y: pick(a.y, b.y),
            z: pick(a.z, b.z),
            ..a
        });
        let slack = 1e-3
            + 1e-5 * bound.distance_to(Position::default()).max(bounds[0].distance_to(bounds[1]));
        own.map_or(bounds[0] == bounds[1], |it| it.distance_to(bound) <= slack)
    };
    (fits(f32::min, bounds[0]) && fits(f32::max, bounds[1])).then_some(polygons)
}

pub fn read_flat(owner: Gd<Object>, transform: Transform2D, bounds: Bounds) -> Option<Polygons> {
    let read = |source: Option<Gd<NavigationPolygon>>| {
        let Some(source) = source else { return gather(&[], [].into_iter(), 0.0, bounds) };
        let vertices: Vec<_> =
            source.get_vertices().as_slice().iter().map(|&it| from_2d(transform * it)).collect();
        let (count, clearance) = (source.get_polygon_count(), source.get_agent_radius());
        gather(&vertices, (0..count).map(|it| source.get_polygon(it)), clearance, bounds)
    };
    let tiles = match owner.try_cast::<NavigationRegion2D>() {
        Ok(region) => return read(region.get_navigation_polygon()),
        Err(other) => other.try_cast::<TileMapLayer>().ok()?,
    };
    // Such a script's polygons are kept by nobody.
    let is_scripted = tiles.get_script().is_some() && tiles.has_method("_tile_data_runtime_update");
    (tiles.is_inside_tree() && !is_scripted).then_some(())?;
    let cell = tiles.local_to_map(tiles.to_local(transform.origin));
    let tile = tiles.get_cell_tile_data(cell)?;
    let mut shapes = (0..tiles.get_tile_set()?.get_navigation_layers_count()).filter_map(|layer| {
        let source = tile
            .get_navigation_polygon_ex(layer)
            .flip_h(tiles.is_cell_flipped_h(cell))
            .flip_v(tiles.is_cell_flipped_v(cell));
        read(Some(source.transpose(tiles.is_cell_transposed(cell)).done()?))
    });
    let first = shapes.next()?;
    // Nothing says which of the tile's layers the region is.
    shapes.all(|it| it.corners == first.corners).then_some(first)
}

/// The mesh of a `GridMap`'s cell. The class is asked by name, since an engine may be built without it.
fn cell_mesh(owner: Gd<Object>, at: Vector3) -> Option<Gd<NavigationMesh>> {
    let mut map = owner
        .try_cast::<Node3D>()
        .ok()
        .filter(|it| it.is_class("GridMap") && it.is_inside_tree())?;
    let local = map.to_local(at).to_variant();
    let cell = map.call("local_to_map", &[local]);
    let item = map.call("get_cell_item", &[cell]).try_to::<i32>().ok().filter(|it| *it >= 0)?;
    let mut library = map.get("mesh_library").try_to::<Gd<Object>>().ok()?;
    library.call("get_item_navigation_mesh", &[item.to_variant()]).try_to().ok()
}

pub fn read_solid(owner: Gd<Object>, transform: Transform3D, bounds: Bounds) -> Option<Polygons> {
    let source = match owner.try_cast::<NavigationRegion3D>() {
        Ok(region) => region.get_navigation_mesh(),
        Err(other) => Some(cell_mesh(other, transform.origin)?),
    };
    let Some(source) = source else { return gather(&[], [].into_iter(), 0.0, bounds) };
    let vertices: Vec<_> =
        source.get_vertices().as_slice().iter().map(|&it| from_3d(transform * it)).collect();
    // Baking rounds both the obstacle and the radius up to whole cells.
    let (count, clearance) =
        (source.get_polygon_count(), source.get_agent_radius() + source.get_cell_size());
    gather(&vertices, (0..count).map(|it| source.get_polygon(it)), clearance, bounds)
}
