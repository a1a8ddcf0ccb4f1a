//! Noises and the like, which the game makes.

use goap_planner::embed::{Name, Position};
use godot::prelude::*;

use crate::host::Body;
use crate::nodes::GoapWorld;
use crate::runtime::runtime;
use crate::tree::subject;
use crate::values::is_finite;
use crate::{arguments, report};

/// The error is a sentence, which names the method.
pub fn emit_stimulus(source: &Variant, kind: &StringName, radius: f64) -> Result<(), String> {
    let source = subject(arguments::node(source, "emit_stimulus")?);
    if radius.is_nan() || radius < 0.0 {
        return Err(format!("emit_stimulus needs a radius of 0 or more, and got {radius}."));
    } else if !report::is_on_main_thread() {
        return Ok(());
    }
    let (runtime, body) = (runtime(), Body::of(source.clone()));
    let Some(at) =
        source.is_inside_tree().then(|| body.position()).flatten().filter(|it| is_finite(*it))
    else {
        return Err(format!(
            "emit_stimulus needs a Node2D or Node3D inside the tree, and \"{}\" is none.",
            source.get_name()
        ));
    };
    let space = runtime.note_space(&body);
    let at = Position { space: if runtime.spaces.borrow().is_split() { space } else { 0 }, ..at };
    let (world, kind) = (GoapWorld::around(&runtime, &source), Name::new(&kind.to_string()));
    runtime.request(move |session| session.emit_stimulus((world, at), kind, radius));
    Ok(())
}
