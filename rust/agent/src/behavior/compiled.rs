//! The compiled form of a set of goals and actions, whichever nodes they came from.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::Arc;

use goap_planner::embed::{
    Action, Caller, Dependency, Name, Node, Passages, Targeting, Task, Text,
};

use super::located::locates_through_objects;
use super::rules::{ActionRules, GoalRules};
use super::{Field, Reads};
use crate::topics::{Topic, Topics};

/// The addresses of the goals' rules and of the actions. What is compiled from them keeps them all alive.
pub(super) type CompiledKey = Vec<usize>;

/// A goal's rules, unless it is broken, and its compiled form once that has been needed.
type LazyGoal = (Option<Rc<GoalRules>>, OnceCell<Rc<CompiledGoal>>);

#[derive(Debug)]
pub(crate) struct CompiledBehaviors {
    pub actions: Vec<Arc<Action>>,
    rules: Vec<Rc<ActionRules>>,
    /// What the actions that go through passages were made from, whose addresses are in its key.
    sources: Vec<Arc<Action>>,
    goals: Vec<LazyGoal>,
    /// Whether the facts of agent and world have been checked for misspellings.
    pub is_spelt: Cell<bool>,
}

/// What it takes to search for one goal, and to know when its plans are in doubt.
#[derive(Debug)]
pub(crate) struct CompiledGoal {
    pub task: Arc<Task>,
    /// What a plan may rely on.
    pub relies_on: Topics,
    /// What may give a goal a plan: the same, and who is in the groups of targets.
    pub depends_on: Topics,
    /// Whether some target comes from a fact or is one smart object, and so is in no group.
    pub has_single_targets: bool,
    /// Whether it needs the place of an object that another object's fact holds.
    pub follows_objects: bool,
    /// Each `initial(x)` that is fixed when the goal is taken up: its key, `x`, and whose it is.
    pub initials: Vec<(Text, Node, Caller)>,
    pub walks: bool,
    pub uses_script: bool,
    /// Whether a plan may stop working with no fact changing.
    pub is_polled: bool,
    pub uses_chance: bool,
    pub has_points: bool,
    /// How many turns its first plans have lately taken on a worker.
    pub turns: Cell<Option<u32>>,
    /// Whether the facts of objects have been checked for misspellings.
    pub is_spelt: Cell<bool>,
}

impl CompiledBehaviors {
    pub(super) fn new(
        goals: impl Iterator<Item = Option<Rc<GoalRules>>>,
        actions: impl Iterator<Item = (Arc<Action>, Rc<ActionRules>)>,
    ) -> Self {
        let (actions, rules) = actions.unzip();
        let goals = goals.map(|rules| (rules, OnceCell::new())).collect();
        Self { actions, rules, sources: Vec::new(), goals, is_spelt: Cell::new(false) }
    }

    /// Lets its walks go through passages: groups, each with the action that stands for its conditions.
    pub(super) fn through(mut self, kinds: impl Iterator<Item = (Name, Arc<Action>)>) -> Self {
        let mut passages = Vec::new();
        for (group, action) in kinds {
            passages.push(Passages::new(group, action.requires.clone()));
            self.sources.push(action);
        }
        for action in self.actions.iter_mut().filter(|it| it.walks && !passages.is_empty()) {
            let new = Action { passages: passages.clone(), ..Action::clone(action) };
            self.sources.push(std::mem::replace(action, Arc::new(new)));
        }
        self
    }

    /// The goal at `index`, compiled at its first use; `None` if the goal is broken.
    pub fn compiled_goal(&self, index: usize) -> Option<&Rc<CompiledGoal>> {
        let (rules, compiled) = &self.goals[index];
        rules.as_ref().map(|rules| compiled.get_or_init(|| Rc::new(self.compile(rules))))
    }

    fn compile(&self, goal: &GoalRules) -> CompiledGoal {
        let task = goal.last_task.take().and_then(|last| last.reuse(&self.actions));
        let task = task.unwrap_or_else(|| Arc::new(Task::compile(&self.actions, &goal.goal)));
        goal.last_task.replace(Some(task.clone()));
        let actions = task.relevant_actions().iter().map(|&index| &*self.actions[index]);
        let follows_objects = locates_through_objects(&goal.goal, actions);
        let mut compiled = CompiledGoal {
            uses_script: task.uses_script(),
            is_polled: task.uses_script(),
            uses_chance: false,
            has_points: false,
            task,
            relies_on: Topics::default(),
            depends_on: Topics::default(),
            has_single_targets: false,
            follows_objects,
            initials: Vec::new(),
            walks: false,
            turns: Cell::new(None),
            is_spelt: Cell::new(false),
        };
        compiled.rely(&goal.reads);
        let expressions = goal.fields.iter().filter_map(Field::expr);
        expressions.for_each(|expr| compiled.fix_initials(&expr.root, Caller::Goal));
        for &index in compiled.task.clone().relevant_actions() {
            let action = &self.actions[index];
            compiled.rely(&self.rules[index].reads);
            action
                .expressions()
                .for_each(|it| compiled.fix_initials(&it.root, Caller::Action(index)));
            if action.walks && !std::mem::replace(&mut compiled.walks, true) {
                let mut reads = Reads::default();
                action.passages.iter().for_each(|it| reads.add(&it.count.root));
                compiled.rely(&reads);
            }
            match action.targeting {
                Targeting::None => {}
                Targeting::Points(_) => compiled.has_points = true,
                Targeting::Group(group) => compiled.depends_on.add(Topic::Group(group)),
                Targeting::Fact(_) | Targeting::Object(_) => compiled.has_single_targets = true,
            }
        }
        compiled
    }
}

impl CompiledGoal {
    fn rely(&mut self, reads: &Reads) {
        self.relies_on.merge(&reads.topics);
        self.depends_on.merge(&reads.topics);
        self.is_polled |= reads.uses_surroundings;
        self.uses_chance |= reads.uses_chance;
    }

    fn fix_initials(&mut self, root: &Node, caller: Caller) {
        for dependency in root.dependencies() {
            if let Dependency::Initial(key, inner) = dependency
                && self.initials.iter().all(|known| known.0 != *key)
            {
                self.initials.push((key.clone(), inner.clone(), caller));
            }
        }
    }
}
