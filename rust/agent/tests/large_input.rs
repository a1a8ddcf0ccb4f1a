//! What is too large, or no trace, is refused in little memory.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use goap_agent::trace::{History, Moment, Report, Request};

thread_local!(static BYTES: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static HEAP: Counting = Counting;

// SAFETY: both methods pass their arguments on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BYTES.set(BYTES.get() + layout.size());
        // SAFETY: the contract is the caller's own.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the contract is the caller's own.
        unsafe { System.dealloc(block, layout) }
    }
}

#[track_caller]
fn assert_refused_cheaply(read: impl FnOnce() -> String, cause: &str) {
    let before = BYTES.get();
    let refusal = read();
    assert!(refusal.contains(cause), "{refusal}");
    assert!(BYTES.get() - before < 1 << 16, "{} bytes", BYTES.get() - before);
}

#[test]
fn a_large_file_is_refused_before_it_is_built() {
    let list = format!("[{}0]", "0,".repeat(5_000_000));
    let files = [
        ("[LIST, 1]", "is no GOAP trace"),
        (r#"{"kind": LIST}"#, "is no GOAP trace"),
        (r#"{"format": LIST}"#, "is no GOAP trace"),
        (r#"{"kind": "goap-trace", "format": 1, "samples": LIST}"#, "more than 4000000 values"),
    ];
    for (shape, cause) in files {
        let file = shape.replace("LIST", &list);
        assert_refused_cheaply(|| History::load(file.as_bytes()).unwrap_err().to_string(), cause);
    }
}

#[test]
fn a_large_message_is_neither_read_nor_sent() {
    let json = format!(r#"{{"type": "look", "more": [{}0]}}"#, "0,".repeat(4_000_000));
    assert_refused_cheaply(|| Request::from_json(&json).unwrap_err(), "limit of 1 MiB");
    assert_refused_cheaply(|| Report::from_json(&json).unwrap_err(), "limit of 7 MiB");
    let report = Report::Present { agent: "1".into(), name: json, moment: Moment::default() };
    let sent = Report::from_json(&report.to_json());
    assert!(matches!(sent, Ok(Report::Refusal { text }) if text.contains("limit of 7 MiB")));
}
