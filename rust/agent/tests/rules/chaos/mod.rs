//! Seeded games in which anything may happen at any moment, also inside hooks and signals.
//!
//! The fake itself holds the rules to one stop for each start. Set `PROPTEST_CASES` for a long run.

mod mischief;
mod stage;

use goap_agent::Footprint;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::fake::*;
use mischief::{Deed, deeds};
use stage::Stage;

fn config(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |it| it.parse().unwrap());
    let rng_seed = RngSeed::Fixed(u64::from(cases));
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Plays a game to its end, and returns its story.
fn play(deeds: &[Deed], deterministic: bool, threads: usize, is_lazy: bool) -> Vec<String> {
    begin();
    tune(|it| (it.deterministic, it.worker_threads) = (deterministic, threads));
    serve_lazily(is_lazy);
    let stage = Stage::new();
    for deed in deeds {
        stage.commit(deed);
        frames(deed.pause);
        stage.check_claims();
    }
    stage.check_nobody_dawdles();
    stage.restore_order();
    run_until(|| stage.is_finished());
    stage.check_nobody_dawdles();
    stage.check_no_claim_is_left();

    let story = story();
    stage.clear();
    frames(3);
    state(|it| it.stop_workers());
    assert_eq!(state(|it| it.footprint()), Footprint::default());
    assert!(messages().iter().all(|it| !it.contains("inside the addon")), "{:?}", messages());
    story
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn the_rules_hold_whatever_a_game_does(deeds in deeds(), is_lazy: bool) {
        play(&deeds, true, 0, is_lazy);
    }

    #[test]
    fn the_rules_hold_while_searches_span_frames(deeds in deeds(), threads in 0..3usize, is_lazy: bool) {
        play(&deeds, false, threads, is_lazy);
    }
}

proptest! {
    #![proptest_config(config(8))]

    #[test]
    fn a_deterministic_game_is_the_same_on_any_number_of_threads(deeds in deeds()) {
        let [none, one, eight] = [0, 1, 8].map(|threads| play(&deeds, true, threads, false));
        prop_assert!(none == one && none == eight);
    }
}
