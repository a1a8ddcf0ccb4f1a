//! Stands between a hook that awaits and the signal that it waits for.
//!
//! So the rules learn when the hook goes on, and that of a step which has ended badly never does.
//! A function that the hook awaits is treated alike if it holds the step. Any other may be another
//! node's own business, such as a door's opening, and runs to its end.
//!
//! The engine frees a suspended call's variables only when the call ends, or when its node is freed
//! while something else holds the call. So each is held here until one of those has happened.

use std::cell::OnceCell;

use goap_agent::{AgentId, NodeId, Resumption, StepId};
use godot::classes::GDScript;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::handles::GoapStep;
use crate::runtime::Runtime;
use crate::tree::find;

/// How many calls are held before the first look for those whose node is gone.
const LEAST_SWEEP: usize = 16;

/// The call of a hook.
#[derive(Clone, Copy)]
pub struct Hook {
    pub agent: AgentId,
    pub node: NodeId,
    /// The step that it is given, and that step's handle.
    pub step: Option<(StepId, InstanceId)>,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// `_perform`, whose result ends the step.
    Perform,
    /// Any other part of a step that runs.
    Step,
    Sensor,
    Stop,
}

struct Suspended {
    hook: Hook,
    /// The engine's own way to resume the call, which holds it.
    resume: Callable,
    /// `None` once it is never to resume.
    relay: Option<Variant>,
}

#[derive(Default)]
pub struct Awaits {
    calls: FxHashMap<u64, Suspended>,
    /// The calls of each step that has not stopped.
    of_steps: FxHashMap<StepId, Vec<u64>>,
    serial: u64,
    next_sweep: usize,
    relay: OnceCell<Gd<GDScript>>,
}

impl Awaits {
    /// Takes out the calls whose variables the engine has freed, to be dropped when nothing is borrowed.
    pub fn sweep(&mut self) -> impl Sized + use<> {
        let is_over = |it: &Suspended| {
            find::<Node>(it.hook.node).is_none()
                && it.hook.step.is_none_or(|it| !it.1.lookup_validity())
        };
        let over: Vec<_> = self.calls.extract_if(|_, it| is_over(it)).collect();
        self.next_sweep = LEAST_SWEEP.max(2 * self.calls.len());
        over
    }

    /// The step has stopped. With `is_cut`, its hooks never go on.
    pub fn end_step(&mut self, step: StepId, is_cut: bool) {
        for number in self.of_steps.remove(&step).into_iter().flatten().filter(|_| is_cut) {
            self.calls.entry(number).and_modify(|call| call.relay = None);
        }
    }

    /// Lets no call resume, as the game quits.
    pub fn stop(&mut self) {
        self.calls.values_mut().for_each(|call| call.relay = None);
        self.relay.take();
    }

    fn relay(&self) -> Gd<GDScript> {
        let script = self.relay.get_or_init(|| {
            let mut script = GDScript::new_gd();
            script.set_source_code(include_str!("relay.gd"));
            script.reload();
            script
        });
        script.clone()
    }
}

/// The suspended call, if that is what script returned.
pub fn coroutine(result: &Variant) -> Option<Gd<Object>> {
    let object = (result.get_type() == VariantType::OBJECT).then(|| result.try_to::<Gd<Object>>());
    object?.ok().filter(|object| object.is_class("GDScriptFunctionState"))
}

impl Hook {
    /// How many references there are to its step. Each suspended call that was given it has one.
    pub fn step_holders(&self) -> i32 {
        let handle = self.step.and_then(|it| Gd::<GoapStep>::try_from_instance_id(it.1).ok());
        handle.map_or(0, |it| it.get_reference_count())
    }
}

impl Runtime {
    /// Takes over what the call waits for, if `result` is a suspended one, and says whether it is.
    /// `inner` is how many of the functions that it awaits in turn hold the step.
    pub(super) fn intercept(&self, hook: Hook, result: &Variant, inner: i32) -> bool {
        let Some(call) = coroutine(result) else { return false };
        let Some(connection) = call.get_incoming_connections().front() else { return true };
        let (Ok(signal), Ok(resume)) = (
            connection.get_or_nil("signal").try_to::<Signal>(),
            connection.get_or_nil("callable").try_to::<Callable>(),
        ) else {
            return true;
        };
        let Some(mut source) = signal.object() else { return true };
        let mut script = self.awaits.borrow().relay();
        let relay = script.instantiate(&[]);
        let Ok(mut object) = relay.try_to::<Gd<RefCounted>>() else { return true };
        let is_running =
            hook.step.is_some_and(|it| self.state().elapsed(hook.agent, it.0).is_some());
        let mut awaits = self.awaits.borrow_mut();
        awaits.serial += 1;
        let number = awaits.serial;
        awaits.calls.insert(number, Suspended { hook, resume: resume.clone(), relay: Some(relay) });
        if let Some((step, _)) = hook.step.filter(|_| is_running) {
            awaits.of_steps.entry(step).or_default().push(number);
        }
        let swept = (awaits.calls.len() >= awaits.next_sweep).then(|| awaits.sweep());
        drop((awaits, swept));
        object.set("listener", &self.callbacks.on_resumed(number).to_variant());
        source.disconnect(&signal.name(), &resume);
        source.connect_flags(&signal.name(), &object.callable("hear"), ConnectFlags::ONE_SHOT);
        if inner > 0 {
            let role = if hook.role == Role::Perform { Role::Step } else { hook.role };
            self.intercept(Hook { role, ..hook }, &source.to_variant(), inner - 1);
        }
        true
    }

    /// The signal that a call waits for has come.
    pub fn resume(&self, number: u64, arguments: &VarArray) {
        let hook = self
            .awaits
            .borrow()
            .calls
            .get(&number)
            .filter(|it| it.relay.is_some())
            .map(|it| it.hook);
        let Some(hook) = hook.filter(|hook| find::<Node>(hook.node).is_some()) else { return };
        let step = hook.step.map(|it| it.0);
        let resumption = match hook.role {
            Role::Stop => None,
            _ => match self
                .minds
                .consult(self, |session| Resumption::begin(session, hook.agent, step))
            {
                Some(None) => return,
                resumption => resumption.flatten(),
            },
        };
        let mut awaits = self.awaits.borrow_mut();
        let Some(call) = awaits.calls.remove(&number) else { return };
        step.and_then(|it| awaits.of_steps.get_mut(&it))
            .into_iter()
            .for_each(|it| it.retain(|it| *it != number));
        drop(awaits);
        let holders = hook.step_holders();
        let result = call.resume.callv(arguments);
        let is_suspended = self.intercept(hook, &result, hook.step_holders() - holders);
        let is_active = step.is_some_and(|step| self.state().is_step_active(hook.agent, step));
        let has_returned = hook.role == Role::Perform && !is_suspended && is_active;
        let performed = has_returned.then(|| self.verdict(hook.node, &result));
        if let Some(resumption) = resumption {
            self.minds.consult(self, |session| resumption.end(session, performed));
        }
    }
}
