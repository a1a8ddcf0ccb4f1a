//! Makes a save from the state.

use std::cell::RefCell;
use std::collections::BTreeSet;

use goap_planner::embed::{Facts, ObjectId, Status, Value};

use super::Tree;
use super::format::{self, FORMAT, Mind, Save, Verdict};
use super::matching::siblings;
use super::scalars::{Amount, Path, Point, Stored};
use crate::agent::{Agent, Course, Initial};
use crate::ids::{Holder, NodeId, WorldId};
use crate::plan::Ending;
use crate::run::Run;
use crate::state::State;
use crate::store::Grave;

impl State {
    pub(super) fn to_save(
        &self,
        tree: &dyn Tree,
        worlds: &[(NodeId, WorldId)],
        outer: Option<(Option<NodeId>, WorldId)>,
    ) -> Save {
        let writer = Writer { state: self, tree, paths: RefCell::default() };
        let within = |node| {
            tree.path_to(node).map(Path).filter(Path::is_within_root).map(|it| writer.note(it))
        };
        let facts = |node, holder| Some((within(node)?, writer.facts_of(Some(node), holder)));
        let objects =
            self.objects.iter().filter_map(|(id, _)| facts(self.node_of(id)?, Holder::Object(id)));
        let agents =
            self.agents.values().filter_map(|it| Some((within(it.node)?, writer.mind(it))));
        Save {
            format: FORMAT,
            world: outer.map(|(node, id)| writer.facts_of(node, Holder::World(id))),
            worlds: worlds.iter().filter_map(|it| facts(it.0, Holder::World(it.1))).collect(),
            objects: objects.collect(),
            agents: agents.collect(),
            siblings: siblings(&writer.paths.take(), tree),
        }
    }
}

struct Writer<'a> {
    state: &'a State,
    tree: &'a dyn Tree,
    /// Every path that has been written.
    paths: RefCell<BTreeSet<String>>,
}

impl Writer<'_> {
    fn note(&self, path: Path) -> Path {
        self.paths.borrow_mut().insert(path.0.clone());
        path
    }

    fn path(&self, node: NodeId) -> Option<Path> {
        self.tree.path_to(node).map(|path| self.note(Path(path)))
    }

    fn object(&self, id: ObjectId) -> Option<Path> {
        self.path(self.state.node_of(id)?)
    }

    fn value(&self, value: &Value, is_real: bool) -> Stored {
        Stored::new(value, is_real, value.as_object().and_then(|id| self.object(id)))
    }

    fn facts_of(&self, node: Option<NodeId>, holder: Holder) -> format::Facts {
        let mut facts =
            self.state.facts(holder).map(|it| self.facts(it, holder)).unwrap_or_default();
        for name in node.into_iter().flat_map(|node| self.tree.declared(node)) {
            facts.entry(name.to_string()).or_insert_with(|| self.value(&Value::Absent, false));
        }
        facts
    }

    fn initial(&self, initial: &Initial) -> format::Facts {
        initial.iter().map(|it| (it.0.to_string(), self.value(&it.1, false))).collect()
    }

    fn facts(&self, facts: &Facts, holder: Holder) -> format::Facts {
        let stored = |name, value| self.value(value, self.state.is_real(holder, name));
        facts.iter().map(|(name, value)| (name.to_string(), stored(*name, value))).collect()
    }

    fn mind(&self, agent: &Agent) -> Mind {
        let known = agent.known.iter().flat_map(|known| known.iter());
        let mut noticed: Vec<_> = known.filter_map(|&id| self.object(id)).collect();
        noticed.sort();
        // An agent that is being stopped is about to forget the rest, once any verdict is applied.
        if !agent.is_live() && !agent.has_verdict {
            return Mind { noticed, ..Mind::default() };
        }
        let left = |time: f64| Amount::of(time - agent.clock);
        let is_offer =
            |id| agent.offer == Some(id) && agent.planned.iter().all(|it| it.object != id);
        let claims = agent.claims.iter().filter(|&&id| !is_offer(id));
        let cooldowns = agent.memory.cooldowns.iter().filter(|it| it.1 > agent.clock);
        let bars = agent.memory.failures.iter().filter_map(|it| {
            it.target.as_object().map_or(Some(()), |id| self.object(id).map(drop))?;
            Some(format::Bar {
                action: self.path(it.action)?,
                target: self.value(&it.target, false),
                left: left(it.until),
                failures: it.times,
                reason: it.reason.to_string(),
            })
        });
        let sensors = agent.sensors.iter().filter_map(|it| {
            let since = Amount::of(agent.clock - it.last);
            Some((self.path(it.sensor.node)?, format::Sensor { since, left: left(it.due) }))
        });
        Mind {
            noticed,
            claims: claims.filter_map(|&id| self.object(id)).collect(),
            cooldowns: cooldowns.filter_map(|it| Some((self.path(it.0)?, left(it.1)))).collect(),
            initials: agent
                .memory
                .initials
                .iter()
                .filter_map(|it| Some((self.path(it.0)?, self.initial(&it.1))))
                .collect(),
            bars: bars.collect(),
            sensors: sensors.collect(),
            footing: agent.footing.map(|it| format::Footing {
                target: Point(it.target),
                actor: Point(it.actor),
                slack: Amount::of(it.slack),
                on_map: it.is_on_map,
            }),
            goal: self.goal(agent),
        }
    }

    fn goal(&self, agent: &Agent) -> Option<format::Goal> {
        let intent = agent.intent.as_ref()?;

        Some(format::Goal {
            node: self.path(intent.goal)?,
            initial: self.initial(&intent.initial),
            plan: intent.course.as_ref().map(|course| self.plan(agent, course)),
        })
    }

    fn plan(&self, agent: &Agent, course: &Course) -> format::Plan {
        let steps = course.plan.steps.iter().zip(&course.distances);
        let steps = steps.map(|(step, &distance)| format::Step {
            action: self.path(step.action),
            target: self.value(&step.target, false),
            cost: Amount::of(step.cost),
            distance: Amount::of(distance),
        });
        format::Plan {
            partial: course.plan.status == Status::Partial,
            reason: course.plan.reason.clone(),
            steps: steps.collect(),
            next: course.next,
            progress: agent
                .run
                .as_ref()
                .filter(|run| !matches!(run.verdict, Some(Ending::Aborted(_))))
                .map(|run| self.progress(agent, course, run)),
        }
    }

    fn progress(&self, agent: &Agent, course: &Course, run: &Run) -> format::Progress {
        let (progress, target) = (run.progress(agent.clock), run.step.target.as_object());
        let is_target_gone = target.is_some_and(|id| self.object(id).is_none());
        let verdict = match progress.verdict {
            Some(Ending::Success) if progress.has_had_effects => Some(Verdict::Applied),
            Some(Ending::Success) => Some(Verdict::Success),
            Some(Ending::Failure(why)) => Some(Verdict::Failure(why)),
            // It cannot be done again without its target, and has already used that up.
            _ => (progress.has_doomed_target && is_target_gone).then_some(Verdict::Success),
        };
        let gone = course.objects.iter().filter(|&&id| self.object(id).is_none());
        let freed = gone.filter_map(|&id| {
            let kept = progress.remains.iter().chain(&self.state.graves).find(|it| it.id == id);
            let grave = kept.cloned().or_else(|| self.state.grave_for(id))?;
            Some(self.freed(&grave, Some(id) == target, agent.world))
        });
        format::Progress {
            elapsed: Amount::of(progress.elapsed),
            from: Point(progress.from),
            arrived: progress.has_arrived,
            performed: Amount::of(progress.performed),
            verdict,
            freed: freed.collect(),
        }
    }

    fn freed(&self, grave: &Grave, is_target: bool, world: WorldId) -> format::Freed {
        let held_by = grave.held_by.iter().filter_map(|&(holder, name)| {
            let holder = match holder {
                Holder::Object(id) => Some(self.object(id)?),
                Holder::World(id) => (id == world).then_some(None)?,
            };
            Some(format::Holding { holder, fact: name.to_string() })
        });
        let facts = self.facts(&grave.object.facts, Holder::Object(grave.id));
        format::Freed { is_target, facts, held_by: held_by.collect() }
    }
}
