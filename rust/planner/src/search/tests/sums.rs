//! Goals on `sum`.

use super::setup::{Setup, action, at};
use crate::embed::*;

fn stacks(goal: &str, effect: &str) -> Setup {
    let work = Action { walks: false, ..at("stacks", action("Work", "", effect)) };
    let mut setup = Setup::new(goal, [work, action("Hum", "", "tunes += 1")]);
    for (name, n) in [("A", 1.0), ("B", 2.0), ("C", 0.0), ("D", 3.0)] {
        setup.add("stacks", name, (n as f32, 0.0), &[("n", n.into())]);
    }
    setup
}

#[test]
fn a_total_is_approached_without_trying_every_way_to_spread_it() {
    let outcome = stacks("sum('stacks', it.n) >= 46", "target.n += 2").solve();
    assert_eq!((outcome.status, outcome.cost), (Status::Found, 20.0));
    assert!(outcome.expansions < 100, "{}", outcome.expansions);
}

#[test]
fn a_total_that_nothing_raises_is_proved_out_of_reach() {
    for effect in ["target.n -= 1", "target.n = 2"] {
        let outcome = stacks("sum('stacks', it.n) >= 10", effect).solve();
        assert_eq!(outcome.status, Status::NoPlan, "{outcome:?}");
        assert!(outcome.reason.contains("sum('stacks', it.n) >= 10"), "{}", outcome.reason);
    }
}

#[test]
fn a_member_that_holds_text_leaves_the_total_with_no_answer() {
    let mut setup = stacks("sum('stacks', it.n) >= 1", "");
    setup.add("stacks", "Odd", (0.0, 0.0), &[("n", "many".into())]);
    let reason = setup.solve().reason;
    assert!(reason.contains("has no answer: it uses text"), "{reason}");
}
