//! Numbers the `World2D`s and `World3D`s that agents and objects are in.

use godot::prelude::*;

struct Space {
    world: InstanceId,
    map: Rid,
}

/// By `is_3d`. A space's number is its index plus 1.
#[derive(Default)]
pub struct Spaces([Vec<Option<Space>>; 2], bool);

impl Spaces {
    /// Whether there is more than one of a kind. Until then, no position says which it is in.
    #[inline]
    pub fn is_split(&self) -> bool {
        self.1
    }

    /// The space of a node that is in the tree.
    pub fn of(&mut self, node: &Node, is_3d: bool) -> u16 {
        let world = node.get_viewport().and_then(|it| match is_3d {
            true => it.find_world_3d().map(|it| it.upcast::<Resource>()),
            false => it.find_world_2d().map(|it| it.upcast()),
        });
        let (Some(mut world), all) = (world, &self.0[usize::from(is_3d)]) else { return 0 };
        let known =
            all.iter().position(|it| it.as_ref().is_some_and(|it| it.world == world.instance_id()));
        let index = known.unwrap_or_else(|| {
            self.forget_freed();
            let all = &mut self.0[usize::from(is_3d)];
            let index = all.iter().position(Option::is_none).unwrap_or(all.len());
            all.resize_with(all.len().max(index + 1), || None);
            let map = world.call("get_navigation_map", &[]).try_to().unwrap_or(Rid::Invalid);
            all[index] = Some(Space { world: world.instance_id(), map });
            self.forget_freed();
            index
        });
        u16::try_from(index + 1).unwrap_or(0)
    }

    pub fn forget_freed(&mut self) {
        self.0.iter_mut().flatten().for_each(|it| _ = it.take_if(|it| !it.world.lookup_validity()));
        self.1 = self.0.iter().any(|all| all.iter().flatten().count() > 1);
    }

    /// A space's navigation map.
    pub fn map(&self, space: u16, is_3d: bool) -> Option<Rid> {
        Some(self.0[usize::from(is_3d)].get(usize::from(space).checked_sub(1)?)?.as_ref()?.map)
    }
}
