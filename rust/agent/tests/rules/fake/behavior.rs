//! Goals, actions and sensors. Lists of expressions are written with `;` between them.

use std::rc::Rc;

use goap_agent::{ActionSpec, Ending, GoalSpec, Performed, SensorSpec, Spec};
use goap_planner::embed::{Simulation, Value};

use super::tree::Kind;
use super::{Node, Running, state};

type Hook<F> = Option<Rc<F>>;
type Stop = dyn Fn(&Running, &Ending);
type Function = dyn Fn(&[Value]) -> Option<Value>;
type Lambda = dyn Fn(&Simulation<'_>, &Value) -> bool;

#[derive(Clone, Default)]
pub(super) struct Script {
    pub start: Hook<dyn Fn(&Running)>,
    pub perform: Hook<dyn Fn(&Running) -> Performed>,
    pub stop: Hook<Stop>,
    /// Serves every function that its expressions call.
    pub function: Hook<Function>,
    /// The built-in functions that it serves too.
    pub shadows: Vec<&'static str>,
    pub lambda: Hook<Lambda>,
    pub utility: Hook<dyn Fn(Node) -> Option<f64>>,
    pub curve: Option<fn(f64) -> f64>,
    pub sense: Hook<dyn Fn(Node, f64)>,
    /// A goal's `allowed_actions`.
    pub allowed: Vec<Node>,
    /// Hears each line of an actor's log.
    pub listener: Hook<dyn Fn(&str)>,
}

fn list(text: &str) -> Vec<String> {
    text.split(';').map(|line| line.trim().into()).collect()
}

impl Node {
    /// Puts it beneath this node's agent, else beneath its marker, else beneath the node itself.
    fn behavior(self, name: &str, mut spec: Spec) -> Self {
        let children = self.with(|data| data.children.clone());
        let mut hosts = children.into_iter();
        let host = hosts.find(|it| matches!(it.kind(), Kind::Agent(_) | Kind::Marker(_)));
        let host = host.unwrap_or(self);
        if let Spec::Action(action) = &mut spec {
            action.text.offered = matches!(host.kind(), Kind::Marker(_));
        }
        host.add(name, |_| Kind::Behavior(Box::new(spec)))
    }

    pub fn goal(self, name: &str, conditions: &str) -> Self {
        let mut spec = GoalSpec::default();
        (spec.text.name, spec.text.conditions) = (name.into(), list(conditions));
        self.behavior(name, Spec::Goal(spec))
    }

    pub fn action(self, name: &str, effects: &str) -> Self {
        let mut spec = ActionSpec::default();
        (spec.text.name, spec.text.effects) = (name.into(), list(effects));
        spec.text.max_targets = 8;
        self.behavior(name, Spec::Action(spec))
    }

    pub fn sensor(self, name: &str, interval: f64, effects: &str) -> Self {
        let mut spec = SensorSpec { interval, ..SensorSpec::default() };
        (spec.text.name, spec.text.effects) = (name.into(), list(effects));
        self.behavior(name, Spec::Sensor(spec))
    }

    fn edit(self, change: impl FnOnce(&mut Spec)) -> Self {
        self.with(|data| match &mut data.kind {
            Kind::Behavior(spec) => change(spec),
            _ => panic!("{} is no behaviour", data.name),
        });
        state(|state| state.world_mut().behavior_changed(self.0));
        self
    }

    pub fn edit_goal(self, change: impl FnOnce(&mut GoalSpec)) -> Self {
        self.edit(|spec| if let Spec::Goal(goal) = spec { change(goal) } else { panic!("no goal") })
    }

    pub fn edit_action(self, change: impl FnOnce(&mut ActionSpec)) -> Self {
        self.edit(|spec| if let Spec::Action(it) = spec { change(it) } else { panic!("no action") })
    }

    pub fn enabled(self, is_enabled: bool) -> Self {
        self.edit(|spec| match spec {
            Spec::Goal(goal) => goal.disabled = !is_enabled,
            Spec::Action(action) => action.disabled = !is_enabled,
            Spec::Sensor(sensor) => sensor.disabled = !is_enabled,
        })
    }

    pub fn cooldown(self, seconds: f64) -> Self {
        self.edit(|spec| match spec {
            Spec::Goal(goal) => goal.cooldown = seconds,
            Spec::Action(action) => action.settings.cooldown = seconds,
            Spec::Sensor(_) => panic!("a sensor has no cooldown"),
        })
    }

    pub fn allowing(self, actions: &[Self]) -> Self {
        self.with(|data| data.script.allowed = actions.into());
        self.edit_goal(|it| it.may_restrict = true)
    }

    pub fn utility(self, text: &str) -> Self {
        self.edit_goal(|it| it.text.utility = text.into())
    }

    pub fn valid_when(self, text: &str) -> Self {
        self.edit_goal(|it| it.text.valid_when = list(text))
    }

    pub fn requires(self, text: &str) -> Self {
        self.edit_action(|it| it.text.requires = list(text))
    }

    pub fn locals(self, text: &str) -> Self {
        self.edit_action(|it| it.text.local_values = list(text))
    }

    pub fn cost(self, text: &str) -> Self {
        self.edit_action(|it| it.text.cost = text.into())
    }

    pub fn targets(self, group: &str) -> Self {
        self.edit_action(|it| it.text.target_group = group.into())
    }

    pub fn walks(self) -> Self {
        self.edit_action(|it| it.text.walks = true)
    }

    pub fn walks_to(self, group: &str) -> Self {
        self.targets(group).walks()
    }

    pub fn walks_to_fact(self, fact: &str) -> Self {
        self.edit_action(|it| it.text.target_fact = fact.into()).walks()
    }

    pub fn claims(self) -> Self {
        self.edit_action(|it| it.text.claims_target = true)
    }

    pub fn reserves(self) -> Self {
        self.edit_action(|it| it.text.reserves_amounts = true)
    }

    pub fn crew(self, size: u32) -> Self {
        self.edit_action(|it| it.text.crew_size = size)
    }

    pub fn lasts(self, seconds: f64) -> Self {
        self.edit_action(|it| it.settings.duration = seconds)
    }

    pub fn uninterruptible(self) -> Self {
        self.edit_action(|it| it.settings.interruptible = false)
    }

    pub fn on_start(self, hook: impl Fn(&Running) + 'static) -> Self {
        self.with(|data| data.script.start = Some(Rc::new(hook)));
        self.edit_action(|it| it.settings.hooks.start = true)
    }

    pub fn on_perform(self, hook: impl Fn(&Running) -> Performed + 'static) -> Self {
        self.with(|data| data.script.perform = Some(Rc::new(hook)));
        self.edit_action(|it| it.settings.hooks.perform = true)
    }

    pub fn fails(self, why: &'static str) -> Self {
        self.on_perform(move |_| Performed::Ended(Ending::Failure(why.into())))
    }

    pub fn on_stop(self, hook: impl Fn(&Running, &Ending) + 'static) -> Self {
        self.with(|data| data.script.stop = Some(Rc::new(hook)));
        self.edit_action(|it| it.settings.hooks.stop = true)
    }

    pub fn function(self, body: impl Fn(&[Value]) -> Option<Value> + 'static) -> Self {
        self.with(|data| data.script.function = Some(Rc::new(body)));
        self.edit(|_| {})
    }

    pub fn shadows(self, function: &'static str) -> Self {
        self.with(|data| data.script.shadows.push(function));
        self.edit(|_| {})
    }

    pub fn lambda(self, body: impl Fn(&Simulation<'_>, &Value) -> bool + 'static) -> Self {
        self.with(|data| data.script.lambda = Some(Rc::new(body)));
        self.edit_action(|it| it.text.lambdas = 1)
    }

    pub fn scored_by(self, body: impl Fn(Self) -> Option<f64> + 'static) -> Self {
        self.with(|data| data.script.utility = Some(Rc::new(body)));
        self.edit_goal(|it| it.scripted = true)
    }

    pub fn curve(self, curve: fn(f64) -> f64) -> Self {
        self.with(|data| data.script.curve = Some(curve));
        self.edit_goal(|it| it.has_curve = true)
    }

    pub fn on_sense(self, hook: impl Fn(Self, f64) + 'static) -> Self {
        self.with(|data| data.script.sense = Some(Rc::new(hook)));
        self.edit(|spec| {
            if let Spec::Sensor(sensor) = spec {
                sensor.scripted = true;
            }
        })
    }
}
