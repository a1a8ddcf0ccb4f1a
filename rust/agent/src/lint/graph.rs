//! Which of an agent's actions can help which of its goals and other actions, as the planner sees it.

use goap_planner::embed::Wants;
use serde::Serialize;

use super::behavior::Behavior;
use super::{Fault, Holder, Survey};
use crate::behavior::{Field, Spec};

/// A goal or an action, as `behavior_graph.gd` takes it.
#[derive(Debug, Serialize)]
#[allow(missing_docs)]
pub struct Card {
    /// The id of its node. It is text, since JSON's numbers may not hold it.
    pub id: String,
    pub name: String,
    pub is_goal: bool,
    pub is_offered: bool,
    pub is_disabled: bool,
    pub needs: Vec<String>,
    pub effects: Vec<String>,
    pub faults: Vec<String>,
    /// The indices of the cards whose effects can help to meet its needs.
    pub helpers: Vec<usize>,
}

/// A card for each goal and action of the agent.
pub fn cards(survey: &Survey, agent: &Holder, faults: &[Fault]) -> Vec<Card> {
    let mut behaviors = survey.behaviors(agent);
    behaviors.retain(|behavior| !matches!(behavior.spec, Spec::Sensor(_)));
    let card = |(index, behavior): (usize, &&Behavior)| {
        let mut wants = Wants::default();
        let needs = behavior.needs().chain(behavior.fields_of("target_fact"));
        needs.filter_map(Field::expr).for_each(|expr| wants.condition(&expr.root, true));
        let helps = |&other: &usize| {
            let mut effects = behaviors[other].fields.iter().filter_map(Field::effect);
            other != index && effects.any(|effect| wants.is_served_by(effect))
        };
        let faults = faults.iter().filter(|fault| fault.node == behavior.node);
        Card {
            id: behavior.node.0.to_string(),
            name: behavior.name().into(),
            is_goal: !behavior.is_action(),
            is_offered: behavior.is_offered(),
            is_disabled: behavior.spec.is_disabled(),
            needs: texts(behavior.needs()),
            effects: texts(behavior.fields_of("effects")),
            faults: faults.map(|fault| fault.sentence.clone()).collect(),
            helpers: (0..behaviors.len()).filter(helps).collect(),
        }
    };
    behaviors.iter().enumerate().map(card).collect()
}

fn texts<'a>(fields: impl Iterator<Item = &'a Field>) -> Vec<String> {
    fields.map(|field| field.text.trim().into()).collect()
}
