//! What agents walk on and through: maps, spaces and portals.

use std::rc::Rc;
use std::sync::Arc;

use goap_agent::{
    AgentId, MeshContact, NodeId, Portal, Scene, Stride, Terrain, default_reach, is_within_reach,
};
use goap_planner::embed::Position;
use godot::classes::Engine;
use godot::prelude::*;

use super::{Body, cast_ray};
use crate::navigation::{MapNews, Mirror, leeway};
use crate::nodes::GoapObject;
use crate::runtime::Runtime;
use crate::tree::{find, id_of, subject};
use crate::values::{is_finite, to_3d};

/// A navigation agent's map is looked at once in this many frames.
const POLL_FRAMES: u64 = 15;

impl Runtime {
    /// Tells the rules if a map in use has changed.
    pub fn refresh_maps(&self, is_new_frame: bool) {
        let has_changed = self.maps.borrow_mut().refresh(is_new_frame);
        if self.refresh_portals(is_new_frame) || has_changed {
            self.note_map(MapNews::Changed(None));
        }
        if is_new_frame {
            let mirrors = self.mirrors.borrow_mut().in_use();
            let delta = || 1.0 / f64::from(Engine::singleton().get_physics_ticks_per_second());
            mirrors.iter().for_each(|mirror| _ = self.note_map(mirror.poll(delta())));
            self.poll_steered();
        }
    }

    /// Makes the agent's next search see every change of its waypoints so far.
    pub fn doubt_waypoints(&self, agent: AgentId) -> Option<Rc<Mirror>> {
        self.bindings.borrow().get(agent)?.waypoints.clone().inspect(|mirror| mirror.doubt())
    }

    /// Tells the rules if a map has changed, and says whether it has.
    pub fn note_map(&self, news: MapNews) -> bool {
        let MapNews::Changed(parts) = news else { return false };
        self.state().world_mut().map_changed(parts.as_deref());
        true
    }

    /// Nothing signals that a navigation agent has been given another map.
    fn poll_steered(&self) {
        let mut moved = Vec::new();
        if !self.steered.borrow().is_empty()
            && Engine::singleton().get_physics_frames().is_multiple_of(POLL_FRAMES)
        {
            self.steered.borrow_mut().retain(|agent, known| {
                let map = self.bindings.borrow_mut().get_mut(agent).and_then(|it| it.map());
                moved.extend(map.filter(|it| it != known).map(|_| agent));
                map == Some(*known)
            });
        }
        moved.into_iter().for_each(|agent| self.state().terrain_changed(agent));
    }

    /// The map of a space, or with 0 of the one that the agent is in.
    pub(super) fn map_in(&self, agent: AgentId, space: u16) -> Option<Rid> {
        let mut bindings = self.bindings.borrow_mut();
        let binding = bindings.get_mut(agent).filter(|_| !self.is_editor)?;
        if space != 0 && space != binding.space {
            return self.spaces.borrow().map(space, binding.body.is_3d());
        }
        let map = binding.map()?;
        if binding.rig()?.steering.is_some() {
            self.steered.borrow_mut().entry(agent)?.or_insert(map);
        }
        Some(map)
    }

    pub(super) fn terrain_in(&self, agent: AgentId, space: u16) -> Option<Terrain> {
        let (mirror, is_3d, layers) = self
            .bindings
            .borrow()
            .get(agent)
            .map(|it| (it.waypoints.clone(), it.body.is_3d(), it.layers))?;
        if let Some(mirror) = mirror {
            self.note_map(mirror.read_if_doubted());
            return Some(mirror.copy().map_or(Terrain::Pending, Terrain::Waypoints));
        }
        let map = self.map_in(agent, space)?;
        Some(self.maps.borrow_mut().terrain(map, is_3d, layers))
    }

    /// An actor that is off the mesh walks straight back, unless a body that it is not inside bars
    /// the way, or the mesh is far above or below it.
    pub(super) fn contact(&self, agent: AgentId) -> Option<MeshContact> {
        matches!(self.terrain_in(agent, 0)?, Terrain::Mesh { .. }).then_some(())?;
        let (map, at) = (self.map_in(agent, 0)?, self.position(agent)?);
        let (body, layers) =
            self.bindings.borrow().get(agent).map(|it| (it.body.clone(), it.layers))?;
        let Some(footing) = self.maps.borrow().footing(map, layers, at) else {
            return Some(MeshContact::NoMesh);
        };
        let beside = Position { y: if at.is_3d { footing.y } else { at.y }, ..at };
        let is_on_mesh = is_within_reach(footing, at, leeway(at.is_3d))
            || is_within_reach(beside, at, leeway(at.is_3d)) && !is_barred(&body, at, footing);
        Some(if is_on_mesh { MeshContact::OnMesh } else { MeshContact::OffMesh })
    }

    /// Looks at the waypoints that a stride leads along, and says if any has changed.
    pub(super) fn is_map_ahead_new(&self, agent: AgentId, stride: &Stride) -> bool {
        let mirror = self.bindings.borrow_mut().get_mut(agent).and_then(|binding| {
            let mirror = binding.waypoints.as_ref()?;
            let is_checked = match &mut binding.checked_corner {
                Some((corner, point)) if *corner == stride.corner => {
                    !mirror.may_have_closed(*corner, point)
                }
                other => {
                    *other = Some((stride.corner, None));
                    false
                }
            };
            (!is_checked || !stride.turns.is_empty()).then(|| mirror.clone())
        });
        let way = [stride.here, stride.corner]
            .into_iter()
            .chain(stride.turns.iter().copied())
            .chain([stride.to]);
        mirror.is_some_and(|it| self.note_map(it.look_ahead(way)))
    }

    /// Where a body in the tree is, with its space if that counts.
    #[inline]
    pub(super) fn place_of(&self, body: &Body, is_new: bool) -> Option<Position> {
        let (at, mut spaces) = (body.position()?, self.spaces.borrow_mut());
        let space = if is_new || spaces.is_split() { spaces.of(body.node(), at.is_3d) } else { 0 };
        Some(Position { space: if spaces.is_split() { space } else { 0 }, ..at })
    }

    /// An agent's actor or an object has come into the tree. Returns its space.
    pub fn note_space(&self, body: &Body) -> u16 {
        let (mut spaces, has_place) =
            (self.spaces.borrow_mut(), !matches!(body, Body::Placeless(_)));
        if has_place && !self.is_editor { spaces.of(body.node(), body.is_3d()) } else { 0 }
    }

    /// Says whether they have changed.
    fn refresh_portals(&self, is_new_frame: bool) -> bool {
        if self.spaces.borrow().is_split() {
            self.spaces.borrow_mut().forget_freed();
        }
        let Some(markers) = self.portals.borrow_mut().take_due(is_new_frame) else { return false };
        let all = markers.into_iter().filter_map(|it| self.read_portal(it)).collect();
        self.portals.borrow_mut().replace(all)
    }

    fn read_portal(&self, marker: NodeId) -> Option<Portal> {
        let marker = find::<GoapObject>(marker)?;
        let ends =
            [marker.get_parent()?, subject(marker.get_node_or_null(&marker.bind().portal_to)?)];
        let place = |node: &Gd<Node>| {
            node.is_inside_tree()
                .then(|| self.place_of(&Body::of(node.clone()), true))?
                .filter(|it| is_finite(*it))
        };
        let (exit, entry) = (place(&ends[1])?, place(&ends[0])?);
        let nodes = ends.each_ref().map(id_of);
        (entry.is_3d == exit.is_3d).then(|| Portal {
            entry,
            bulk: self.bulk(nodes[0]).unwrap_or_default(),
            exit,
            nodes,
        })
    }

    pub(super) fn all_portals(&self) -> Option<Arc<[Portal]>> {
        let all = self.portals.borrow().all().clone();
        (!self.is_editor && (!all.is_empty() || self.spaces.borrow().is_split())).then_some(all)
    }

    /// Puts the actor at a portal's far end, and returns the portal's two nodes.
    pub(super) fn carry_through(&self, agent: AgentId, portal: &Portal) -> Option<[Gd<Node>; 2]> {
        let [from, to] = portal.nodes.map(|it| find::<Node>(it).filter(|it| it.is_inside_tree()));
        let (from, to) = from.zip(to)?;
        let exit = self.place_of(&Body::of(to.clone()), true)?;
        let (mut body, here) =
            (self.bindings.borrow().get(agent)?.body.clone(), self.position(agent)?);
        self.stand_actor(agent);
        if !here.shares_space(exit) {
            body.handle().reparent(&to.get_parent()?);
        }
        (body.exists() && body.node().is_inside_tree()).then_some(())?;
        // The actor keeps its height above the door.
        let lift = if here.is_3d {
            (here.y - portal.entry.y).clamp(0.0, 2.0 * default_reach(true) as f32)
        } else {
            0.0
        };
        body.place(Position { y: exit.y + lift, ..exit });
        body.handle().reset_physics_interpolation();
        Some([from, to]).filter(|ends| ends.iter().all(Gd::is_instance_valid))
    }
}

/// Whether a body lies between an actor and a place. A ray passes out of those that it starts in.
fn is_barred(actor: &Body, from: Position, to: Position) -> bool {
    let mask = actor.node().get("collision_mask").try_to().unwrap_or(u32::MAX);
    let level = |at: Position| match at.is_3d {
        true => Vector3 { y: from.y.max(to.y) + 0.1, ..to_3d(at) },
        false => to_3d(at),
    };
    cast_ray(actor, [from, to].map(level), mask, |it| it == actor.id()).flatten().is_some()
}
