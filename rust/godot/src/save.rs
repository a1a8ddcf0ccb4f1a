//! `save_state` and `load_state`: Godot's tree and dictionaries, in the rules' terms.

use goap_agent::{LoadError, NodeId, SAVE_KEYS, Tree, WorldId};
use godot::global::Error;
use godot::prelude::*;
use serde_json::Value as Json;

use crate::arguments::{self, type_name};
use crate::nodes::GoapWorld;
use crate::report;
use crate::runtime::runtime;
use crate::tree::{ancestors, descendants, find, id_of, subject};

/// A save nests less deeply than this. A dictionary that holds itself does not.
const MOST_DEPTH: u32 = 16;

pub fn save(root: &Variant) -> VarDictionary {
    let Some(root) = root_for("save_state", root) else { return VarDictionary::new() };
    let runtime = runtime();
    to_variant(&runtime.minds.save(&*runtime, &Root(id_of(&root)))).to()
}

pub fn load(root: &Variant, data: &Variant) -> Error {
    let Some(root) = root_for("load_state", root) else { return Error::ERR_INVALID_PARAMETER };
    if !root.is_inside_tree() {
        report::error_at(&root, "load_state needs a root that is inside the tree. Add it first.");
        return Error::ERR_UNCONFIGURED;
    }
    let runtime = runtime();
    let loaded = read(data).and_then(|(json, faults)| {
        runtime.minds.load(&*runtime, Root(id_of(&root)), &json).map_err(|cause| {
            let missed = faults.into_iter().find(|fault| cause.to_string().ends_with(&fault.0));
            missed.map_or(cause, |fault| LoadError::Damaged(fault.1))
        })
    });
    let Err(cause) = loaded else { return Error::OK };
    report::error_at(&root, &format!("load_state changed nothing, since {cause}."));
    match cause {
        LoadError::Damaged(_) => Error::ERR_INVALID_DATA,
        LoadError::Newer(_) => Error::ERR_FILE_UNRECOGNIZED,
        LoadError::Foreign(_) => Error::ERR_DOES_NOT_EXIST,
    }
}

fn root_for(method: &str, root: &Variant) -> Option<Gd<Node>> {
    let root =
        arguments::node(root, method).map_err(|text| report::error(&format!("GoapServer.{text}")));
    root.ok().filter(|_| report::is_on_main_thread()).map(subject)
}

/// By id, since a load that a hook asks for may outlive it.
struct Root(NodeId);

impl Tree for Root {
    fn path_to(&self, node: NodeId) -> Option<String> {
        let (root, node) = (find::<Node>(self.0)?, find::<Node>(node)?);
        let lineage = std::iter::once(node.clone()).chain(ancestors(&node));
        let is_doomed = lineage
            .take_while(|it| *it != root && !it.is_ancestor_of(&root))
            .any(|it| it.is_queued_for_deletion());
        let is_related = root == node
            || root.is_ancestor_of(&node)
            || root.is_inside_tree() && node.is_inside_tree();
        (is_related && !is_doomed).then(|| root.get_path_to(&node).to_string())
    }

    fn find(&self, path: &str) -> Option<(NodeId, String)> {
        let node = find::<Node>(self.0)?.get_node_or_null(path)?;
        Some((id_of(&node), node.get_name().to_string()))
    }

    fn worlds(&self) -> Vec<(NodeId, WorldId)> {
        let Some(root) = find::<Node>(self.0) else { return Vec::new() };
        let worlds =
            descendants(&root, "GoapWorld").into_iter().filter_map(|it| it.try_cast().ok());
        worlds.map(|it: Gd<GoapWorld>| (id_of(&it), it.bind().id(&runtime()))).collect()
    }
}

fn to_variant(json: &Json) -> Variant {
    match json {
        Json::Null => Variant::nil(),
        Json::Bool(flag) => flag.to_variant(),
        Json::Number(number) => number.as_i64().unwrap_or_default().to_variant(),
        Json::String(text) => text.to_variant(),
        Json::Array(items) => items.iter().map(to_variant).collect::<VarArray>().to_variant(),
        Json::Object(entries) => {
            let mut dictionary = VarDictionary::new();
            entries.iter().for_each(|(key, it)| dictionary.set(key.as_str(), &to_variant(it)));
            dictionary.to_variant()
        }
    }
}

/// The save as JSON. Only its own keys are read, since a game may keep anything beside them. An
/// entry that JSON cannot hold is left out, and listed by its key with the reason.
fn read(data: &Variant) -> Result<(Json, Vec<(String, String)>), LoadError> {
    let data = data.try_to::<AnyDictionary>().map_err(|_| {
        let hint =
            if data.is_nil() { ". JSON.parse_string gives null for a cut-off file" } else { "" };
        LoadError::Damaged(format!("its type is {}, not Dictionary{hint}", type_name(data)))
    })?;
    let (mut entries, mut faults) = (serde_json::Map::new(), Vec::new());
    let named = data.iter_shared().filter_map(|(key, value)| Some((text(&key)?, value)));
    for (key, value) in named.filter(|(key, _)| SAVE_KEYS.contains(&key.as_str())) {
        match to_json(&value, 1) {
            Ok(json) => _ = entries.insert(key, json),
            Err(fault) => faults.push((format!("`{key}`"), format!("{key}{fault}"))),
        }
    }
    Ok((entries.into(), faults))
}

/// The error is the rest of the place, and what is wrong there.
fn to_json(variant: &Variant, depth: u32) -> Result<Json, String> {
    if depth > MOST_DEPTH {
        return Err(": it nests too deeply".into());
    }
    let within =
        |key: &str, it| to_json(&it, depth + 1).map_err(|fault| format!(".{key:.80}{fault}"));
    Ok(match variant.get_type() {
        VariantType::NIL => Json::Null,
        VariantType::BOOL => variant.booleanize().into(),
        VariantType::INT => variant.to::<i64>().into(),
        // Godot's JSON makes a float of every whole number.
        VariantType::FLOAT => match variant.to::<f64>() {
            number if number as i64 as f64 == number => (number as i64).into(),
            number if number.is_finite() => number.into(),
            number => return Err(format!(": {number} is no finite number")),
        },
        VariantType::STRING | VariantType::STRING_NAME => variant.to_string().into(),
        VariantType::ARRAY => {
            let array = variant.to::<AnyArray>();
            let items = array.iter_shared().enumerate();
            items.map(|(at, item)| within(&at.to_string(), item)).collect::<Result<_, _>>()?
        }
        VariantType::DICTIONARY => {
            let dictionary = variant.to::<AnyDictionary>();
            let entries = dictionary.iter_shared().map(|(key, value)| {
                let key =
                    text(&key).ok_or_else(|| format!(": a key is of type {}", type_name(&key)))?;
                within(&key, value).map(|json| (key, json))
            });
            entries.collect::<Result<_, _>>()?
        }
        _ => return Err(format!(": a save holds no {}", type_name(variant))),
    })
}

/// Anything else might run an object's `_to_string`.
fn text(variant: &Variant) -> Option<String> {
    let is_text = matches!(variant.get_type(), VariantType::STRING | VariantType::STRING_NAME);
    is_text.then(|| variant.to_string())
}
