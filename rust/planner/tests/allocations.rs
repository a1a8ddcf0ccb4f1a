//! A warm search allocates nothing but its plan.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Arc;

use goap_planner::embed::{Decision, NoHost, Progress, Search, Status, Task, Travel};

thread_local!(static BLOCKS: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static HEAP: Counting = Counting;

// SAFETY: both methods pass their arguments on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BLOCKS.set(BLOCKS.get() + 1);
        // SAFETY: the contract is the caller's own.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the contract is the caller's own.
        unsafe { System.dealloc(block, layout) }
    }
}

/// The blocks that the second of two searches allocates.
fn warm_blocks(decision: &Decision, releases: bool) -> usize {
    let (task, mut search) =
        (Arc::new(Task::compile(&decision.actions, &decision.goal)), Search::default());
    let mut run = || {
        let before = BLOCKS.get();
        search.start(&task, &decision.snapshot, decision.options);
        let progress = search.step(u32::MAX, &mut NoHost);
        assert!(matches!(progress, Progress::Done(outcome) if outcome.status == Status::Found));
        if releases {
            search.release();
        }
        BLOCKS.get() - before
    };
    assert!(run() > 1);
    run()
}

#[test]
fn with_flags_and_numbers() {
    let cases = [
        include_str!("cases/soldier.json"),
        include_str!("cases/cake.json"),
        include_str!("cases/survival.json"),
    ];
    for case in cases {
        assert_eq!(warm_blocks(&Decision::read(case.as_bytes()).unwrap(), false), 1);
    }
}

#[test]
fn with_objects_and_travel_even_after_a_release() {
    let object = |index: usize| {
        let group = ["loot", "shelves"][index % 2];
        serde_json::json!({"name": format!("o{index}"), "groups": [group], "position": [index * 37 % 101, index], "facts": {"kind": "gem"}})
    };
    let file = serde_json::json!({
        "format": 1, "state": {"kind": "gem", "holding": null}, "here": [0, 0], "speed": 10,
        "objects": (0..200).map(object).collect::<Vec<_>>(),
        "actions": [
            {"name": "take", "target_group": "loot", "walks": true,
             "requires": ["holding == null", "not target.sorted"], "effects": ["holding = target"]},
            {"name": "shelve", "target_group": "shelves", "walks": true, "requires": ["target.kind == holding.kind"],
             "effects": ["holding.sorted = true", "holding = null", "shelved += 1"]},
        ],
        "goal": ["shelved > initial(shelved) + 1"],
    });
    let mut decision = Decision::read(file.to_string().as_bytes()).unwrap();
    assert_eq!(warm_blocks(&decision, true), 1);
    Arc::make_mut(&mut decision.snapshot).travel = Travel::Paths { least_per_unit: 1.0 };
    assert_eq!(warm_blocks(&decision, true), 1);
}
