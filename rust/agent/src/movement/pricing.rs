//! Works out what legs come to: from what is known where it can, and from the game where it must.

use std::sync::Arc;

use goap_planner::embed::{Later, Leg, Position, Travel, Walked};

use super::geometry::levelled;
use super::path::in_the_open;
use super::portals::{Portal, PortalSearch};
use super::{Path, PathCostCache, Terrain};
use crate::host::{Game, MeshContact};
use crate::ids::AgentId;

/// The portals, and the agent's terrain in each space that they lead to.
#[derive(Debug)]
struct Beyond {
    portals: Arc<[Portal]>,
    terrains: Vec<(u16, Terrain)>,
    /// How near the agent walks to a portal.
    reach: f64,
}

/// One agent, and all that it can walk on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Walker {
    agent: AgentId,
    terrain: Terrain,
    /// Set if the game has portals, or more than one space.
    beyond: Option<Arc<Beyond>>,
    /// Where it stands, if it cannot get back to the mesh from there.
    stranded_at: Option<Position>,
}

impl Walker {
    /// `None` if a map that it may need is not ready. `reach` is the agent's default one.
    pub fn new(game: &dyn Game, agent: AgentId, reach: f64) -> Option<Self> {
        let ready =
            |space| Some(game.terrain(agent, space)).filter(|it| !matches!(it, Terrain::Pending));
        let mut walker = Self { agent, terrain: ready(0)?, ..Self::default() };
        if let Some(portals) = game.portals() {
            let mut spaces: Vec<_> = portals.iter().map(|it| it.exit.space).collect();
            spaces.sort_unstable();
            spaces.dedup();
            let terrains =
                spaces.into_iter().map(|it| Some((it, ready(it)?))).collect::<Option<_>>()?;
            walker.beyond = Some(Arc::new(Beyond { portals, terrains, reach }));
        }
        Some(walker)
    }

    /// One that needs no map.
    pub fn idle(agent: AgentId) -> Self {
        Self { agent, ..Self::default() }
    }

    /// Looks whether paths can begin where its actor stands.
    pub fn stand_at(&mut self, game: &dyn Game, here: Position) {
        let is_on_mesh = matches!(self.terrain, Terrain::Mesh { .. });
        self.stranded_at =
            (is_on_mesh && game.mesh_contact(self.agent) == MeshContact::OffMesh).then_some(here);
    }

    pub fn agent(&self) -> AgentId {
        self.agent
    }

    /// How a search is to price its walks. `stops_short` says that some end far from their targets.
    pub fn travel(&self, stops_short: bool) -> Travel {
        match &self.beyond {
            None if matches!(self.terrain, Terrain::Open) && !stops_short => Travel::Straight,
            Some(it) if !it.portals.is_empty() => Travel::Paths { least_per_unit: 0.0 },
            _ => Travel::Paths { least_per_unit: self.terrain.least_per_unit() },
        }
    }

    /// How near it walks to a portal, if it must heed any, or other spaces.
    pub(super) fn portal_reach(&self) -> Option<f64> {
        self.beyond.as_ref().map(|it| it.reach)
    }

    pub(super) fn is_stranded_at(&self, at: Position) -> bool {
        self.stranded_at == Some(at)
    }

    pub fn terrain(&self, space: u16) -> &Terrain {
        let mut others = self.beyond.iter().flat_map(|it| &it.terrains);
        others.find(|it| it.0 == space).map_or(&self.terrain, |it| &it.1)
    }

    /// The way that a leg within one space is really walked, on a map.
    pub(super) fn path(&self, game: &dyn Game, costs: &PathCostCache, leg: &Leg) -> Option<Path> {
        let ask = |leg: &Leg| {
            costs.count_query();
            game.path(self.agent, leg)
        };
        match self.terrain(leg.from.space) {
            _ if self.is_stranded_at(leg.from) => None,
            Terrain::Waypoints(it) => it.path(leg),
            Terrain::Mesh { key, copy: Some(mesh), least_per_unit } => {
                // The commonest path must not wait for the copy to be built.
                let ends_on_target = |path: &Path| {
                    path.points.last().is_some_and(|it| {
                        levelled(*it, leg.to, f64::INFINITY).distance_to(leg.to) <= 1e-3
                    })
                };
                if let Some(path) = (!mesh.is_built() && !leg.is_solid())
                    .then(|| ask(leg))
                    .flatten()
                    .filter(ends_on_target)
                {
                    return Some(path);
                }
                // The server would go to the nearest side of an obstacle, however far round that is.
                let Some(side) = mesh.side_to_walk_to(leg, key.layers)? else { return ask(leg) };
                let mut path = ask(&Leg { to: side, edges: None, ..*leg })?;
                let gap = levelled(side, leg.to, f64::INFINITY).distance_to(leg.to);
                path.cost = (path.cost + gap).max(least_per_unit * leg.from.distance_to(leg.to));
                Some(path)
            }
            _ => ask(leg),
        }
    }
}

/// Prices one walker's legs.
pub(crate) struct Pricer<'a> {
    pub walker: &'a Walker,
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
            walker,
            costs,
            game,
            is_strict,
            has_asked: false,
            portal_search: PortalSearch::default(),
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
        let Some(beyond) = &self.walker.beyond else {
            return Ok(self.price_within(leg, is_exact, admit)?.map(|it| (it, None)));
        };
        let search = self.take_portal_search(beyond, leg);
        let best = search.run((&beyond.portals, beyond.reach), leg, |leg| {
            self.price_within(leg, is_exact, admit)
        });
        self.portal_search = search;
        best
    }

    /// A bound on a leg's cost that heeds the portals.
    pub fn least(&mut self, leg: &Leg) -> f64 {
        let Some(beyond) = &self.walker.beyond else { return 0.0 };
        self.portal_search = self.take_portal_search(beyond, leg);
        self.portal_search.least(&beyond.portals, leg)
    }

    fn take_portal_search(&mut self, beyond: &Beyond, leg: &Leg) -> PortalSearch {
        let terrains = beyond.terrains.iter().map(|it| &it.1).chain([&self.walker.terrain]);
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
        let (terrain, is_near) = (self.walker.terrain(leg.from.space), leg.is_near(leg.from));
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
        } else if let Some(known) = self.costs.get(terrain, leg, is_exact) {
            return Ok(known);
        }
        admit()?;
        let along = |path: Path| path.walked(leg, by_points);
        let (walked, is_exact) = match terrain {
            Terrain::Waypoints(it) if is_exact || is_near => (it.path(leg).map(along), true),
            Terrain::Waypoints(it) => {
                (it.cost(leg).map(|cost| Walked { cost, end: leg.to }), false)
            }
            Terrain::Mesh { key, copy: Some(mesh), least_per_unit } if !is_exact => {
                let least = least_per_unit * leg.from.distance_to(leg.to);
                (
                    mesh.path(leg, key.layers)
                        .map(|it| along(Path { cost: it.cost.max(least), ..it })),
                    false,
                )
            }
            _ => {
                self.has_asked = true;
                (self.walker.path(self.game.ok_or(Later)?, self.costs, leg).map(along), true)
            }
        };
        self.costs.insert(terrain, leg, walked.or(unreachable), is_exact);
        Ok(walked.or(unreachable))
    }
}
