//! Notices script errors in hooks, which the engine only logs.
//!
//! A logger may be called on any thread, where a Rust class may not be, so it is a small script.

use std::cell::{Cell, RefCell};

use godot::classes::{GDScript, Logger, Os};
use godot::prelude::*;

const SOURCE: &str = "extends Logger

var count := 0

func _log_error(
	_function: String, _file: String, _line: int, _code: String, _rationale: String,
	_notify: bool, type: int, _traces: Array[ScriptBacktrace]
) -> void:
	if type == ERROR_TYPE_SCRIPT and OS.get_thread_caller_id() == OS.get_main_thread_id():
		count += 1
";

/// It is started at first need, and never in a release export, which logs no script errors.
pub struct ScriptErrors {
    logger: RefCell<Option<Gd<Logger>>>,
    may_start: Cell<bool>,
    count: StringName,
}

impl Default for ScriptErrors {
    fn default() -> Self {
        let may_start = Os::singleton().is_debug_build().into();
        Self { logger: RefCell::new(None), may_start, count: "count".into() }
    }
}

pub struct Watch<'a> {
    errors: &'a ScriptErrors,
    before: i64,
}

impl Watch<'_> {
    pub fn has_seen_any(&self) -> bool {
        self.errors.count() > self.before
    }
}

impl ScriptErrors {
    pub fn watch(&self) -> Watch<'_> {
        if self.may_start.take() {
            let mut script = GDScript::new_gd();
            script.set_source_code(SOURCE);
            script.reload();
            let logger = script.instantiate(&[]).try_to::<Gd<Logger>>().ok();
            if let Some(logger) = &logger {
                Os::singleton().add_logger(logger);
            }
            self.logger.replace(logger);
        }
        Watch { errors: self, before: self.count() }
    }

    fn count(&self) -> i64 {
        self.logger.borrow().as_ref().and_then(|it| it.get(&self.count).try_to().ok()).unwrap_or(0)
    }

    pub fn stop(&self) {
        self.may_start.set(false);
        if let Some(logger) = self.logger.take() {
            Os::singleton().remove_logger(&logger);
        }
    }
}
