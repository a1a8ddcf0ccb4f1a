//! Messages to the game's developer, which begin with the node at fault.

use godot::global::{push_error, push_warning};
use godot::prelude::*;

/// The node's path, as far as it has one.
pub fn label(node: &Node) -> String {
    if !node.is_inside_tree() {
        let name = node.get_name();
        return if name.is_empty() { node.get_class().to_string() } else { name.to_string() };
    }
    let path = node.get_path().to_string();
    path.strip_prefix("/root/").unwrap_or(&path).to_owned()
}

pub fn error(text: &str) {
    push_error(&[text.to_variant()]);
}

pub fn warning(text: &str) {
    push_warning(&[text.to_variant()]);
}

pub fn error_at(node: &Node, text: &str) {
    error(&format!("{}: {text}", label(node)));
}

/// Whether a number is at least `least`. If not, it says why the property keeps its value.
pub fn is_at_least(node: &Node, property: &str, value: f64, least: f64) -> bool {
    let is_good = value >= least;
    if !is_good {
        error_at(node, &format!("{property} must be {least} or more, and {value} is ignored."));
    }
    is_good
}

/// Whether this is the main thread, the only one that may touch agents. If not, it says so.
pub fn is_on_main_thread() -> bool {
    let is_main = godot::sys::is_main_thread();
    if !is_main {
        error("GOAP agents and facts can be used on the main thread only. Use call_deferred().");
    }
    is_main
}
