//! The faults of the nodes in a scene.

use goap_agent::{NodeId, Scene, Spec};
use goap_planner::embed::{Node as Syntax, Scope, check_writes};
use godot::prelude::*;

use super::behavior::{Behavior, Line, scope};
use super::survey::Survey;
use crate::nodes::GoapObject;
use crate::runtime::Runtime;
use crate::tree::{ancestors, find, id_of};

/// The most characters of an expression that a warning repeats.
const QUOTED: usize = 60;

pub struct Fault {
    pub node: NodeId,
    /// Empty if it is of the node as a whole.
    pub property: &'static str,
    pub index: Option<usize>,
    /// The expression, and where in it the fault lies, in characters from 1.
    pub place: Option<(String, usize)>,
    pub message: String,
    /// Whether it puts the node out of use.
    pub is_error: bool,
}

impl Fault {
    fn of(node: NodeId, property: &'static str, message: String) -> Self {
        Self { node, property, index: None, place: None, message, is_error: false }
    }

    fn at(node: NodeId, line: &Line, column: usize, message: String) -> Self {
        let (index, place) = (line.index, Some((line.text.clone(), column)));
        Self { index, place, ..Self::of(node, line.property, message) }
    }

    fn fatal(self) -> Self {
        Self { is_error: true, ..self }
    }

    /// As the scene tree words it.
    pub fn sentence(&self) -> String {
        let Self { property, message, .. } = self;
        let index = self.index.map(|index| format!("[{index}]")).unwrap_or_default();
        match &self.place {
            Some((text, column)) if self.is_error => {
                let more = if text.chars().nth(QUOTED).is_some() { "..." } else { "" };
                format!("{property}{index}: \"{text:.QUOTED$}{more}\", column {column}: {message}")
            }
            _ if property.is_empty() => message.clone(),
            _ => format!("{property}{index}: {message}"),
        }
    }
}

impl Survey {
    pub fn faults(&self, runtime: &Runtime) -> Vec<Fault> {
        let mut faults = Vec::new();
        for behavior in self.behaviors.iter().filter(|it| self.is_shown(it.node)) {
            let first = faults.len();
            for line in &behavior.lines {
                self.check_line(runtime, behavior.node, line, &mut faults);
            }
            faults.extend(double_write(behavior));
            faults.extend(self.check_target(runtime, behavior));
            // A fault in its text is the likelier cause of a goal that is out of reach.
            let is_sound = faults.len() == first;
            let whole = self.misplacement(behavior);
            let whole = whole.or_else(|| is_sound.then(|| self.why_unachievable(behavior))?);
            faults.extend(whole.map(|message| Fault::of(behavior.node, "", message)));
        }
        for holder in [&self.agents, &self.objects, &self.worlds].into_iter().flatten() {
            let causes = holder.facts.iter().filter_map(|fact| fact.1.clone().err());
            faults.extend(causes.map(|cause| Fault::of(holder.node, "initial_facts", cause)));
        }
        faults
    }

    fn check_line(&self, runtime: &Runtime, node: NodeId, line: &Line, faults: &mut Vec<Fault>) {
        if let Err(error) = &line.parsed {
            return faults.push(Fault::at(node, line, error.column, error.message.clone()).fatal());
        }
        let first = faults.len();
        let mut note = |name: &str, message: Option<String>, is_error| {
            if let Some(message) = message
                && faults[first..].iter().all(|fault| fault.message != message)
            {
                let fault = Fault::at(node, line, line.column_of(name), message);
                faults.push(Fault { is_error, ..fault });
            }
        };
        if let Some(fact) = line.writes() {
            note(fact.name().as_str(), self.doubt_written(fact), false);
        }
        for fact in line.reads() {
            note(fact.name().as_str(), self.doubt_read(fact), false);
        }
        line.visit(|syntax| match syntax {
            Syntax::Script(function, arguments) => {
                let checked = runtime.check_function(node, *function, arguments.len());
                note(function.as_str(), checked.err(), true);
            }
            Syntax::Aggregate(_, group, _) => {
                note(group.as_str(), self.doubt_group(runtime, group.as_str()), false);
            }
            _ => {}
        });
    }

    fn check_target(&self, runtime: &Runtime, behavior: &Behavior) -> Option<Fault> {
        let Spec::Action(action) = &behavior.spec else { return None };
        let fault = |property, message| Fault::of(behavior.node, property, message);
        match behavior.target_group() {
            Some(_) if behavior.lines_of("target_fact").next().is_some() => {
                let message = "target_fact is set too. Clear one of them.";
                Some(fault("target_group", message.into()).fatal())
            }
            Some(group) => Some(fault("target_group", self.doubt_group(runtime, group)?)),
            None if action.text.walks && scope(&behavior.spec, "") == Scope::Action => {
                let message = "This SpatialAction has nothing to walk to. Set target_group or \
                    target_fact, or put it beneath a GoapObject.";
                Some(fault("", message.into())).filter(|_| behavior.node != self.root)
            }
            None => None,
        }
    }

    /// Why no agent can use the behaviour where it is. A scene with neither agents nor objects may
    /// be a set of behaviours, and script may hand out any set.
    fn misplacement(&self, behavior: &Behavior) -> Option<String> {
        if behavior.is_offered() || self.users(behavior.node).next().is_some() {
            return None;
        }
        let (node, kind) = (find::<Node>(behavior.node)?, behavior.kind());
        if ancestors(&node).any(|it| it.is_dynamic_class_of::<GoapObject>()) {
            return Some(format!(
                "A GoapObject offers only actions. Put this {kind} beneath a GoapAgent."
            ));
        }
        let parent = node.get_parent().as_ref().map(id_of);
        let owners = || self.agents.iter().chain(&self.objects);
        let is_beside_one = behavior.node != self.root && owners().any(|it| it.parent == parent);
        let may_be_shared = owners().next().is_none() || self.project.scripts_set_behaviors;
        let or_object = if behavior.is_action() { " or a GoapObject" } else { "" };
        (is_beside_one || !may_be_shared).then(|| {
            format!(
                "No agent uses this {kind}. Put it beneath a GoapAgent{or_object}, or beneath a \
                node in an agent's behaviors."
            )
        })
    }
}

fn double_write(behavior: &Behavior) -> Option<Fault> {
    let lines = behavior.lines_of("effects");
    let (lines, effects): (Vec<_>, Vec<_>) =
        lines.filter_map(|line| Some((line, line.effect()?.clone()))).unzip();
    let (at, error) = check_writes(&effects).err()?;
    Some(Fault::at(behavior.node, lines[at], error.column, error.message).fatal())
}
