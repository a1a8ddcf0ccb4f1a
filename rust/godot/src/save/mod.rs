//! `save_state` and `load_state`: Godot's tree and dictionaries, in the rules' terms.

mod json;
mod tree;

use goap_agent::LoadError;
use godot::global::Error;
use godot::prelude::*;

use crate::runtime::runtime;
use crate::tree::subject;
use crate::{arguments, report};
use json::{check_size, read, to_variant};
use tree::Root;

pub fn save(root: &Variant, with_world: bool) -> VarDictionary {
    let Some(root) = root_for("save_state", root) else { return VarDictionary::new() };
    let runtime = runtime();
    let save: VarDictionary =
        to_variant(&goap_agent::save(&runtime.minds, &*runtime, &Root::new(&root), with_world))
            .to();
    if let Err(why) = check_size(&save) {
        let text = format!("load_state will refuse this save, since {why}. Save it in parts.");
        report::error_at(&root, &text);
    }
    save
}

pub fn load(root: &Variant, data: &Variant) -> Error {
    let Some(root) = root_for("load_state", root) else { return Error::ERR_INVALID_PARAMETER };
    if !root.is_inside_tree() {
        report::error_at(&root, "load_state needs a root that is inside the tree. Add it first.");
        return Error::ERR_UNCONFIGURED;
    }
    let runtime = runtime();
    let loaded = read(data).and_then(|(json, faults)| {
        goap_agent::load(&runtime.minds, &*runtime, Root::new(&root), &json).map_err(|cause| {
            let missed = faults.into_iter().find(|fault| cause.to_string().ends_with(&fault.0));
            missed.map_or(cause, |fault| LoadError::Damaged(fault.1))
        })
    });
    let Err(cause) = loaded else { return Error::OK };
    report::error_at(&root, &format!("load_state changed nothing, since {cause}."));
    match cause {
        LoadError::Damaged(_) => Error::ERR_INVALID_DATA,
        LoadError::Newer(_) => Error::ERR_FILE_UNRECOGNIZED,
        LoadError::Foreign(..) => Error::ERR_DOES_NOT_EXIST,
    }
}

fn root_for(method: &str, root: &Variant) -> Option<Gd<Node>> {
    let root =
        arguments::node(root, method).map_err(|text| report::error(&format!("GoapServer.{text}")));
    root.ok().filter(|_| report::is_on_main_thread()).map(subject)
}
