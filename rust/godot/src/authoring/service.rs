//! All that the editor's authoring scripts need from the library.

use goap_agent::lint::{self, Fault, Survey};
use goap_agent::trace::Question;
use godot::prelude::*;
use serde_json::json;

use super::{preview, scene};
use crate::nodes::warnings::{self, Warnings};
use crate::runtime::runtime;
use crate::tree::{ancestors, find, id_of};

/// Serves the addon's own editor tools, and may change in any release. Do not use it in a game.
#[derive(GodotClass)]
#[class(base = RefCounted, init, tool, rename = _GoapAuthoring)]
struct GoapAuthoring {
    survey: Option<Survey>,
    faults: Vec<Fault>,
}

#[godot_api]
impl GoapAuthoring {
    /// Returns a number that changes when a goal, an action, a sensor or an initial fact does.
    #[func]
    fn get_edit_count() -> u32 {
        warnings::edits()
    }

    /// Reads the scene beneath `root`, which the other methods answer from, and renews its warnings.
    #[func(gd_self)]
    fn review(mut this: Gd<Self>, root: Option<Gd<Node>>, project: VarDictionary) {
        let survey = root.map(|root| Survey::new(scene::read(&runtime(), &root, &project)));
        let faults = survey.as_ref().map(|it| lint::faults(it, &*runtime())).unwrap_or_default();
        let mut texts = Warnings::new();
        faults.iter().for_each(|it| texts.entry(it.node.0).or_default().push(it.sentence.clone()));
        *this.bind_mut() = Self { survey, faults };
        warnings::replace(texts);
    }

    /// Returns the `node` and the `sentence` of each fault of a scene that need not be open.
    #[func]
    fn find_faults(root: Gd<Node>, project: VarDictionary) -> Array<VarDictionary> {
        let survey = Survey::new(scene::read(&runtime(), &root, &project));
        let entry = |fault: Fault| {
            let node = find::<Node>(fault.node)?;
            Some(vdict! { "node" => &node, "sentence" => fault.sentence.as_str() })
        };
        lint::faults(&survey, &*runtime()).into_iter().filter_map(entry).collect()
    }

    /// Returns the faults in one property of a node.
    #[func]
    fn get_faults(&self, node: Gd<Node>, property: String) -> Array<VarDictionary> {
        let faults = self.faults.iter();
        let faults = faults.filter(|it| it.node == id_of(&node) && it.property == property);
        let entry = |fault: &Fault| {
            vdict! {
                "index" => fault.index.unwrap_or(0) as i64,
                "column" => fault.column as i64,
                "message" => fault.message.as_str(),
                "is_error" => fault.is_error,
            }
        };
        faults.map(entry).collect()
    }

    /// Returns as JSON what may follow the text `before` the caret.
    #[func]
    fn complete(&self, node: Gd<Node>, property: String, before: String) -> String {
        let found = self
            .survey
            .as_ref()
            .map(|it| lint::complete(it, &*runtime(), id_of(&node), &property, &before));
        let (typed, options) = found.map(|it| (it.typed, it.options)).unwrap_or_default();
        json!({"typed": typed, "options": options}).to_string()
    }

    /// Returns the agent that a node is, belongs to, or is the actor of.
    #[func]
    fn find_agent(&self, node: Gd<Node>) -> Option<Gd<Node>> {
        let (survey, id) = (self.survey.as_ref()?, id_of(&node));
        let lineage: Vec<_> = ancestors(&node).map(|it| id_of(&it)).chain([id]).collect();
        let agent =
            survey.agents.iter().find(|it| lineage.contains(&it.node) || it.parent == Some(id));
        find(agent.or_else(|| survey.users(id).next())?.node)
    }

    /// Returns as JSON the agent's graph, and its plan for `goal` with the `supposed` facts, each
    /// an owner, a name and a value.
    #[func]
    fn preview(&self, agent: Gd<Node>, goal: String, supposed: Array<PackedStringArray>) -> String {
        let supposed = supposed.iter_shared().filter_map(|fact| {
            Some(
                <&[GString; 3]>::try_from(fact.as_slice()).ok()?.each_ref().map(GString::to_string),
            )
        });
        let question = Question { goal, supposed: supposed.collect(), ..Question::default() };
        let answer = self.survey.as_ref().and_then(|survey| {
            let agent = survey.agents.iter().find(|it| it.node == id_of(&agent))?;
            let mut answer = json!(preview::preview(survey, &runtime(), agent, question)?);
            answer["cards"] = json!(lint::cards(survey, agent, &self.faults));
            answer["caveats"] = lint::caveats(survey, &*runtime(), agent).into();
            answer["left_to_level"] = json!(lint::left_to_level(survey, agent));
            Some(answer)
        });
        answer.unwrap_or_else(|| json!({})).to_string()
    }
}
