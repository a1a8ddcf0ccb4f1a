//! Compiling and searching keep to the limit on memory.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Arc;

use goap_planner::embed::{ALGORITHMS, Decision, NoHost, Outcome, Progress, Search, Status, Task};
use serde_json::{Value as Json, json};

// The bytes that this thread holds, and the most that it has.
thread_local!(static BYTES: Cell<(isize, isize)> = const { Cell::new((0, 0)) });

struct Metered;

#[global_allocator]
static HEAP: Metered = Metered;

fn count(change: isize) {
    let (now, most) = BYTES.get();
    BYTES.set((now + change, most.max(now + change)));
}

// SAFETY: each method passes its arguments on to the system's allocator.
unsafe impl GlobalAlloc for Metered {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the contract is the caller's own.
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        // SAFETY: the contract is the caller's own.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the contract is the caller's own.
        unsafe { System.dealloc(block, layout) }
    }
}

/// The call's result, and the most that it allocated at one time.
fn peak<T>(call: impl FnOnce() -> T) -> (T, usize) {
    BYTES.set((0, 0));
    (call(), BYTES.get().1 as usize)
}

fn problem(actions: impl Iterator<Item = Json>, goal: &[&str], objects: Vec<Json>) -> Decision {
    let named = actions.enumerate().map(|(index, mut action)| {
        action["name"] = format!("a{index}").into();
        action
    });
    let file = json!({
        "format": 1, "state": {"at": "r0", "gold": 10}, "here": [0, 0], "speed": 10,
        "objects": objects, "actions": Vec::from_iter(named), "goal": goal,
    });
    Decision::read(file.to_string().as_bytes()).unwrap()
}

fn rooms(count: usize) -> Decision {
    let go = |room: usize| json!({"requires": [format!("at == 'r{room}'")], "effects": [format!("at = 'r{}'", (room + 1) % count)]});
    problem((0..count).map(go), &["at == 'r1'"], Vec::new())
}

fn levels(count: usize) -> Decision {
    let train = |level| json!({"requires": [format!("gold >= {level}")], "effects": ["gold += 1"]});
    problem((0..count).map(train), &["gold >= 12"], Vec::new())
}

fn search(task: &Arc<Task>, decision: &Decision) -> Outcome {
    let mut search = Search::default();
    search.start(task, &decision.snapshot, decision.options);
    loop {
        if let Progress::Done(outcome) = search.step(u32::MAX, &mut NoHost) {
            return outcome;
        }
    }
}

#[test]
fn compiling_grows_in_step_with_the_actions_and_values() {
    for domain in [rooms, levels] {
        let [small, large] = [500, 4_000].map(|count| {
            let decision = domain(count);
            let (task, bytes) = peak(|| Task::compile(&decision.actions, &decision.goal));
            assert!(search(&Arc::new(task), &decision).is_cheapest);
            bytes
        });
        assert!(large < 10 * small, "{small} bytes, then {large}");
    }
}

#[test]
fn a_task_compiles_within_its_limit_or_is_refused_with_the_cause() {
    for decision in [rooms(2_000), levels(2_000)] {
        let statuses = [1, 5].map(|mebibytes: usize| {
            let limit = mebibytes << 20;
            let (task, bytes) =
                peak(|| Task::compile_within(&decision.actions, &decision.goal, limit));
            assert!(bytes <= limit, "{bytes} bytes of {limit}");
            let Outcome { status, reason, .. } = search(&Arc::new(task), &decision);
            assert!(status == Status::Found || reason.contains("2000 actions would take about"));
            status
        });
        assert_eq!(statuses, [Status::Limit, Status::Found]);
    }
}

/// Wide states, many successors and objects whose facts change, under a goal that no plan meets and
/// no analysis rules out.
fn endless(random: &mut fastrand::Rng) -> Decision {
    let (items, objects) = (random.usize(1..400), random.usize(..60) * random.usize(..2));
    let trade = (0..items).flat_map(|item| {
        [
            json!({"effects": [format!("item{item} += 1")]}),
            json!({"requires": [format!("item{item} > 0")], "effects": [format!("item{item} -= 1"), "gold += 2"]}),
        ]
    });
    let dig = json!({"target_group": "holes", "walks": true, "max_targets": 0, "requires": ["target.depth < 99"], "effects": ["target.depth += 1", "gold += 2"]});
    let hole =
        |index| json!({"name": format!("h{index}"), "groups": ["holes"], "position": [index, 0]});
    problem(
        trade.chain((objects > 0).then_some(dig)),
        &["gold % 2 == 1"],
        (0..objects).map(hole).collect(),
    )
}

#[test]
fn every_algorithm_keeps_to_the_limit_on_random_endless_domains() {
    for seed in 0..14 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut decision = endless(&mut random);
        let limit = random.usize(500_000..1_500_000);
        decision.options.algorithm = ALGORITHMS[seed as usize % ALGORITHMS.len()].1;
        decision.options.max_memory = limit;
        let task = Arc::new(Task::compile(&decision.actions, &decision.goal));
        let (outcome, bytes) = peak(|| search(&task, &decision));
        assert!(outcome.reason.contains("memory limit"), "seed {seed}: {outcome:?}");
        // The limit is on what is in use, and a list that grows reserves up to twice that.
        assert!(bytes <= 2 * limit, "seed {seed}: {bytes} bytes of {limit}");
    }
}
