//! Holds on to each call of `_perform` that is in an `await`.
//!
//! When a script is freed mid-await, the engine clears the call's variables only if something else
//! still holds the call. Otherwise they leak, the step among them, and are reported at exit.

use godot::prelude::*;

/// How many calls are held before the first look for finished ones.
const LEAST_SWEEP: usize = 16;

#[derive(Default)]
pub struct Awaits {
    calls: Vec<Gd<Object>>,
    next_sweep: usize,
}

impl Awaits {
    /// Returns the calls that are over, to be dropped when nothing is borrowed.
    pub fn hold(&mut self, call: Gd<Object>) -> Vec<Gd<Object>> {
        self.calls.push(call);
        if self.calls.len() < self.next_sweep { Vec::new() } else { self.sweep() }
    }

    /// Takes out the calls that have resumed, or whose script is gone.
    pub fn sweep(&mut self) -> Vec<Gd<Object>> {
        let is_over = |call: &mut Gd<Object>| !call.call("is_valid", vslice![true]).booleanize();
        let over = self.calls.extract_if(.., is_over).collect();
        self.next_sweep = LEAST_SWEEP.max(2 * self.calls.len());
        over
    }
}
