//! Counts allocations, and caps the memory of planners that grow without bound.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// The exit code of a process that passed its cap.
pub const OVER_CAP: i32 = 77;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    /// The bytes that may still be taken.
    static ROOM: Cell<i64> = const { Cell::new(i64::MAX / 2) };
}

struct Metered;

#[global_allocator]
static HEAP: Metered = Metered;

#[inline]
fn take(bytes: i64) {
    ALLOCATIONS.set(ALLOCATIONS.get() + 1);
    ROOM.set(ROOM.get() - bytes);
    if ROOM.get() < 0 {
        // Exiting may allocate.
        ROOM.set(i64::MAX / 2);
        std::process::exit(OVER_CAP);
    }
}

// SAFETY: every call goes to the system's allocator unchanged, and nothing here unwinds.
unsafe impl GlobalAlloc for Metered {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        take(layout.size() as i64);
        // SAFETY: the caller keeps this same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        take(size as i64 - layout.size() as i64);
        // SAFETY: the caller keeps this same contract.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        ROOM.set(ROOM.get() + layout.size() as i64);
        // SAFETY: the caller keeps this same contract.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Ends the process when this thread has taken that many more bytes.
pub fn cap(bytes: i64) {
    ROOM.set(bytes);
}

/// How many times the call allocates or grows a block.
pub fn allocations<T>(call: impl FnOnce() -> T) -> u64 {
    let before = ALLOCATIONS.get();
    std::hint::black_box(call());
    ALLOCATIONS.get() - before
}
