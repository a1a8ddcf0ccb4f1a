//! Grounds a task a little at a time, so that a search can pause in it.

use super::Ground;
use super::conditions::Conditions;
use super::instances::{Instance, Instances};
use super::links::Linker;
use super::operator::{Link, Operator};
use super::specialize::Specializer;
use super::variables::Variables;
use crate::state::{Frame, Scene, Store};

/// The operators that one call deals with.
const BATCH: usize = 16;

#[derive(Debug)]
enum Stage {
    Instances,
    /// Each has the next instance's index.
    Conditions(usize),
    Links(usize, Box<Linker>),
}

#[derive(Debug)]
pub struct Builder {
    stage: Stage,
    breadth: usize,
    variables: Variables,
    instances: Instances,
    conditions: Conditions,
    ground: Ground,
    is_goal_opaque: bool,
    links: usize,
}

impl Builder {
    /// Of each group, an action gets the nearest `breadth` members that qualify.
    pub fn new(scene: Scene<'_>, store: &mut Store, breadth: usize) -> Self {
        let mut instances = Instances::default();
        instances.all.reserve(scene.task.ops.len().min(1 << 12));
        Self {
            stage: Stage::Instances,
            breadth,
            variables: Variables::new(scene, store),
            instances,
            conditions: Conditions::new(scene.task.layout.flags.len()),
            ground: Ground::default(),
            is_goal_opaque: false,
            links: 0,
        }
    }

    /// By estimate.
    pub fn bytes(&self) -> usize {
        self.instances.all.len() * (size_of::<Instance>() + size_of::<Operator>())
            + self.instances.bytes()
            + self.shared_bytes()
    }

    fn shared_bytes(&self) -> usize {
        self.conditions.table.bytes()
            + self.links * 3 * size_of::<Link>()
            + self.variables.start.len() * 128
    }

    /// Does a little, which it charges to the store, and returns the result once there is one.
    /// Once it holds more than `room` bytes it cuts its work short, and must not be advanced again.
    pub fn advance(&mut self, scene: Scene<'_>, store: &mut Store, room: usize) -> Option<Ground> {
        self.conditions.room = room;
        let Self { stage, variables, instances, conditions, ground, .. } = self;
        store.charge(100 * BATCH);
        match stage {
            Stage::Instances => {
                if !(0..BATCH).all(|_| instances.advance(scene, (store, variables), self.breadth)) {
                    ground.goal =
                        conditions.of_goal(&mut Specializer::new(scene, store, variables));
                    (ground.is_goal_checked, self.is_goal_opaque) =
                        (conditions.is_partial, conditions.is_opaque);
                    *stage = Stage::Conditions(0);
                }
            }
            Stage::Conditions(next) if *next < instances.all.len() => {
                for instance in instances.all[*next..].iter_mut().take(BATCH) {
                    conditions
                        .of_instance(instance, &mut Specializer::new(scene, store, variables));
                }
                *next += BATCH;
            }
            Stage::Conditions(_) => {
                let linker = Linker::new(scene, &conditions.table, variables.start.len());
                *stage = Stage::Links(0, Box::new(linker));
            }
            Stage::Links(next, linker) if *next < instances.all.len() => {
                for instance in instances.all[*next..].iter_mut().take(BATCH) {
                    linker.link(instance, &conditions.table, (scene, store, &variables.start));
                    self.links += instance.operator.provides.len();
                }
                *next += BATCH;
            }
            Stage::Links(..) => return Some(self.finish(scene, store)),
        }
        None
    }

    fn finish(&mut self, scene: Scene<'_>, store: &Store) -> Ground {
        let mut ground = Ground {
            bytes: self.shared_bytes(),
            needs: std::mem::take(&mut self.conditions.table.needs),
            quantities: std::mem::take(&mut self.conditions.table.quantities),
            has_cut_targets: self.instances.has_cut_targets,
            ..std::mem::take(&mut self.ground)
        };
        let frame = Frame::new(scene, store, &self.variables.start);
        ground.adopt(&mut self.instances.all, &frame, self.is_goal_opaque);
        ground.index();
        store.charge(100 * self.instances.all.len() + 10 * self.links);
        ground.start = std::mem::take(&mut self.variables.start);
        ground.bytes += ground.operators.len() * size_of::<Operator>();
        ground
    }
}
