//! Works out what legs come to: from what is known where it can, and from the game where it must.

use std::borrow::Cow;

use goap_planner::embed::{Later, Leg, ObjectId, Walked};

use super::path::in_the_open;
use super::portals::{Portal, PortalSearch};
use super::walker::Beyond;
use super::{Path, PathCostCache, Terrain, Walker};
use crate::host::Game;

/// Prices one walker's legs.
pub(crate) struct Pricer<'a> {
    /// With no passage barred but those that it was given with, and as it is now.
    given: &'a Walker,
    walker: Cow<'a, Walker>,
    barred: Vec<ObjectId>,
    pub costs: &'a PathCostCache,
    /// `None` on a worker.
    pub game: Option<&'a dyn Game>,
    /// Whether the game is asked for a path on a mesh even where the copy would do.
    pub is_strict: bool,
    /// Whether any question has gone to the game.
    pub has_asked: bool,
    portal_search: PortalSearch,
}

/// Is asked before each piece of work that takes time, and may put it off.
type Admit<'a> = &'a mut dyn FnMut() -> Result<(), Later>;

impl<'a> Pricer<'a> {
    pub fn new(
        walker: &'a Walker,
        costs: &'a PathCostCache,
        game: Option<&'a dyn Game>,
        is_strict: bool,
    ) -> Self {
        Self {
            given: walker,
            walker: Cow::Borrowed(walker),
            barred: Vec::new(),
            costs,
            game,
            is_strict,
            has_asked: false,
            portal_search: PortalSearch::default(),
        }
    }

    /// The legs that are priced from now on may not cross these passages.
    pub fn bar(&mut self, passages: &[ObjectId]) {
        if self.barred != passages {
            (self.walker, self.barred) =
                (Cow::Owned(self.given.barring(passages)), passages.into());
            self.portal_search = PortalSearch::default();
        }
    }

    /// What a leg comes to, and the first portal on its way. Without `is_exact` its cost may be an
    /// estimate, and its end is of no use.
    pub fn price(
        &mut self,
        leg: &Leg,
        is_exact: bool,
        admit: Admit<'_>,
    ) -> Result<Option<(Walked, Option<Portal>)>, Later> {
        let Some(beyond) = self.walker.beyond.clone() else {
            return Ok(self.price_within(leg, is_exact, admit)?.map(|it| (it, None)));
        };
        let search = self.take_portal_search(&beyond, leg);
        let best = search.run((&beyond.portals, beyond.reach), leg, |leg| {
            self.price_within(leg, is_exact, admit)
        });
        self.portal_search = search;
        best
    }

    /// A bound on a leg's cost that heeds the portals.
    pub fn least(&mut self, leg: &Leg) -> f64 {
        self.bar(&[]);
        let Some(beyond) = &self.given.beyond else { return 0.0 };
        self.portal_search = self.take_portal_search(beyond, leg);
        self.portal_search.least(&beyond.portals, leg)
    }

    fn take_portal_search(&mut self, beyond: &Beyond, leg: &Leg) -> PortalSearch {
        let terrains = beyond.terrains.iter().map(|it| &it.1).chain([&self.given.terrain]);
        let mut search = std::mem::take(&mut self.portal_search);
        search.start(
            (&beyond.portals, beyond.reach),
            leg.from,
            terrains.map(Terrain::least_per_unit).fold(1.0, f64::min),
        );
        search
    }

    fn price_within(
        &mut self,
        leg: &Leg,
        is_exact: bool,
        admit: Admit<'_>,
    ) -> Result<Option<Walked>, Later> {
        let (map @ (terrain, _), is_near) =
            (self.walker.map(leg.from.space), leg.is_near(leg.from));
        if !leg.from.shares_space(leg.to) {
            return Ok(None);
        } else if matches!(terrain, Terrain::Open) || is_near && leg.edges.is_none() {
            return Ok(Some(in_the_open(leg)));
        }
        // A wall that cannot be gone round keeps nobody from what is near.
        let unreachable = is_near.then(|| leg.straight());
        let by_points = terrain.waypoints().is_some();
        let is_exact = is_exact && (by_points || self.is_strict);
        if self.walker.is_stranded_at(leg.from) {
            return Ok(unreachable);
        } else if let Some(known) = self.costs.get(map, leg, is_exact) {
            return Ok(known);
        }
        admit()?;
        let barred = &self.walker.barred;
        let along = |path: Path| path.walked(leg, by_points);
        let (walked, is_exact) = match terrain {
            Terrain::Waypoints(it) if is_exact || is_near => {
                (it.barring(barred, leg.from).path(leg).map(along), true)
            }
            Terrain::Waypoints(it) => (
                it.barring(barred, leg.from).cost(leg).map(|cost| Walked { cost, end: leg.to }),
                false,
            ),
            Terrain::Mesh { key, copy: Some(mesh), least_per_unit } if !is_exact => {
                let least = least_per_unit * leg.from.distance_to(leg.to);
                (
                    mesh.path(leg, key.layers, barred.places(leg.from))
                        .map(|it| along(Path { cost: it.cost.max(least), ..it })),
                    false,
                )
            }
            _ => {
                self.has_asked = true;
                (self.walker.path(self.game.ok_or(Later)?, self.costs, leg).map(along), true)
            }
        };
        self.costs.insert(map, leg, walked.or(unreachable), is_exact);
        Ok(walked.or(unreachable))
    }
}
