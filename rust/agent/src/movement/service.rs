//! Gives walks their paths, and measures those to come.

use std::cell::RefCell;
use std::sync::Arc;

use goap_planner::embed::{Leg, Walked};

use super::path::in_the_open;
use super::path_cache::PathCache;
use super::{Path, PathCostCache, Portal, Pricer, Terrain, Walk, Walker};
use crate::host::Game;

/// Why a walk has no path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Lost {
    /// The map is not ready.
    ForNow,
    NoPath,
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

    /// Gives a walk its path, and returns its `distance`. With `may_share`, a path that another agent
    /// took from nearly the same spot will do.
    pub fn route(
        &self,
        (game, walker): (&dyn Game, &Walker),
        walk: &mut Walk,
        leg: &Leg,
        may_share: bool,
    ) -> Result<f64, Lost> {
        let whole = walker.portal_reach().map(|_| self.price(game, walker, leg)).transpose()?;
        let portal = whole.and_then(|it| it.1).zip(walker.portal_reach());
        let part = portal.map_or(*leg, |(portal, reach)| portal.leg(leg.from, reach));
        let (terrain, is_near) = (walker.terrain(leg.from.space), part.is_near(leg.from));
        let (walked, path) = if matches!(terrain, Terrain::Open) || is_near && part.edges.is_none()
        {
            (in_the_open(&part), None)
        } else if let Some(path) = self.find(game, walker, &part, may_share) {
            (path.walked(&part, terrain.waypoints().is_some()), Some(path))
        } else {
            (is_near.then(|| part.straight()).ok_or(Lost::NoPath)?, None)
        };
        let cost = whole.filter(|_| portal.is_some()).map_or(walked.cost, |it| it.0.cost);
        walk.follow((&part, walked), path, terrain, portal.map(|it| (it.0, cost - walked.cost)));
        Ok(cost)
    }

    fn find(&self, game: &dyn Game, walker: &Walker, leg: &Leg, may_share: bool) -> Option<Path> {
        let map = walker.map(leg.from.space);
        may_share.then(|| self.paths.borrow().get(map, leg)).flatten().or_else(|| {
            let path = walker.path(game, &self.costs, leg);
            let walked = path.as_ref().map(|it| it.walked(leg, map.0.waypoints().is_some()));
            // Searches must not go on counting on an estimate that the game has refuted.
            if !walker.is_stranded_at(leg.from) {
                self.costs.insert(
                    map,
                    leg,
                    walked.or(leg.is_near(leg.from).then(|| leg.straight())),
                    true,
                );
            }
            if let Some(path) = path.as_ref().filter(|_| may_share) {
                self.paths.borrow_mut().insert(map, leg, path);
            }
            path
        })
    }

    /// What a leg comes to.
    pub fn measure(&self, game: &dyn Game, walker: &Walker, leg: &Leg) -> Result<Walked, Lost> {
        self.price(game, walker, leg).map(|it| it.0)
    }

    fn price(
        &self,
        game: &dyn Game,
        walker: &Walker,
        leg: &Leg,
    ) -> Result<(Walked, Option<Portal>), Lost> {
        let priced =
            Pricer::new(walker, &self.costs, Some(game), true).price(leg, true, &mut || Ok(()));
        priced.map_err(|_| Lost::ForNow)?.ok_or(Lost::NoPath)
    }
}
