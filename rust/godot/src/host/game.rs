//! The calls that run script.

use std::sync::Arc;

use goap_agent::{
    AgentId, Ending, Event, Game, Level, MeshContact, Message, NodeId, Path, Performed, Portal,
    Scene, Step, StepId, Stride, Terrain, Way,
};
use goap_planner::embed::{Leg, Name, Position, Sight, Simulation, Value};
use godot::prelude::*;

use super::awaits::{Hook, Role, coroutine};
use crate::handles::GoapStep;
use crate::nodes::{GoapAction, GoapGoal};
use crate::report;
use crate::runtime::Runtime;
use crate::tree::find;
use crate::values::{to_3d, to_variant, vector};

impl Runtime {
    /// Calls a method of a node's script. `None` if the node is gone or the call is malformed. A
    /// script error is reported by the engine, and returns its type's default.
    fn call_script(
        &self,
        node: NodeId,
        method: &StringName,
        arguments: &[Variant],
    ) -> Option<Variant> {
        let mut target = find::<Node>(node)?;
        if self.is_editor && !target.get_script().is_some_and(|script| script.is_tool()) {
            return None;
        }
        let result = target.try_call(method, arguments);
        if result.is_err() {
            let text = format!(
                "{method}() cannot be called with the {} arguments that it is given. Check their \
                number and types.",
                arguments.len()
            );
            self.complain(node, &text);
        }
        result.ok()
    }

    /// Calls a hook, whose first argument is the handle of `step` if that is given, and says whether
    /// it awaits.
    fn call_hook(
        &self,
        (agent, node, role): (AgentId, NodeId, Role),
        (method, arguments): (&StringName, &[Variant]),
        step: Option<(StepId, &Gd<GoapStep>)>,
    ) -> Option<(Variant, bool)> {
        let hook =
            Hook { agent, node, step: step.map(|it| (it.0, it.1.instance_id_unchecked())), role };
        // As `Hook::step_holders` does, without looking the handle up.
        let count_holders = || step.map_or(0, |it| it.1.get_reference_count());
        let holders = count_holders();
        let result = self.call_script(node, method, arguments)?;
        let is_suspended = coroutine(&result).is_some()
            && self.intercept(hook, &result, count_holders() - holders - 1);
        Some((result, is_suspended))
    }

    /// Calls a hook of a running step that returns nothing, and so cannot show a script error by its
    /// result. `None` if it hit one.
    fn call_watched(
        &self,
        agent: AgentId,
        step: &Step,
        call: (&StringName, &[Variant]),
    ) -> Option<()> {
        let watch = self.script_errors.watch();
        self.call_hook(
            (agent, step.action, Role::Step),
            call,
            Some((step.id, &self.step_handle(agent, step))),
        )?;
        (!watch.has_seen_any()).then_some(())
    }

    /// Reports a fault of a node's script once, however often the script runs.
    pub(crate) fn complain(&self, node: NodeId, text: &str) {
        if self.scripts.borrow_mut().is_new_complaint(node, text) {
            self.report(&Message { level: Level::Error, node: Some(node), text: text.into() });
        }
    }

    pub(super) fn verdict(&self, action: NodeId, result: &Variant) -> Performed {
        let code = (result.get_type() == VariantType::INT).then(|| result.to::<i64>());
        match code {
            Some(GoapAction::SUCCESS) => Performed::Ended(Ending::Success),
            Some(GoapAction::FAILURE) => {
                Performed::Ended(Ending::Failure("its _perform returned FAILURE".into()))
            }
            Some(GoapAction::RUNNING) => Performed::Running,
            _ => {
                let hint = match code {
                    Some(1) => " FAILED is Godot's error code; use FAILURE.",
                    None if result.is_nil() => {
                        " It has no return on this path, or it hit a script error."
                    }
                    _ => "",
                };
                let why = format!(
                    "_perform returned {}",
                    if result.is_nil() { "nothing".into() } else { result.to_string() }
                );
                self.complain(
                    action,
                    &format!("{why}, and must return SUCCESS, FAILURE or RUNNING.{hint}"),
                );
                Performed::Ended(Ending::Failure(why.into()))
            }
        }
    }

    fn signal<const N: usize>(
        &self,
        agent: AgentId,
        signal: &StringName,
        arguments: impl FnOnce() -> [Variant; N],
    ) {
        if let Some(mut node) = self.audience(agent, signal) {
            node.emit_signal(signal, &arguments());
        }
    }
}

impl Game for Runtime {
    fn terrain(&self, agent: AgentId, space: u16) -> Terrain {
        self.terrain_in(agent, space).unwrap_or_default()
    }

    fn portals(&self) -> Option<Arc<[Portal]>> {
        self.all_portals()
    }

    fn cross(&self, agent: AgentId, portal: &Portal) {
        if let Some(ends) = self.carry_through(agent, portal) {
            self.signal(agent, &"portal_crossed".into(), || ends.map(|it| it.to_variant()));
        }
    }

    fn mesh_contact(&self, agent: AgentId) -> MeshContact {
        self.contact(agent).unwrap_or(MeshContact::OnMesh)
    }

    fn path(&self, agent: AgentId, leg: &Leg) -> Option<Path> {
        let (map, layers) =
            (self.map_in(agent, leg.from.space)?, self.bindings.borrow().get(agent)?.layers);
        self.maps.borrow_mut().path(map, layers, leg)
    }

    fn call(
        &self,
        agent: AgentId,
        caller: NodeId,
        function: Name,
        arguments: &[Value],
    ) -> Option<Value> {
        let Some(node) = self.receiver(agent, find(caller)?, function) else {
            let text = format!(
                "an agent that uses this node has no function {function}(), so its expression has \
                no answer. Add it to the script of this node, that agent or its actor."
            );
            self.complain(caller, &text);
            return None;
        };
        let arguments: Vec<_> = arguments.iter().map(|it| to_variant(&self.state(), it)).collect();
        let method = self.scripts.borrow_mut().name(function);
        let result = self.call_script(node, &method, &arguments)?;
        let fault = match self.to_value(&result) {
            Ok(value) => return Some(value),
            Err(_) if coroutine(&result).is_some() => "must not await".into(),
            Err(what) => format!("returned {what}"),
        };
        self.complain(node, &format!("{function}() {fault}, so its expression has no answer."));
        None
    }

    fn sees(
        &self,
        agent: AgentId,
        sight: &Sight,
        sensors: &dyn Fn() -> Vec<NodeId>,
    ) -> Option<bool> {
        self.look(agent, sight, sensors)
    }

    fn allows(&self, action: NodeId, lambda: u32, state: &Simulation<'_>, target: &Value) -> bool {
        let node = find::<GoapAction>(action);
        let lambda = node.and_then(|node| node.bind().lambdas.get(lambda as usize).cloned());
        let Some(answer) = lambda.map(|lambda| self.ask_lambda(&lambda, state, target)) else {
            return false;
        };
        let is_answer = !answer.is_nil() && coroutine(&answer).is_none();
        if !is_answer {
            let text = "a lambda precondition gave no answer, which counts as false. It must take \
                one argument, return true or false, and not await.";
            self.complain(action, text);
        }
        is_answer && answer.booleanize()
    }

    fn utility(&self, goal: NodeId, agent: AgentId) -> Option<f64> {
        let agent = self.agent_node(agent)?.to_variant();
        let result = self.call_script(goal, &self.names.utility, &[agent])?;
        let utility = result.try_to_relaxed::<f64>().ok();
        if utility.is_none() {
            self.complain(
                goal,
                "_get_utility must return a number and not await. The utility is 0.",
            );
        }
        utility
    }

    fn reshape(&self, goal: NodeId, utility: f64) -> f64 {
        let curve = find::<GoapGoal>(goal).and_then(|goal| goal.bind().curve.clone());
        curve.map_or(utility, |curve| curve.sample(utility as f32).into())
    }

    fn sense(&self, sensor: NodeId, agent: AgentId, delta: f64) {
        if self.sense_by_proximity(sensor, agent, delta).is_none()
            && let Some(node) = self.agent_node(agent)
        {
            self.call_hook(
                (agent, sensor, Role::Sensor),
                (&self.names.sense, &[node.to_variant(), delta.to_variant()]),
                None,
            );
        }
    }

    fn start(&self, agent: AgentId, step: &Step, hook: bool) {
        self.animate_start(agent, step);
        let handle = || [self.step_handle(agent, step).to_variant()];
        if hook && self.call_watched(agent, step, (&self.names.start, &handle())).is_none() {
            self.state().conclude(
                agent,
                step.id,
                Ending::Failure("its _start hit an error".into()),
            );
        }
        self.signal(agent, &self.names.step_started, handle);
    }

    #[inline]
    fn stride(&self, agent: AgentId, stride: &Stride, custom: Option<&Step>) -> Option<Position> {
        if stride.way == Way::Line && self.is_map_ahead_new(agent, stride) {
            return Some(stride.here);
        }
        self.turn_actor(agent, || to_3d(stride.corner) - to_3d(stride.here), stride.delta);
        let Some(step) = custom else { return self.stride_actor(agent, stride) };
        self.begin_stride(agent, stride);
        let arguments = [
            self.step_handle(agent, step).to_variant(),
            vector(stride.corner),
            stride.delta.to_variant(),
        ];
        self.call_watched(agent, step, (&self.names.walk, &arguments))?;
        self.end_stride(agent)
    }

    #[inline]
    fn glide(&self, agent: AgentId, from: Position, to: Position) -> bool {
        self.glide_actor(agent, from, to).is_some()
    }

    fn stand(&self, agent: AgentId, facing: Option<Position>) {
        self.stand_actor(agent);
        if let Some(target) = facing {
            self.turn_actor(
                agent,
                || to_3d(target) - to_3d(self.position(agent).unwrap_or(target)),
                1.0,
            );
        }
    }

    fn perform(&self, agent: AgentId, step: &Step, delta: f64) -> Performed {
        if let Some(performed) = self.perform_pass(agent, step, delta) {
            return performed;
        }
        let handle = self.step_handle(agent, step);
        let arguments = [handle.to_variant(), delta.to_variant()];
        let (hook, call) =
            ((agent, step.action, Role::Perform), (&self.names.perform, &arguments[..]));
        let Some((result, is_suspended)) = self.call_hook(hook, call, Some((step.id, &handle)))
        else {
            return Performed::Ended(match find::<Node>(step.action) {
                Some(_) => Ending::Failure("its _perform cannot be called".into()),
                None => Ending::Aborted(goap_agent::Reason::ActionGone),
            });
        };
        if is_suspended {
            Performed::Awaiting
        } else if result.is_nil() && !self.state().is_step_active(agent, step.id) {
            // Script that has called `succeed` or `fail` need return nothing.
            Performed::Running
        } else {
            self.verdict(step.action, &result)
        }
    }

    fn stop(&self, agent: AgentId, step: &Step, ending: &Ending, elapsed: f64, hook: bool) {
        self.awaits.borrow_mut().end_step(step.id, *ending != Ending::Success);
        self.animate_rest(agent);
        let handle = self.take_step_handle(agent, step.id).or_else(|| {
            let is_heard = hook || self.audience(agent, &self.names.step_stopped).is_some();
            is_heard.then(|| GoapStep::of(self, agent, step))
        });
        let Some(mut handle) = handle else { return };
        handle.bind_mut().note_ending(step, ending, elapsed);
        let outcome = match ending {
            Ending::Success => GoapAction::SUCCESS,
            Ending::Failure(_) => GoapAction::FAILURE,
            Ending::Aborted(_) => GoapAction::ABORTED,
        };
        let arguments = || [handle.to_variant(), outcome.to_variant()];
        if hook {
            self.call_hook(
                (agent, step.action, Role::Stop),
                (&self.names.stop, &arguments()),
                Some((step.id, &handle)),
            );
        }
        self.signal(agent, &self.names.step_stopped, arguments);
    }

    fn emit(&self, agent: AgentId, event: Event<'_>) {
        let (names, node) = (&self.names, |goal| find::<Node>(goal).to_variant());
        match event {
            Event::GoalChanged(goal) => {
                self.signal(agent, &names.goal_changed, || [goal.map(node).unwrap_or_default()]);
            }
            Event::GoalAchieved(goal) => self.signal(agent, &names.goal_achieved, || [node(goal)]),
            Event::PlanFound(plan) => {
                self.signal(agent, &names.plan_found, || {
                    [self.plan_handle(agent, plan).to_variant()]
                });
            }
            Event::StepArrived(step) => {
                self.animate_arrival(agent, step);
                self.signal(agent, &names.step_arrived, || {
                    [self.step_handle(agent, step).to_variant()]
                });
            }
            Event::OrderEnded(why) => self.signal(agent, &names.order_ended, || {
                [
                    why.is_none().to_variant(),
                    why.map(ToString::to_string).unwrap_or_default().to_variant(),
                ]
            }),
            Event::PlanFailed(goal, reason) => {
                self.signal(agent, &names.plan_failed, || {
                    [node(goal), reason.to_string().to_variant()]
                });
            }
        }
    }

    fn report(&self, message: &Message) {
        let node = message.node.and_then(find::<Node>);
        let label = node.map_or("GOAP".into(), |node| report::label(&node));
        let text = format!("{label}: {}", message.text);
        match message.level {
            // The editor shows such faults on the nodes themselves.
            _ if self.is_editor => {}
            Level::Error => report::error(&text),
            Level::Warning => report::warning(&text),
        }
    }

    fn release(&self, agent: AgentId) {
        self.animators.borrow_mut().forget(agent);
        let _dropped_unborrowed = self.bindings.borrow_mut().remove(agent);
    }
}
