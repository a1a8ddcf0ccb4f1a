//! One agent, and all that it can walk on.

use std::sync::Arc;

use goap_planner::embed::{Leg, ObjectId, Position, Travel};
use rustc_hash::FxHashMap;

use super::barred::Barred;
use super::geometry::levelled;
use super::{Passage, Path, PathCostCache, Portal, Terrain};
use crate::host::{Game, MeshContact};
use crate::ids::AgentId;

/// The portals, and the agent's terrain in each space that they lead to.
#[derive(Debug)]
pub(super) struct Beyond {
    pub portals: Arc<[Portal]>,
    pub terrains: Vec<(u16, Terrain)>,
    /// How near the agent walks to a portal.
    pub reach: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Walker {
    agent: AgentId,
    pub(super) terrain: Terrain,
    /// Set if the game has portals, or more than one space.
    pub(super) beyond: Option<Arc<Beyond>>,
    /// Where it stands, if it cannot get back to the mesh from there.
    stranded_at: Option<Position>,
    /// Set if its world has any.
    pub passages: Option<Arc<FxHashMap<ObjectId, Passage>>>,
    pub(super) barred: Barred,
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

    /// The same, which may not cross these passages.
    pub fn barring(&self, ids: &[ObjectId]) -> Self {
        let passages = ids.iter().filter_map(|id| self.passages.as_ref()?.get(id).copied());
        let barred = Barred::new(passages.collect());
        let is_open =
            |it: &Portal| barred.passages.iter().all(|passage| passage.node != it.nodes[0]);
        let beyond = self.beyond.as_ref().map(|it| match it.portals.iter().all(is_open) {
            true => it.clone(),
            false => {
                let portals = it.portals.iter().copied().filter(is_open).collect();
                Arc::new(Beyond { portals, terrains: it.terrains.clone(), reach: it.reach })
            }
        });
        Self { beyond, barred, ..self.clone() }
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

    /// Its terrain in a space, and what stands for the passages that are barred.
    pub(super) fn map(&self, space: u16) -> (&Terrain, u64) {
        (self.terrain(space), self.barred.key)
    }

    /// The way that a leg within one space is really walked, on a map. The server cannot leave out
    /// a link, so where its path takes one that is barred, the copy's is walked.
    pub(super) fn path(&self, game: &dyn Game, costs: &PathCostCache, leg: &Leg) -> Option<Path> {
        let path = self.path_by_any_link(game, costs, leg)?;
        match self.terrain(leg.from.space) {
            Terrain::Mesh { key, copy, least_per_unit } if self.barred.may_be_on(&path) => {
                let path = copy.as_ref()?.path(leg, key.layers, self.barred.places(leg.from))?;
                Some(Path {
                    cost: path.cost.max(least_per_unit * leg.from.distance_to(leg.to)),
                    ..path
                })
            }
            _ => Some(path),
        }
    }

    fn path_by_any_link(&self, game: &dyn Game, costs: &PathCostCache, leg: &Leg) -> Option<Path> {
        let ask = |leg: &Leg| {
            costs.count_query();
            game.path(self.agent, leg)
        };
        match self.terrain(leg.from.space) {
            _ if self.is_stranded_at(leg.from) => None,
            Terrain::Waypoints(it) => it.barring(&self.barred, leg.from).path(leg),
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
