//! A map's links: which stretches of a path they are, and which one a walker is part of the way along.

use goap_agent::{MeshLink, nearest_on_stretch};
use goap_planner::embed::Position;
use godot::prelude::*;

use super::server::Link;

#[derive(Default)]
pub struct Links(Vec<Link>);

impl Links {
    pub fn new(mut links: Vec<Link>) -> Self {
        links.sort_by_key(|link| link.rid.to_u64());
        Self(links)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn all(&self) -> impl Iterator<Item = &MeshLink> {
        self.0.iter().map(|it| &it.data)
    }

    pub fn has(&self, rid: Rid) -> bool {
        self.get(rid).is_some()
    }

    fn get(&self, rid: Rid) -> Option<&Link> {
        self.0
            .binary_search_by_key(&rid.to_u64(), |link| link.rid.to_u64())
            .ok()
            .map(|index| &self.0[index])
    }

    /// The links of a path, each with the index of the point that it leads to. The server credits
    /// a link with either of its ends or with both, so the stretch that fits it best is taken.
    pub fn crossings(&self, points: &[Position], owners: &[Rid]) -> Vec<(usize, Rid)> {
        let crossing = |(index, &owner): (usize, &Rid)| {
            let [start, end] = self.get(owner)?.data.ends;
            let misfit = |&landing: &usize| {
                let (a, b) = (points[landing - 1], points[landing]);
                let forwards = a.distance_to(start) + b.distance_to(end);
                forwards.min(a.distance_to(end) + b.distance_to(start))
            };
            let landings = (index.max(1)..=index + 1).filter(|&it| it < points.len());
            Some((landings.min_by(|a, b| misfit(a).total_cmp(&misfit(b)))?, owner))
        };
        owners.iter().enumerate().filter_map(crossing).collect()
    }

    /// The link that is nearest to `at`, with its nearest point, if that is within `range`.
    pub fn nearest(&self, at: Position, range: f64) -> Option<(&MeshLink, Position)> {
        let spots = self
            .all()
            .filter(|it| it.layers != 0)
            .map(|link| (link, nearest_on_stretch(at, link.ends[0], link.ends[1])));
        let nearest = spots.min_by(|a, b| a.1.distance_to(at).total_cmp(&b.1.distance_to(at)));
        nearest.filter(|(_, spot)| spot.distance_to(at) <= range)
    }
}
