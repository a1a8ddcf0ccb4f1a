//! The project settings under `goap/`, which are the defaults of `GoapServer`.

use std::time::Duration;

use goap_agent::Settings;
use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;

const WORKER_THREADS: &str = "goap/worker_threads";
const FRAME_BUDGET: &str = "goap/frame_budget_usec";
const DETERMINISTIC: &str = "goap/deterministic";

/// A web page starts its few threads beforehand, and Godot wants most of them. One beyond those starts
/// only once the frame has ended, so joining it sooner would hang the page.
const MOST_THREADS: usize =
    if cfg!(target_family = "wasm") { cfg!(target_feature = "atomics") as usize } else { 64 };
const MOST_AUTOMATIC_THREADS: usize = 4;
const LONGEST_BUDGET_USEC: i64 = 60_000_000;

/// A setting that keeps its default is never written to `project.godot`.
pub fn register() {
    let budget = Settings::default().frame_budget.as_micros() as i64;
    declare(WORKER_THREADS, (-1).to_variant(), &format!("-1,{MOST_THREADS}"));
    declare(FRAME_BUDGET, budget.to_variant(), "0,16000,1,or_greater,suffix:µs");
    declare(DETERMINISTIC, false.to_variant(), "");
}

fn declare(name: &str, default: Variant, range: &str) {
    let mut settings = ProjectSettings::singleton();
    if !settings.has_setting(name) {
        settings.set_setting(name, &default);
    }
    settings.set_initial_value(name, &default);
    settings.set_as_basic(name, true);
    let hint = if range.is_empty() { PropertyHint::NONE } else { PropertyHint::RANGE };
    let info: VarDictionary = vdict! {
        "name" => name,
        "type" => default.get_type().ord(),
        "hint" => hint.ord(),
        "hint_string" => range,
    };
    settings.add_property_info(&info);
}

pub fn read() -> Settings {
    let get = |name| ProjectSettings::singleton().get_setting_with_override(name);
    let number = |name| get(name).try_to_relaxed::<i64>().ok();
    Settings {
        worker_threads: threads(number(WORKER_THREADS).unwrap_or(-1)),
        frame_budget: number(FRAME_BUDGET).map_or(Settings::default().frame_budget, budget),
        deterministic: get(DETERMINISTIC).booleanize(),
    }
}

/// Below 0, one for each core that the game's own thread leaves.
pub fn threads(count: i64) -> usize {
    let wanted = usize::try_from(count).unwrap_or_else(|_| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        (cores - 1).clamp(1, MOST_AUTOMATIC_THREADS)
    });
    wanted.min(MOST_THREADS)
}

pub fn budget(usec: i64) -> Duration {
    Duration::from_micros(usec.clamp(0, LONGEST_BUDGET_USEC) as u64)
}
