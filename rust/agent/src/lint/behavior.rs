//! One goal, action or sensor, parsed.

use goap_planner::embed::{FactKey, Shadowed, ShadowedFacts};

use super::BehaviorNode;
use crate::behavior::{Field, Spec};
use crate::ids::NodeId;

pub(super) struct Behavior {
    pub node: NodeId,
    pub parent: Option<NodeId>,
    pub spec: Spec,
    pub fields: Vec<Field>,
    pub is_shown: bool,
    pub is_beneath_object: bool,
}

impl Behavior {
    pub fn parse(source: BehaviorNode, facts: ShadowedFacts) -> Self {
        let BehaviorNode { node, parent, spec, functions, is_shown, is_beneath_object } = source;
        let fields =
            Field::parse_all(&spec, Shadowed { facts, functions: &functions, locals: &[] });
        Self { node, parent, spec, fields, is_shown, is_beneath_object }
    }

    pub fn name(&self) -> &str {
        self.spec.name()
    }

    pub fn kind(&self) -> &'static str {
        match self.spec {
            Spec::Goal(_) => "goal",
            Spec::Action(_) => "action",
            Spec::Sensor(_) => "sensor",
        }
    }

    pub fn is_action(&self) -> bool {
        matches!(self.spec, Spec::Action(_))
    }

    pub fn is_offered(&self) -> bool {
        matches!(&self.spec, Spec::Action(action) if action.text.offered)
    }

    pub fn is_broken(&self) -> bool {
        self.fields.iter().any(|field| field.error().is_some())
    }

    pub fn fields_of(&self, property: &'static str) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(move |field| field.property == property)
    }

    /// A goal's conditions, or an action's.
    pub fn needs(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|it| {
            matches!(
                it.property,
                "conditions" | "requires" | "requires_throughout" | "passable_when"
            )
        })
    }

    pub fn reads(&self) -> impl Iterator<Item = FactKey> {
        self.fields.iter().flat_map(Field::reads)
    }

    pub fn writes(&self) -> impl Iterator<Item = FactKey> {
        self.fields.iter().filter_map(Field::writes)
    }

    /// The group that an action takes its targets from.
    pub fn target_group(&self) -> Option<&str> {
        if let Spec::Action(action) = &self.spec { action.text.group() } else { None }
    }
}
