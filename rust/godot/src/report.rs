//! Messages to the game's developer, which begin with the node at fault.
//!
//! A message runs the game's loggers, which are script and may read any node. So code that has a
//! node mutably bound, and may report, does its work through [`holding`].

use std::cell::RefCell;
use std::mem::ManuallyDrop;

use godot::global::{push_error, push_warning};
use godot::obj::WithBaseField;
use godot::prelude::*;

type Message = (fn(&[Variant]), String);

thread_local! {
    // With no destructor, which would keep the library loaded. It is empty between calls.
    static HELD: ManuallyDrop<RefCell<Option<Vec<Message>>>> =
        const { ManuallyDrop::new(RefCell::new(None)) };
}

/// Does work on a node that is mutably bound. Its messages follow once script may read the node.
pub fn holding<T: WithBaseField>(node: &mut T, work: impl FnOnce(&mut T)) {
    /// Ends the holding, even in a panic.
    struct Outermost;
    impl Drop for Outermost {
        fn drop(&mut self) {
            HELD.with(|held| held.take());
        }
    }
    if HELD.with(|held| held.borrow().is_some()) {
        return work(node);
    }
    let _outermost = Outermost;
    HELD.with(|held| held.replace(Some(Vec::new())));
    work(node);
    for message in HELD.with(|held| held.take()).unwrap_or_default() {
        let _readable = node.base_mut();
        send(message);
    }
}

fn send((log, text): Message) {
    let unheld = HELD.with(|held| match &mut *held.borrow_mut() {
        Some(held) => {
            held.push((log, text));
            None
        }
        None => Some(text),
    });
    if let Some(text) = unheld {
        log(&[text.to_variant()]);
    }
}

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
    send((push_error, text.into()));
}

pub fn warning(text: &str) {
    send((push_warning, text.into()));
}

pub fn error_at(node: &Node, text: &str) {
    error(&format!("{}: {text}", label(node)));
}

/// Says why a node that is mutably bound keeps a value.
pub fn refuse(node: &mut impl WithBaseField<Base = Node>, text: &str) {
    holding(node, |node| error_at(&node.base(), text));
}

/// Whether a number is at least `least`. If not, it says why the property keeps its value.
pub fn is_at_least(
    node: &mut impl WithBaseField<Base = Node>,
    property: &str,
    value: f64,
    least: f64,
) -> bool {
    let is_good = value >= least;
    if !is_good {
        refuse(node, &format!("{property} must be {least} or more, and {value} is ignored."));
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
