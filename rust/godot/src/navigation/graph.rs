//! Reads an `AStar2D` or `AStar3D`.

use goap_agent::Waypoint;
use godot::classes::{AStar2D, AStar3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::either::{Either, either};
use crate::values::is_finite;

pub type AStar = Either<Gd<AStar2D>, Gd<AStar3D>>;

/// The ids of a graph's points, and the index of each.
#[derive(Default)]
pub struct PointIds {
    ids: PackedInt64Array,
    indices: FxHashMap<i64, u32>,
}

/// Which of its methods a graph's or grid's script overrides.
#[derive(Default)]
pub struct Overrides {
    pub cost: Option<StringName>,
    filter: Option<StringName>,
}

impl Overrides {
    pub fn of(map: &Gd<RefCounted>) -> Self {
        let own = |name: &str| {
            map.get_script().map(|_| StringName::from(name)).filter(|it| map.has_method(it))
        };
        let filter =
            own("_filter_neighbor").filter(|_| map.get("neighbor_filter_enabled").booleanize());
        Self { cost: own("_compute_cost"), filter }
    }

    /// What script says that a link costs, if it says so.
    pub fn cost(&self, map: &mut Object, ends: impl FnOnce() -> [Variant; 2]) -> Option<f32> {
        let cost = map.try_call(self.cost.as_ref()?, &ends()).ok()?.try_to_relaxed::<f32>().ok()?;
        Some(if cost.is_nan() { f32::INFINITY } else { cost.max(0.0) })
    }
}

impl PointIds {
    pub fn of(graph: &mut AStar) -> Self {
        let ids = either!(graph, it, _, _ => it.get_point_ids());
        Self { indices: ids.as_slice().iter().copied().zip(0..).collect(), ids }
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn is_closed(&self, graph: &AStar, index: usize) -> bool {
        self.ids.get(index).is_none_or(
            |id| either!(graph, it, _, _ => !it.has_point(id) || it.is_point_disabled(id)),
        )
    }

    /// `None` if points have come or gone, so that the ids no longer fit.
    pub fn read(&self, graph: &mut AStar, overrides: &Overrides, index: usize) -> Option<Waypoint> {
        let id = self.ids.get(index)?;
        either!(graph, it, from, _ => {
            it.has_point(id).then_some(())?;
            let mut point = Waypoint { at: from(it.get_point_position(id)), weight: it.get_point_weight_scale(id), links: Default::default() };
            if it.is_point_disabled(id) || point.weight.is_nan() || !is_finite(point.at) {
                point.weight = f32::INFINITY;
            }
            if !is_finite(point.at) {
                point.at = Default::default();
            }
            for &other in it.get_point_connections(id).as_slice() {
                let ends = || [id.to_variant(), other.to_variant()];
                let is_filtered = overrides.filter.as_ref().is_some_and(|name| it.try_call(name, &ends()).is_ok_and(|it| it.booleanize()));
                let cost = if is_filtered { Some(f32::INFINITY) } else { overrides.cost(it, ends) };
                point.links.push((*self.indices.get(&other)?, cost));
            }
            Some(point)
        })
    }
}
