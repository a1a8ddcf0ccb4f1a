//! Times calls so that other programs on the machine disturb the result little.

use std::hint::black_box;
#[cfg(not(unix))]
use std::time::Instant as Clock;

// Windows counts processor time only in steps of 16 ms.
#[cfg(unix)]
use cpu_time::ThreadTime as Clock;

/// The least length of a batch of calls, in seconds, which hides the cost of reading the clock.
const BATCH: f64 = 0.001;
/// The seconds to spend on each contestant.
const BUDGET: f64 = 0.25;
const LEAST_ROUNDS: u32 = 3;

/// Makes that many calls, and returns the seconds that they took.
pub type Batch<'a> = Box<dyn FnMut(u32) -> f64 + 'a>;

pub fn batch<'a, T>(mut call: impl FnMut() -> T + 'a) -> Batch<'a> {
    Box::new(move |calls| {
        let start = Clock::now();
        for _ in 0..calls {
            black_box(black_box(&mut call)());
        }
        start.elapsed().as_secs_f64()
    })
}

/// The seconds that one call of each takes, in its fastest batch. The contestants take turns, so
/// that all meet the same disturbances.
pub fn race<const N: usize>(mut contestants: [Batch<'_>; N]) -> [f64; N] {
    let sizes = contestants.each_mut().map(|run| {
        run(1);
        (0..31).map(|doublings| 1 << doublings).find(|&calls| run(calls) >= BATCH).unwrap_or(1)
    });
    let (mut fastest, mut spent, mut rounds) = ([f64::INFINITY; N], 0.0, 0);
    while rounds < LEAST_ROUNDS || spent < BUDGET * N as f64 {
        for ((run, &calls), fastest) in contestants.iter_mut().zip(&sizes).zip(&mut fastest) {
            let seconds = run(calls);
            *fastest = fastest.min(seconds / f64::from(calls));
            spent += seconds;
        }
        rounds += 1;
    }
    fastest
}

/// The seconds that one call takes.
pub fn time<T>(call: impl FnMut() -> T) -> f64 {
    race([batch(call)])[0]
}
