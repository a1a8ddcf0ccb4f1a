//! Makes a save from the state.

use std::cell::RefCell;
use std::collections::BTreeSet;

use goap_planner::embed::{Facts, ObjectId, Status, Value};

use super::Tree;
use super::format::{self, FORMAT, Mind, RandomNumbers, Save, Verdict};
use super::matching::siblings;
use super::scalars::{Amount, Path, Point, Stored};
use crate::decide::{ActivePlan, Initial};
use crate::execute::RunningStep;
use crate::ids::{AgentId, Holder, NodeId, WorldId};
use crate::plan::Ending;
use crate::runtime::{Agent, State};
use crate::world::{RemovedObject, Reservation, Serials, WorldStore};

pub(super) fn to_save(
    state: &State,
    tree: &dyn Tree,
    worlds: &[(NodeId, WorldId)],
    outer: Option<(Option<NodeId>, WorldId)>,
    with_world: bool,
) -> Save {
    let store = state.world();
    let writer = Writer { store, tree, paths: RefCell::default() };
    let within =
        |node| tree.path_to(node).map(Path).filter(Path::is_within_root).map(|it| writer.note(it));
    let facts = |node, holder| Some((within(node)?, writer.facts_of(Some(node), holder)));
    let ids: BTreeSet<_> =
        tree.nodes().into_iter().filter_map(|node| store.object_of(node)).collect();
    let objects = ids.iter().filter_map(|&id| facts(store.node_of(id)?, Holder::Object(id)));
    let agents = ids.iter().flat_map(|&id| store.agents_of(id));
    let agents =
        agents.filter_map(|&id| Some((within(state.agent(id).node())?, writer.mind(state, id))));
    let Serials { seed, next } = store.serials();
    let serials = ids.iter().filter(|_| store.library().is_random);
    let serials =
        serials.filter_map(|&id| Some((within(store.node_of(id)?)?, store.object(id)?.serial)));
    let seed = with_world.then_some([(seed >> 32) as u32, seed as u32]);
    Save {
        random_numbers: Some(RandomNumbers { seed, next_serial: next, serials: serials.collect() }),
        format: FORMAT,
        world: outer.map(|(node, id)| writer.facts_of(node, Holder::World(id))),
        worlds: worlds.iter().filter_map(|it| facts(it.0, Holder::World(it.1))).collect(),
        objects: objects.collect(),
        agents: agents.collect(),
        siblings: siblings(&writer.paths.take(), tree),
    }
}

pub(super) struct Writer<'a> {
    store: &'a WorldStore,
    tree: &'a dyn Tree,
    /// Every path that has been written.
    paths: RefCell<BTreeSet<String>>,
}

impl Writer<'_> {
    fn note(&self, path: Path) -> Path {
        self.paths.borrow_mut().insert(path.0.clone());
        path
    }

    pub(super) fn path(&self, node: NodeId) -> Option<Path> {
        self.tree.path_to(node).map(|path| self.note(Path(path)))
    }

    pub(super) fn object(&self, id: ObjectId) -> Option<Path> {
        self.path(self.store.node_of(id)?)
    }

    fn value(&self, value: &Value, is_real: bool) -> Stored {
        Stored::new(value, is_real, value.as_object().and_then(|id| self.object(id)))
    }

    fn facts_of(&self, node: Option<NodeId>, holder: Holder) -> format::Facts {
        let mut facts =
            self.store.facts(holder).map(|it| self.facts(it, holder)).unwrap_or_default();
        for name in node.into_iter().flat_map(|node| self.tree.declared(node)) {
            facts.entry(name.to_string()).or_insert_with(|| self.value(&Value::Absent, false));
        }
        facts
    }

    fn initial(&self, initial: &Initial) -> format::Facts {
        initial.iter().map(|it| (it.0.to_string(), self.value(&it.1, false))).collect()
    }

    pub(super) fn facts(&self, facts: &Facts, holder: Holder) -> format::Facts {
        let stored = |name, value| self.value(value, self.store.is_real(holder, name));
        facts.iter().map(|(name, value)| (name.to_string(), stored(*name, value))).collect()
    }

    fn mind(&self, state: &State, id: AgentId) -> Mind {
        let (agent, now) = (state.agent(id), state.agent(id).now());
        let lasting = self.lasting(agent);
        let order = agent.order().filter(|_| !agent.presence.is_stopping()).and_then(|it| {
            it.target.as_object().map_or(Some(()), |id| self.object(id).map(drop))?;
            Some(format::Order {
                action: self.path(it.action)?,
                target: self.value(&it.target, false),
                new: it.is_new,
            })
        });
        // An agent that is being stopped is about to forget the rest, once any verdict is applied.
        if !agent.presence.is_live() && !agent.runner.is_decided() {
            return Mind { order, ..lasting };
        }
        let (selector, left) = (agent.selector(), |time: f64| Amount::of(time - now));
        let cooldowns = selector.bars().cooldowns().iter().filter(|it| it.1 > now);
        let bars = selector.bars().failures().iter().filter_map(|it| {
            it.target.as_object().map_or(Some(()), |id| self.object(id).map(drop))?;
            Some(format::Bar {
                action: self.path(it.action)?,
                target: self.value(&it.target, false),
                left: left(it.until),
                failures: it.times,
                reason: it.reason.to_string(),
            })
        });
        let sensors = agent.sensors.times().filter_map(|(node, last, due)| {
            Some((
                self.path(node)?,
                format::Sensor { since: Amount::of(now - last), left: left(due) },
            ))
        });
        let initials = selector.kept_initials().iter();
        Mind {
            claims: state.all_claims().chosen(id).filter_map(|id| self.object(id)).collect(),
            cooldowns: cooldowns.filter_map(|it| Some((self.path(it.0)?, left(it.1)))).collect(),
            initials: initials
                .filter_map(|it| Some((self.path(it.0)?, self.initial(&it.1))))
                .collect(),
            bars: bars.collect(),
            sensors: sensors.collect(),
            footing: agent.arrival.map(|it| format::Footing {
                target: Point(it.target),
                actor: Point(it.actor),
                slack: Amount::of(it.slack),
                on_map: it.is_on_map,
            }),
            order,
            goal: self.goal(state, id),
            ..lasting
        }
    }

    fn goal(&self, state: &State, id: AgentId) -> Option<format::Goal> {
        let agent = state.agent(id);
        let goal = agent.selector().goal()?;
        Some(format::Goal {
            node: self.path(goal)?,
            initial: self.initial(agent.selector().initial(goal)?),
            plan: agent.plan().map(|plan| self.plan(state, id, plan)),
        })
    }

    fn reserved(&self, id: AgentId, plan: &ActivePlan) -> Vec<format::Reserved> {
        let reserved = self.store.reservations_of(id).filter_map(
            |(holder, Reservation { take, rank, .. })| {
                Some(format::Reserved {
                    ahead: plan.rest().iter().position(|step| step.id == take.step)?,
                    holder: if let Holder::Object(id) = holder {
                        Some(self.object(id)?)
                    } else {
                        None
                    },
                    fact: take.stock.fact.to_string(),
                    key: take.stock.key.as_deref().map(String::from),
                    amount: Amount::of(take.amount),
                    rank: u32::try_from(*rank).unwrap_or(u32::MAX),
                })
            },
        );
        reserved.collect()
    }

    fn plan(&self, state: &State, id: AgentId, active: &ActivePlan) -> format::Plan {
        let (agent, plan) = (state.agent(id), active.plan());
        let steps =
            plan.steps.iter().zip(active.distances()).map(|(step, &distance)| format::Step {
                action: self.path(step.action),
                target: self.value(&step.target, false),
                cost: Amount::of(step.cost),
                distance: Amount::of(distance),
            });
        let running = agent
            .runner
            .step()
            .filter(|_| !matches!(agent.runner.verdict(), Some(Ending::Aborted(_))));
        format::Plan {
            partial: plan.status == Status::Partial,
            reason: plan.reason.clone(),
            cause: plan.cause.map(|it| it.name().into()),
            cheapest: plan.is_cheapest,
            may_improve: active.may_improve(),
            crew: state.job_of(id).map(|job| u32::try_from(job.rank).unwrap_or(u32::MAX)),
            reserved: self.reserved(id, active),
            steps: steps.collect(),
            next: active.next_index(),
            progress: running.map(|step| self.progress(agent, active, step)),
        }
    }

    fn progress(&self, agent: &Agent, plan: &ActivePlan, step: &RunningStep) -> format::Progress {
        let (progress, target) = (step.progress(agent.now()), step.step().target.as_object());
        let is_target_gone = target.is_some_and(|id| self.object(id).is_none());
        let verdict = match agent.runner.verdict() {
            Some(Ending::Success) if agent.runner.owes_effects() => Some(Verdict::Success),
            Some(Ending::Success) => Some(Verdict::Applied),
            Some(Ending::Failure(why)) => Some(Verdict::Failure(why.to_string())),
            // It cannot be done again without its target, and has already used that up.
            _ => (progress.has_used_target && is_target_gone).then_some(Verdict::Success),
        };
        let gone = plan.objects().iter().filter(|&&id| self.object(id).is_none());
        let freed = gone.filter_map(|&id| {
            let kept = progress.remains.iter().chain(self.store.removed()).find(|it| it.id == id);
            let removed = kept.cloned().or_else(|| self.store.remains_of(id))?;
            Some(self.freed(&removed, Some(id) == target, agent.world()))
        });
        format::Progress {
            elapsed: Amount::of(progress.elapsed),
            from: Point(step.from()),
            arrived: !step.is_walking(),
            performed: Amount::of(progress.performed),
            timing: progress.timing.map(|it| [it.duration, it.cooldown].map(Amount::of)),
            waived: progress.waived,
            verdict,
            freed: freed.collect(),
        }
    }

    fn freed(&self, removed: &RemovedObject, is_target: bool, world: WorldId) -> format::Freed {
        let held_by = removed.held_by.iter().filter_map(|&(holder, name)| {
            let holder = match holder {
                Holder::Object(id) => Some(self.object(id)?),
                Holder::World(id) => (id == world).then_some(None)?,
            };
            Some(format::Holding { holder, fact: name.to_string() })
        });
        let facts = self.facts(&removed.object.facts, Holder::Object(removed.id));
        format::Freed { is_target, facts, held_by: held_by.collect() }
    }
}
