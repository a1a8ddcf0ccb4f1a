//! The faults of the nodes in a scene.

use goap_planner::embed::{Dependency, Name, SyntaxError};

use super::behavior::Behavior;
use super::feasibility::why_unachievable;
use super::spelling::{doubt_group, doubt_read, doubt_written};
use super::{Editor, Survey};
use crate::behavior::{ActionSpec, Field, Spec};
use crate::ids::NodeId;

/// Something wrong with a node.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Fault {
    pub node: NodeId,
    /// Empty if it is of the node as a whole.
    pub property: &'static str,
    /// Its line, if the property is a list.
    pub index: Option<usize>,
    /// Where in an expression it lies, in characters from 1. It is 0 outside one.
    pub column: usize,
    pub message: String,
    /// The same with its place, as the scene tree shows it.
    pub sentence: String,
    /// Whether it puts the node out of use.
    pub is_error: bool,
}

impl Fault {
    fn of(node: NodeId, property: &'static str, message: String) -> Self {
        let sentence =
            if property.is_empty() { message.clone() } else { format!("{property}: {message}") };
        Self { node, property, index: None, column: 0, message, sentence, is_error: false }
    }

    fn at(node: NodeId, field: &Field, error: SyntaxError, is_error: bool) -> Self {
        let sentence = match is_error {
            true => field.describe(&error),
            false => format!("{}: {}", field.label(), error.message),
        };
        let (SyntaxError { column, message }, Field { property, index, .. }) = (error, field);
        Self { node, property, index: *index, column, message, sentence, is_error }
    }
}

/// The faults of the nodes that the scene tree shows.
pub fn faults(survey: &Survey, editor: &dyn Editor) -> Vec<Fault> {
    let mut faults = Vec::new();
    for behavior in survey.all_behaviors().filter(|it| it.is_shown) {
        let first = faults.len();
        for field in &behavior.fields {
            faults.extend(check_field(survey, editor, behavior.node, field));
        }
        faults.extend(check_target(survey, editor, behavior));
        // A fault in its text is the likelier cause of a goal that is out of reach.
        let is_sound = faults.len() == first;
        let whole = misplacement(survey, behavior);
        let whole = whole.or_else(|| is_sound.then(|| why_unachievable(survey, behavior))?);
        faults.extend(whole.map(|message| Fault::of(behavior.node, "", message)));
    }
    for holder in survey.holders() {
        let causes = holder.facts.iter().filter_map(|fact| fact.1.clone().err());
        faults.extend(causes.map(|cause| Fault::of(holder.node, "initial_facts", cause)));
    }
    faults
}

fn check_field(survey: &Survey, editor: &dyn Editor, node: NodeId, field: &Field) -> Vec<Fault> {
    if let Some(error) = field.error() {
        return vec![Fault::at(node, field, error.clone(), true)];
    }
    let mut faults: Vec<Fault> = Vec::new();
    let mut note = |name: Name, message: Option<String>, is_error| {
        // What comes from a local value is shown on that value's line.
        let message = message.filter(|_| field.find(name.as_str()).is_some());
        if let Some(message) = message.filter(|it| faults.iter().all(|fault| fault.message != *it))
        {
            faults.push(Fault::at(node, field, field.error_at(name.as_str(), message), is_error));
        }
    };
    if let Some(fact) =
        field.effect().and_then(|it| survey.known.fact_of(it.written().dependency()?))
    {
        note(fact.name(), doubt_written(survey, fact), false);
    }
    for dependency in field.dependencies() {
        match dependency {
            Dependency::Fact(fact, _) if survey.known.fact_of(dependency).is_some() => {
                note(fact.name(), doubt_read(survey, fact), false)
            }
            Dependency::Group(group) => {
                note(group, doubt_group(survey, editor, group.as_str()), false)
            }
            Dependency::Script(function, arguments) => {
                note(function, editor.check_function(node, function, arguments.len()).err(), true);
            }
            _ => {}
        }
    }
    faults
}

fn check_target(survey: &Survey, editor: &dyn Editor, behavior: &Behavior) -> Option<Fault> {
    let Spec::Action(ActionSpec { text, .. }) = &behavior.spec else { return None };
    let fault = |property, message| Fault::of(behavior.node, property, message);
    if let Some((property, message)) = text.target_fault() {
        return Some(Fault { is_error: true, ..fault(property, message) });
    }
    let of_walks = [("reach_from", &text.reach_from), ("speed_from", &text.speed_from)];
    if let Some((property, _)) = of_walks.iter().find(|it| !text.walks && !it.1.trim().is_empty()) {
        return Some(fault(property, "only a SpatialAction walks, so this does nothing.".into()));
    }
    if let Some(group) = text.group() {
        return Some(fault("target_group", doubt_group(survey, editor, group)?));
    }
    let message = "This SpatialAction has nothing to walk to. Set target_group, target_fact or \
                   target_points, or put it beneath a GoapObject.";
    (text.walks && !text.has_target() && behavior.node != survey.root)
        .then(|| fault("", message.into()))
}

/// Why no agent can use the behaviour where it is. A scene with neither agents nor objects may
/// be a set of behaviours, and script may hand out any set.
fn misplacement(survey: &Survey, behavior: &Behavior) -> Option<String> {
    if behavior.is_offered() || survey.users(behavior.node).next().is_some() {
        return None;
    }
    let kind = behavior.kind();
    if behavior.is_beneath_object {
        return Some(format!(
            "A GoapObject offers only actions. Put this {kind} beneath a GoapAgent."
        ));
    }
    let owners = || survey.agents.iter().chain(&survey.objects);
    let is_beside_one =
        behavior.node != survey.root && owners().any(|it| it.parent == behavior.parent);
    let may_be_shared = owners().next().is_none() || survey.project.scripts_set_behaviors;
    let or_object = if behavior.is_action() { " or a GoapObject" } else { "" };
    (is_beside_one || !may_be_shared).then(|| {
        format!(
            "No agent uses this {kind}. Put it beneath a GoapAgent{or_object}, or beneath a \
            node in an agent's behaviors."
        )
    })
}
