//! Takes what one agent knows now.

use goap_planner::embed::{ObjectId, Position, Snapshot, Travel};
use smallvec::SmallVec;

use crate::behavior::{BehaviorSet, CompiledGoal};
use crate::board::Topics;
use crate::host::Scene;
use crate::ids::{AgentId, NodeId};
use crate::settings::default_reach;
use crate::state::State;

impl State {
    /// The agent's view from `here`, with no bars and no fixed `initial`. Nothing is read afresh.
    pub(crate) fn view(&self, id: AgentId, here: Position) -> Snapshot {
        let agent = &self.agents[id];
        let world = self.world(agent.world);
        Snapshot {
            objects: self.objects.seen_by(agent.actor),
            groups: world.groups.clone(),
            world: world.facts.clone(),
            actor: agent.actor,
            here,
            speed: agent.settings.speed,
            default_reach: default_reach(agent.settings.is_3d),
            travel: Travel::Straight,
            known: (!agent.settings.knows_all_objects)
                .then(|| agent.known.clone().unwrap_or_default()),
            claims: SmallVec::from_slice(&agent.claims),
            bars: Vec::new(),
            initial: SmallVec::new(),
        }
    }

    /// The same, with the values of `initial` that hold for `goal`.
    pub(crate) fn view_for(&self, id: AgentId, goal: NodeId, here: Position) -> Snapshot {
        let mut snapshot = self.view(id, here);
        if let Some(initial) = self.agents[id].initial(goal) {
            snapshot.initial.clone_from(initial);
        }
        snapshot
    }

    /// Where the agent plans from, and whether that is the target that it last walked to.
    ///
    /// Planning from the target, as later steps of a plan do, makes a replan agree with the plan
    /// before it, and lets all agents share the paths between objects.
    pub(crate) fn planning_position(&self, id: AgentId, scene: &dyn Scene) -> (Position, bool) {
        let agent = &self.agents[id];
        let nowhere = Position { is_3d: agent.settings.is_3d, ..Position::default() };
        let here = scene.position(id).unwrap_or(nowhere);
        match agent.footing {
            Some(it) if it.actor.distance_to(here) <= it.slack => (it.target, true),
            _ => (here, false),
        }
    }

    /// Reads the groups that expressions count.
    pub(crate) fn refresh_counted(&mut self, id: AgentId, topics: &Topics, scene: &dyn Scene) {
        for group in topics.groups() {
            self.locate_group(self.agents[id].world, group, scene);
        }
    }

    /// Reads all that a search may look at, and takes its snapshot.
    pub(crate) fn snapshot(
        &mut self,
        id: AgentId,
        behaviors: &BehaviorSet,
        (goal, compiled): (NodeId, &CompiledGoal),
        here: Position,
        scene: &dyn Scene,
    ) -> Snapshot {
        self.refresh_counted(id, &compiled.depends_on, scene);
        if compiled.has_single_targets {
            self.locate_single_targets(id, behaviors, compiled, scene);
        }
        let mut snapshot = self.view_for(id, goal, here);
        let agent = &self.agents[id];
        snapshot.bars = agent.memory.bars(agent.clock, behaviors, &self.world(agent.world).offers);
        snapshot
    }

    /// Locates the smart objects that stand apart, and every object that a chain of facts leads to.
    fn locate_single_targets(
        &mut self,
        id: AgentId,
        behaviors: &BehaviorSet,
        compiled: &CompiledGoal,
        scene: &dyn Scene,
    ) {
        let pass = self.next_serial();
        let agent = &self.agents[id];
        let world = self.world(agent.world);
        let mut open: Vec<ObjectId> = vec![agent.actor];
        open.extend(world.facts.iter().filter_map(|fact| fact.1.as_object()));
        open.extend(behaviors.actions.iter().filter_map(|slot| slot.sole_target()));
        if compiled.follows_objects {
            open.extend(compiled.depends_on.groups().flat_map(|group| world.groups.members(group)));
        }
        while let Some(object) = open.pop() {
            let Some(record) = self.records.get_mut(object) else { continue };
            if std::mem::replace(&mut record.met_in, pass) != pass {
                self.locate(object, scene);
                let facts = self.objects.get(object).into_iter().flat_map(|it| it.facts.iter());
                open.extend(facts.filter_map(|fact| fact.1.as_object()));
            }
        }
    }
}
