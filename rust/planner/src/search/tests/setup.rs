//! Builds problems from text, and plays their host.

use std::sync::Arc;

use crate::embed::*;

/// An action with no target. Conditions and effects are separated by semicolons.
pub fn action(name: &str, requires: &str, effects: &str) -> Action {
    let parts = |text: &str| {
        text.split(';')
            .map(str::trim)
            .filter(|part| !part.is_empty())
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    Action {
        name: name.into(),
        requires: parts(requires).iter().map(|text| expression(text)).collect(),
        effects: parts(effects)
            .iter()
            .map(|text| Effect::parse(text, Scope::TargetedAction).unwrap())
            .collect(),
        ..Action::default()
    }
}

pub fn expression(text: &str) -> Expr {
    Expr::parse(text, Scope::TargetedAction).unwrap_or_else(|error| panic!("{text}: {error}"))
}

pub fn costing(cost: &str, action: Action) -> Action {
    Action { cost: Some(expression(cost)), ..action }
}

/// The action, walking to a member of a group.
pub fn at(group: &str, action: Action) -> Action {
    Action { targeting: Targeting::Group(Name::new(group)), walks: true, max_targets: 8, ..action }
}

pub fn facts(entries: &[(&str, Value)]) -> Facts {
    entries.iter().map(|(name, value)| (Name::new(name), value.clone())).collect()
}

#[derive(Clone, Debug)]
pub struct Setup {
    pub actions: Vec<Arc<Action>>,
    pub goal: Goal,
    pub snapshot: Snapshot,
    pub options: Options,
    objects: u32,
}

impl Setup {
    pub fn new(goal: &str, actions: impl IntoIterator<Item = Action>) -> Self {
        let goal = Goal {
            name: "Goal".into(),
            conditions: action("", goal, "").requires,
            ..Goal::default()
        };
        let mut snapshot = Snapshot { speed: 10.0, default_reach: 0.5, ..Snapshot::default() };
        snapshot
            .objects
            .insert(snapshot.actor, Object { name: "Agent".into(), ..Object::default() });
        let options = Options { max_expansions: 20_000, ..Options::default() };
        Self {
            actions: actions.into_iter().map(Arc::new).collect(),
            goal,
            snapshot,
            options,
            objects: 1,
        }
    }

    pub fn fact(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.object(self.snapshot.actor).facts.set(Name::new(name), value.into());
        self
    }

    pub fn add(
        &mut self,
        group: &str,
        name: &str,
        (x, y): (f32, f32),
        entries: &[(&str, Value)],
    ) -> ObjectId {
        let id = ObjectId { slot: self.objects, generation: 1 };
        self.objects += 1;
        let object = Object {
            name: name.into(),
            position: Some(Position::new_2d(x, y)),
            facts: facts(entries),
            serial: id.slot,
            ..Object::default()
        };
        self.snapshot.objects.insert(id, object);
        self.join(group, id);
        id
    }

    pub fn join(&mut self, group: &str, id: ObjectId) {
        let members = [self.snapshot.groups.members(Name::new(group)), &[id]].concat();
        self.snapshot.groups.set(Name::new(group), &members);
    }

    pub fn object(&mut self, id: ObjectId) -> &mut Object {
        self.snapshot.objects.get_mut(id).unwrap()
    }

    pub fn start(&self, search: &mut Search) {
        let task = Arc::new(Task::compile(&self.actions, &self.goal));
        search.start(&task, &Arc::new(self.snapshot.clone()), self.options);
    }

    pub fn start_from(&self, search: &mut Search, earlier: &[Step], bound: f64) {
        let task = Arc::new(Task::compile(&self.actions, &self.goal));
        search.start_from(&task, &Arc::new(self.snapshot.clone()), self.options, earlier, bound);
    }

    pub fn solve(&self) -> Outcome {
        self.solve_with(&mut Game::default())
    }

    pub fn solve_with(&self, host: &mut dyn Host) -> Outcome {
        let mut search = Search::default();
        self.start(&mut search);
        finish(&mut search, u32::MAX, host)
    }

    /// The steps, as "Action" or "Action Target".
    pub fn names(&self, outcome: &Outcome) -> Vec<String> {
        let name = |step: &Step| match (&self.actions[step.action].name, &step.target) {
            (name, Value::Null) => name.to_string(),
            (name, target) => format!("{name} {}", self.snapshot.describe(target)),
        };
        outcome.steps.iter().map(name).collect()
    }
}

pub fn finish(search: &mut Search, budget: u32, host: &mut dyn Host) -> Outcome {
    loop {
        if let Progress::Done(outcome) = search.step(budget, host) {
            return outcome;
        }
    }
}

/// Each plan that the search reports, and last how it ends.
pub fn follow(search: &mut Search, budget: u32, host: &mut dyn Host) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    loop {
        match search.step(budget, host) {
            Progress::Paused | Progress::Waiting => {}
            Progress::Improved(outcome) => outcomes.push(outcome),
            Progress::Done(outcome) => break outcomes.push(outcome),
        }
    }
    outcomes
}

/// A host whose paths follow the axes, and never end at a negative `x`.
#[derive(Debug, Default)]
pub struct Game {
    /// If set, only every so many questions are answered, and the rest are put off.
    pub answers_every: Option<usize>,
    pub asked: usize,
    pub legs: Vec<Leg>,
    pub calls: Vec<Vec<Value>>,
    pub sights: Vec<Sight>,
}

impl Game {
    fn listen(&mut self) -> Result<(), Later> {
        self.asked += 1;
        if self.answers_every.is_none_or(|every| self.asked.is_multiple_of(every)) {
            Ok(())
        } else {
            Err(Later)
        }
    }
}

impl Host for Game {
    fn estimate(&mut self, leg: &Leg) -> Result<Option<Walked>, Later> {
        Ok(Game::default().walk(leg).unwrap())
    }

    fn walk(&mut self, leg: &Leg) -> Result<Option<Walked>, Later> {
        if leg.is_near(leg.from) {
            return Ok(Some(leg.straight()));
        }
        self.listen()?;
        self.legs.push(*leg);
        let length = (leg.from.x - leg.to.x).abs() + (leg.from.y - leg.to.y).abs();
        Ok((leg.to.x >= 0.0).then_some(Walked { cost: length.into(), end: leg.to }))
    }

    /// A screen stands along `x = 2.5`, from `y = 1` on.
    fn sees(&mut self, sight: &Sight) -> Result<Option<bool>, Later> {
        self.listen()?;
        self.sights.push(*sight);
        let (from, to) = (sight.from, sight.to);
        let share = (2.5 - from.x) / (to.x - from.x);
        Ok(Some(!((0.0..=1.0).contains(&share) && from.y + (to.y - from.y) * share >= 1.0)))
    }

    /// Every function says whether its first argument is an even number or an object in an even slot.
    fn call(&mut self, _: Caller, _: Name, arguments: &[Value]) -> Result<Option<Value>, Later> {
        self.listen()?;
        self.calls.push(arguments.to_vec());
        let number =
            arguments[0].as_object().map(|id| f64::from(id.slot)).or(arguments[0].as_number());
        Ok(number.map(|number| (number % 2.0 == 0.0).into()))
    }

    /// Every lambda wants `secret`, which no expression reads, on the agent or on its target.
    fn allows(
        &mut self,
        _: usize,
        _: u32,
        state: &Simulation<'_>,
        target: &Value,
    ) -> Result<bool, Later> {
        self.listen()?;
        let owners = [Some(state.snapshot.actor), target.as_object()].into_iter().flatten();
        Ok(owners
            .filter_map(|id| state.fact(Owner::Object(id), Name::new("secret")))
            .any(|value| value.is_true()))
    }
}
