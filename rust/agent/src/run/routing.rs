//! Finds and measures the paths of walks, while the agent thinks.

use std::rc::Rc;

use goap_planner::embed::{Leg, Position, Value};

use super::Phase;
use super::walk::Walk;
use crate::agent::Trigger;
use crate::behavior::{ActionDef, BehaviorSet};
use crate::host::{Terrain, Whereabouts};
use crate::ids::AgentId;
use crate::plan::Fault;
use crate::searching::Walker;
use crate::session::{Flow, Session};
use crate::settings::default_reach;

/// Why a walk has no path.
pub(super) enum Lost {
    /// The map is not ready.
    ForNow,
    NoPath,
}

impl Session<'_> {
    pub(super) fn no_path(&self, action: &str, target: &Value) -> String {
        let object = target.as_object().and_then(|id| self.objects.get(id));
        format!("{action} has no path to {}", object.map_or("its target", |object| &object.name))
    }

    /// How near the action walks to its target; `None` if it does not walk.
    pub(super) fn reach_of(&self, id: AgentId, action: &ActionDef) -> Option<f64> {
        let action = &action.rules.as_ref().ok()?.action;
        action.walks.then(|| action.reach.unwrap_or(default_reach(self.agents[id].settings.is_3d)))
    }

    /// Gives a walk its path, and returns the path's cost.
    pub(super) fn find_route(
        &mut self,
        id: AgentId,
        walk: &mut Walk,
        (here, to): (Position, Position),
        is_at_target: bool,
    ) -> Result<f64, Lost> {
        if here.distance_to(to) <= walk.reach {
            // Should the target move off before the step begins, it is not followed through walls.
            walk.wants_route = true;
            return Ok(0.0);
        }
        let terrain = self.game.terrain(id);
        let Some(walker) = walker_on(id, terrain)? else {
            walk.follow(None, to, terrain);
            return Ok(here.distance_to(to));
        };
        let paths = self.searches.paths.clone();
        let is_first = !walk.has_moved || walk.has_fallen;
        let leg = Leg { from: here, to, reach: walk.reach, is_first };
        // What earlier games have left in the cache must not sway a deterministic one.
        let is_shared = is_at_target && !self.settings.deterministic;
        let map = walker.map.filter(|_| is_shared);
        let path = match map.and_then(|map| self.searches.routes.get(map, &leg)) {
            Some(path) => path,
            None => {
                let path =
                    self.outside(|game| walker.path(game, &paths, &leg)).ok_or(Lost::NoPath)?;
                if let Some(map) = map {
                    self.searches.routes.insert(map, &leg, &path);
                }
                path
            }
        };
        let cost = path.cost;
        walk.follow(Some(path), to, terrain);
        Ok(cost)
    }

    /// A leg's `distance`.
    pub(super) fn measure(&mut self, id: AgentId, leg: &Leg) -> Result<f64, Lost> {
        let straight = leg.from.distance_to(leg.to);
        if straight <= leg.reach {
            return Ok(0.0);
        }
        let Some(walker) = walker_on(id, self.game.terrain(id))? else { return Ok(straight) };
        let paths = self.searches.paths.clone();
        self.outside(|game| walker.cost(game, &paths, leg)).ok_or(Lost::NoPath)
    }

    /// Finds the running walk a new path if it needs one, and after a change of map measures the
    /// walks still to come.
    pub(crate) fn measure_walks(&mut self, id: AgentId) -> Flow<Result<(), Fault>> {
        let agent = &mut self.agents[id];
        let has_new_map =
            agent.course_mut().is_some_and(|it| std::mem::take(&mut it.is_unmeasured));
        let mut result = self.reroute(id, has_new_map);
        if let Some(behaviors) = self.agents[id].behaviors.clone().filter(|_| has_new_map) {
            result = result.and_then(|()| self.measure_later_walks(id, &behaviors));
        }
        self.still(id)?;
        Ok(match result {
            Err((Lost::NoPath, fault)) => Err(fault),
            Err((Lost::ForNow, _)) => {
                let agent = &mut self.agents[id];
                agent.doubt_distances();
                agent.mark(Trigger::Timer);
                Ok(())
            }
            Ok(()) => Ok(()),
        })
    }

    fn reroute(&mut self, id: AgentId, has_new_map: bool) -> Result<(), (Lost, Fault)> {
        let game = self.game;
        let Some(run) = &self.agents[id].run else { return Ok(()) };
        let Phase::Walking(walk) = &run.phase else { return Ok(()) };
        if !walk.wants_route && !has_new_map {
            return Ok(());
        }
        let (mut walk, target, action) =
            (walk.resumed(), run.step.target.clone(), run.action.clone());
        let (Some(here), Whereabouts::At(to)) =
            (game.position(id), self.locate_target(&target, game))
        else {
            return Ok(());
        };
        if let Err(lost) = self.find_route(id, &mut walk, (here, to), false) {
            return Err((lost, Fault::new(true, self.no_path(&action.name, &target))));
        }
        if let Some(run) = &mut self.agents[id].run {
            run.phase = Phase::Walking(walk);
        }
        Ok(())
    }

    fn measure_later_walks(
        &mut self,
        id: AgentId,
        behaviors: &BehaviorSet,
    ) -> Result<(), (Lost, Fault)> {
        let game = self.game;
        let Some(course) = self.agents[id].course() else { return Ok(()) };
        let (plan, next): (Rc<_>, _) = (course.plan.clone(), course.next);
        let mut from = self.planning_position(id, game).0;
        for (at, step) in plan.steps.iter().enumerate().skip(next) {
            let offers = &self.world(self.agents[id].world).offers;
            let Some((_, action)) = behaviors.find(step.action, &step.target, offers) else {
                break;
            };
            let (action, reach) = (action.clone(), self.reach_of(id, action));
            let (Some(reach), Whereabouts::At(to)) =
                (reach, self.locate_target(&step.target, game))
            else {
                continue;
            };
            // The step at hand is measured when it gets its path.
            if at > next {
                let distance = self.measure(id, &Leg { from, to, reach, is_first: false });
                let fault =
                    |lost| (lost, Fault::new(false, self.no_path(&action.name, &step.target)));
                let distance = distance.map_err(fault)?;
                if let Some(it) = self.agents[id].course_mut() {
                    it.distances[at] = distance;
                }
            }
            if from.distance_to(to) > reach {
                from = to;
            }
        }
        Ok(())
    }
}

/// `None` where walks are straight lines.
fn walker_on(agent: AgentId, terrain: Terrain) -> Result<Option<Walker>, Lost> {
    let map = match terrain {
        Terrain::Pending => return Err(Lost::ForNow),
        Terrain::Open => return Ok(None),
        Terrain::Mesh { key, .. } => Some(key),
        Terrain::Graph => None,
    };
    Ok(Some(Walker { agent, map, is_at_target: false }))
}
