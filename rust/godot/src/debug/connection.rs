//! Answers viewers: the editor, over Godot's debugger connection, and overlays in the game.

use goap_agent::trace::{PROTOCOL, Report, Request, Viewer};
use godot::classes::{Engine, EngineDebugger};
use godot::prelude::*;

use crate::runtime::runtime;

/// What the names of the addon's debugger messages start with.
const CAPTURE: &str = "goap";

/// An overlay goes by its instance id, which is never 0.
const EDITOR: Viewer = Viewer(0);

/// The name of the one message that goes either way. It carries a request or a report, as JSON.
pub fn channel() -> String {
    format!("{CAPTURE}:{PROTOCOL}")
}

/// The reports that a request leads to.
pub fn serve(viewer: Viewer, json: &str) -> Vec<String> {
    let refusal = |text: String| vec![Report::Refusal { text }.to_json()];
    let request = match Request::from_json(json) {
        Ok(request) => request,
        Err(error) => return refusal(format!("The game cannot read the request: {error}.")),
    };
    let runtime = runtime();
    // An overlay says this as it leaves the tree, when no script may run.
    if request == Request::Unwatch {
        runtime.debugger.unwatch(&mut runtime.state(), viewer);
        return Vec::new();
    }
    let reports = runtime.consult(|session| runtime.debugger.serve(session, viewer, &request));
    reports.unwrap_or_else(|| refusal("The game is too deep in script to answer.".into()))
}

/// Starts to answer the editor, in a game that runs under its debugger.
pub fn listen() {
    let mut debugger = EngineDebugger::singleton();
    if debugger.is_active() && !Engine::singleton().is_editor_hint() {
        debugger.register_message_capture(CAPTURE, &Callable::from_fn(CAPTURE, capture));
    }
}

pub fn stop_listening() {
    let mut debugger = EngineDebugger::singleton();
    if debugger.has_capture(CAPTURE) {
        debugger.unregister_message_capture(CAPTURE);
    }
}

/// The data is a request, and whether the game has stopped at a breakpoint.
fn capture(arguments: &[&Variant]) -> bool {
    let [version, data] = arguments else { return false };
    let data = data.try_to::<VarArray>().unwrap_or_default();
    let Some(request) = data.get(0).filter(|_| version.to_string() == PROTOCOL.to_string()) else {
        // By the name of any answer, an editor with another version learns of that.
        EngineDebugger::singleton().send_message(&channel(), &VarArray::new());
        return true;
    };
    let answer = Callable::from_fn("goap_answer", move |_| {
        for report in serve(EDITOR, &request.to_string()) {
            EngineDebugger::singleton().send_message(&channel(), &varray![report]);
        }
    });
    // Godot also delivers messages between two lines of a running script, whose state may then be
    // half written. At a breakpoint, though, nothing deferred would run.
    if data.get(1).is_some_and(|is_stopped| is_stopped.booleanize()) {
        answer.call(&[]);
    } else {
        answer.call_deferred(&[]);
    }
    true
}
