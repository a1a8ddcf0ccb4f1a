//! Finds and measures paths, from what is known where it can and from the game where it must.

use std::cell::RefCell;
use std::sync::Arc;

use goap_planner::embed::{Leg, Position, Travel};

use super::path_cache::PathCache;
use super::{PathCostCache, Walk, Waypoints};
use crate::host::{Game, MapKey, Path, Terrain};
use crate::ids::AgentId;

/// Why a walk has no path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Lost {
    /// The map is not ready.
    ForNow,
    NoPath,
}

/// One agent on one map.
#[derive(Clone, Debug, Default)]
pub(crate) struct Walker {
    agent: AgentId,
    /// `None` in the open.
    map: Option<MapKey>,
    waypoints: Option<Arc<Waypoints>>,
    /// Whether it plans from a target, which need not lie on the map as an actor must.
    is_at_target: bool,
}

impl Walker {
    /// The walker, and how a search is to price its walks. `None` if its map is not ready.
    pub fn on(agent: AgentId, terrain: &Terrain, is_at_target: bool) -> Option<(Self, Travel)> {
        let (map, waypoints, travel) = match *terrain {
            Terrain::Pending => return None,
            Terrain::Open => (None, None, Travel::Straight),
            Terrain::Mesh { key, least_per_unit, .. } => {
                (Some(key), None, Travel::Paths { least_per_unit })
            }
            Terrain::Waypoints(ref it) => (
                Some(MapKey { version: it.version(), layers: 0 }),
                Some(it.clone()),
                Travel::Paths { least_per_unit: it.least_per_unit() },
            ),
        };
        Some((Self { agent, map, waypoints, is_at_target }, travel))
    }

    pub fn agent(&self) -> AgentId {
        self.agent
    }

    fn true_leg(&self, leg: &Leg) -> Leg {
        Leg { is_first: leg.is_first && !self.is_at_target, ..*leg }
    }

    /// The cost of a path, or that there is none, if that is known. Any thread may ask.
    pub fn recall(&self, costs: &PathCostCache, leg: &Leg) -> Option<Option<f64>> {
        costs.get(self.map?, &self.true_leg(leg))
    }

    /// The same, if it can be worked out without the game. Any thread may ask.
    pub fn work_out(&self, costs: &PathCostCache, leg: &Leg) -> Option<Option<f64>> {
        let cost = self.waypoints.as_ref()?.cost(leg);
        costs.insert(self.map?, &self.true_leg(leg), cost);
        Some(cost)
    }

    /// Finds a path, or has the game find it, and keeps its cost.
    pub fn ask(&self, game: &dyn Game, costs: &PathCostCache, leg: &Leg) -> Option<Path> {
        let leg = self.true_leg(leg);
        let path = match &self.waypoints {
            Some(waypoints) => waypoints.path(&leg),
            None => {
                costs.count_query();
                game.path(self.agent, &leg)
            }
        };
        if let Some(map) = self.map {
            costs.insert(map, &leg, path.as_ref().map(|path| path.cost));
        }
        path
    }
}

/// A walk's need of a path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RouteQuery {
    pub agent: AgentId,
    pub from: Position,
    pub to: Position,
    /// Whether a path that another agent took from nearly the same spot will do.
    pub may_share: bool,
}

/// All that is known of paths. Its methods call the game, so they are used with the state free.
#[derive(Debug, Default)]
pub(crate) struct PathService {
    costs: Arc<PathCostCache>,
    paths: RefCell<PathCache>,
}

impl PathService {
    /// The part that workers share.
    pub fn costs(&self) -> &Arc<PathCostCache> {
        &self.costs
    }

    /// Gives a walk its path, and returns the path's cost.
    pub fn route(&self, game: &dyn Game, walk: &mut Walk, query: RouteQuery) -> Result<f64, Lost> {
        let RouteQuery { agent, from, to, may_share } = query;
        if from.distance_to(to) <= walk.reach() {
            // Should the target move off before the step begins, it is not followed through walls.
            walk.ask_for_route();
            return Ok(0.0);
        }
        let terrain = game.terrain(agent);
        let (walker, travel) = Walker::on(agent, &terrain, false).ok_or(Lost::ForNow)?;
        if matches!(travel, Travel::Straight) {
            walk.follow(None, to, &terrain);
            return Ok(from.distance_to(to));
        }
        let (leg, map) = (walk.leg(from, to), walker.map.filter(|_| may_share));
        let known = map.and_then(|map| self.paths.borrow().get(map, &leg));
        let path = known.or_else(|| {
            let path = walker.ask(game, &self.costs, &leg)?;
            map.into_iter().for_each(|map| self.paths.borrow_mut().insert(map, &leg, &path));
            Some(path)
        });
        let cost = path.as_ref().ok_or(Lost::NoPath)?.cost;
        walk.follow(path, to, &terrain);
        Ok(cost)
    }

    /// A leg's `distance`.
    pub fn measure(&self, game: &dyn Game, agent: AgentId, leg: &Leg) -> Result<f64, Lost> {
        let straight = leg.from.distance_to(leg.to);
        if straight <= leg.reach {
            return Ok(0.0);
        }
        match Walker::on(agent, &game.terrain(agent), false).ok_or(Lost::ForNow)? {
            (_, Travel::Straight) => Ok(straight),
            (walker, _) => (walker.recall(&self.costs, leg))
                .or_else(|| walker.work_out(&self.costs, leg))
                .unwrap_or_else(|| Some(walker.ask(game, &self.costs, leg)?.cost))
                .ok_or(Lost::NoPath),
        }
    }
}
