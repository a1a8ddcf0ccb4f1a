//! The two navigation servers behind one face.

use std::sync::Arc;

use goap_agent::{MeshLink, MeshRegion, MeshSource, Polygons, Toll};
use goap_planner::embed::Position;
use godot::classes::{
    NavigationPathQueryParameters2D, NavigationPathQueryParameters3D, NavigationPathQueryResult2D,
    NavigationPathQueryResult3D, NavigationServer2D, NavigationServer3D,
    navigation_path_query_parameters_2d, navigation_path_query_parameters_3d,
};
use godot::prelude::*;

use super::polygons::{read_flat, read_solid};
use crate::values::{from_2d, from_3d, to_2d, to_3d};

#[derive(Clone, Copy)]
pub struct Link {
    pub rid: Rid,
    pub data: MeshLink,
}

pub trait Server {
    /// Carries out the changes that the server has queued, so that it can be asked about them.
    fn flush(&mut self);
    fn free(&mut self);
    fn maps(&self) -> Vec<Rid>;
    fn iteration(&self, map: Rid) -> u32;
    fn regions(&self, map: Rid) -> Vec<Rid>;
    fn is_enabled(&self, region: Rid) -> bool;
    /// A point on the region, once it has been built and if it has any.
    fn sample(&self, region: Rid) -> Option<Position>;
    /// The point of the map nearest to `to`, and its region.
    fn nearest(&self, map: Rid, to: Position) -> (Position, Rid);
    fn nearest_in(&self, region: Rid, to: Position) -> Position;
    fn region_toll(&self, region: Rid) -> Toll;
    fn region_iteration(&self, region: Rid) -> u32;
    /// A region's shape, if it can be read from the node that owns it.
    fn polygons(&self, region: Rid) -> Option<Polygons>;
    fn region(&self, map: Rid, region: Rid, polygons: Arc<Polygons>) -> MeshRegion;
    /// A map with no regions and links, that joins them as this one does.
    fn settings(&self, map: Rid) -> MeshSource;
    fn links(&self, map: Rid) -> Vec<Link>;
    /// The points of a path, and with `wants_owners` the region or link of each.
    fn query(
        &mut self,
        map: Rid,
        layers: u32,
        ends: [Position; 2],
        wants_owners: bool,
    ) -> (Vec<Position>, Vec<Rid>);
}

macro_rules! server {
    ($name:ident, $server:ident, $parameters:ident, $result:ident, $module:ident, $from:ident, $to:ident, $read:ident, $height:ident) => {
        pub struct $name {
            server: Gd<$server>,
            parameters: Gd<$parameters>,
            result: Gd<$result>,
            /// An empty map. Forcing it to update flushes the queue, and builds no map in use.
            scratch: Rid,
        }

        impl $name {
            pub fn new() -> Self {
                let (mut server, mut parameters) = ($server::singleton(), $parameters::new_gd());
                // By default a long search gives up, and its target looks unreachable.
                parameters.set_path_search_max_polygons(0);
                let scratch = server.map_create();
                server.map_set_use_async_iterations(scratch, false);
                Self { server, parameters, result: $result::new_gd(), scratch }
            }
        }

        impl Server for $name {
            fn flush(&mut self) {
                // The game must not hear `map_changed` of a map that is not its own.
                let was_blocking = self.server.is_blocking_signals();
                self.server.set_block_signals(true);
                self.server.map_force_update(self.scratch);
                self.server.set_block_signals(was_blocking);
            }

            fn free(&mut self) {
                self.server.free_rid(self.scratch);
            }

            fn maps(&self) -> Vec<Rid> {
                self.server.get_maps().iter_shared().collect()
            }

            fn iteration(&self, map: Rid) -> u32 {
                self.server.map_get_iteration_id(map)
            }

            fn regions(&self, map: Rid) -> Vec<Rid> {
                self.server.map_get_regions(map).iter_shared().collect()
            }

            fn is_enabled(&self, region: Rid) -> bool {
                self.server.region_get_enabled(region)
            }

            fn sample(&self, region: Rid) -> Option<Position> {
                let is_built = self.server.region_get_iteration_id(region) > 0;
                let bounds = is_built.then(|| self.server.region_get_bounds(region))?;
                (bounds.size.length() > 0.0)
                    .then(|| $from(self.server.region_get_closest_point(region, bounds.center())))
            }

            fn nearest(&self, map: Rid, to: Position) -> (Position, Rid) {
                let point = self.server.map_get_closest_point(map, $to(to));
                ($from(point), self.server.map_get_closest_point_owner(map, $to(to)))
            }

            fn region_toll(&self, region: Rid) -> Toll {
                let enter = self.server.region_get_enter_cost(region).into();
                Toll { enter, travel: self.server.region_get_travel_cost(region).into() }
            }

            fn nearest_in(&self, region: Rid, to: Position) -> Position {
                $from(self.server.region_get_closest_point(region, $to(to)))
            }

            fn region_iteration(&self, region: Rid) -> u32 {
                self.server.region_get_iteration_id(region)
            }

            fn polygons(&self, region: Rid) -> Option<Polygons> {
                let server = &self.server;
                let owner = InstanceId::try_from_i64(server.region_get_owner_id(region) as i64)?;
                let bounds = server.region_get_bounds(region);
                let bounds = [bounds.position, bounds.end()].map($from);
                let owner = Gd::try_from_instance_id(owner).ok()?;
                $read(owner, server.region_get_transform(region), bounds)
            }

            fn region(&self, map: Rid, region: Rid, polygons: Arc<Polygons>) -> MeshRegion {
                let server = &self.server;
                let layers = server.region_get_navigation_layers(region);
                MeshRegion {
                    polygons,
                    layers: if self.is_enabled(region) { layers } else { 0 },
                    toll: self.region_toll(region),
                    joins_near_edges: server.map_get_use_edge_connections(map)
                        && server.region_get_use_edge_connections(region),
                }
            }

            fn settings(&self, map: Rid) -> MeshSource {
                let server = &self.server;
                let (size, height) = (server.map_get_cell_size(map), server.$height(map));
                let scale = server.map_get_merge_rasterizer_cell_scale(map);
                MeshSource {
                    cell: [size * scale, height * scale, size * scale],
                    edge_margin: server.map_get_edge_connection_margin(map).into(),
                    link_radius: server.map_get_link_connection_radius(map).into(),
                    ..MeshSource::default()
                }
            }

            fn links(&self, map: Rid) -> Vec<Link> {
                let server = &self.server;
                let link = |rid| {
                    let ends =
                        [server.link_get_start_position(rid), server.link_get_end_position(rid)];
                    let enter = server.link_get_enter_cost(rid).into();
                    let toll = Toll { enter, travel: server.link_get_travel_cost(rid).into() };
                    let is_two_way = server.link_is_bidirectional(rid);
                    let layers = server.link_get_navigation_layers(rid);
                    let layers = if server.link_get_enabled(rid) { layers } else { 0 };
                    Link { rid, data: MeshLink { ends: ends.map($from), is_two_way, layers, toll } }
                };
                server.map_get_links(map).iter_shared().map(link).collect()
            }

            fn query(
                &mut self,
                map: Rid,
                layers: u32,
                ends: [Position; 2],
                wants_owners: bool,
            ) -> (Vec<Position>, Vec<Rid>) {
                use $module::PathMetadataFlags as Flags;
                self.parameters.set_map(map);
                self.parameters.set_navigation_layers(layers);
                self.parameters.set_start_position($to(ends[0]));
                self.parameters.set_target_position($to(ends[1]));
                self.parameters.set_metadata_flags(if wants_owners {
                    Flags::RIDS
                } else {
                    Flags::NONE
                });
                self.server.query_path(&self.parameters, &self.result);
                let points = self.result.get_path().as_slice().iter().copied().map($from).collect();
                let owners =
                    wants_owners.then(|| self.result.get_path_rids().iter_shared().collect());
                (points, owners.unwrap_or_default())
            }
        }
    };
}

server!(
    Nav2D,
    NavigationServer2D,
    NavigationPathQueryParameters2D,
    NavigationPathQueryResult2D,
    navigation_path_query_parameters_2d,
    from_2d,
    to_2d,
    read_flat,
    map_get_cell_size
);
server!(
    Nav3D,
    NavigationServer3D,
    NavigationPathQueryParameters3D,
    NavigationPathQueryResult3D,
    navigation_path_query_parameters_3d,
    from_3d,
    to_3d,
    read_solid,
    map_get_cell_height
);
