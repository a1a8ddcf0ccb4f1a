//! `goap check`.

use crate::support::{CAKE, ENDLESS, NO_KEY, Ran, edited, round, with_files, with_keys};

fn check(names: &str) -> Ran {
    let files = [
        ("cake", CAKE.to_owned()),
        ("no_key", NO_KEY.to_owned()),
        ("partial", with_keys(NO_KEY, r#""allow_partial": true"#)),
        ("silent", edited(CAKE, r#"{"cost": 5}"#, "{}")),
        ("slip", edited(CAKE, "at == 'home'", "at == 'home' and not hungr")),
        ("too_low", edited(CAKE, r#"{"cost": 5}"#, r#"{"cost": 4.999}"#)),
        ("too_high", edited(CAKE, r#"{"cost": 5}"#, r#"{"cost": 6}"#)),
        ("solvable", edited(CAKE, r#"{"cost": 5}"#, r#"{"unsolvable": true}"#)),
        ("unsolvable", edited(NO_KEY, r#"{"unsolvable": true}"#, r#"{"cost": 2}"#)),
        ("any_plan", edited(CAKE, r#"{"cost": 5}"#, r#"{"unsolvable": false}"#)),
        ("planless", edited(NO_KEY, r#""unsolvable": true"#, r#""unsolvable": false"#)),
        ("endless", with_keys(ENDLESS, r#""search": {"max_expansions": 50}"#)),
        ("unproven", round()),
        ("cut", CAKE[..50].to_owned()),
    ];
    with_files(&files, &format!("check {names}"))
}

#[test]
fn each_file_gets_a_line_and_an_exit_code() {
    let lines = [
        ("cake", 0, "ok     cake: cost 5 ("),
        ("no_key", 0, "ok     no_key: no plan: "),
        ("partial", 0, "ok     partial: no plan: "),
        ("silent", 0, "ok     silent: no `expect`; cost 5 ("),
        ("too_low", 1, "FAIL   too_low: expected cost 4.999, but found cost 5 ("),
        ("too_high", 1, "FAIL   too_high: expected cost 6, but found cost 5 ("),
        ("solvable", 1, "FAIL   solvable: expected no plan, but found cost 5 ("),
        ("unsolvable", 1, "FAIL   unsolvable: expected cost 2, but found no plan: "),
        ("any_plan", 0, "ok     any_plan: cost 5 ("),
        ("planless", 1, "FAIL   planless: expected a plan, but found no plan: "),
        ("unproven", 3, "LIMIT  unproven: expected cost 1; not proven cheapest: cost "),
        ("cut", 2, "BAD    cut\n"),
        ("missing", 2, "BAD    missing\n"),
        ("endless", 3, "LIMIT  endless: gave up: "),
    ];
    for (name, code, start) in lines {
        let ran = check(name);
        assert!(ran.code == Some(code) && ran.out.starts_with(start), "{ran:?}");
    }
}

#[test]
fn every_file_is_checked_and_the_worst_result_is_the_exit_code() {
    let runs = [("cut too_low endless", 2), ("endless too_low", 1), ("endless", 3)];
    for (names, code) in runs {
        let ran = check(&format!("{names} cake"));
        let summary = format!("1 of {} files passed\n", names.split(' ').count() + 1);
        assert!(ran.code == Some(code) && ran.out.ends_with(&summary), "{ran:?}");
    }
}

#[test]
fn a_slip_is_a_warning_and_no_failure() {
    let ran = check("slip");
    let warning = "warning: slip: action \"bake\" reads \"hungr\", which nothing declares or \
                   writes. Did you mean \"hunger\"?\n";
    assert_eq!((ran.code, &*ran.err), (Some(0), warning));
}
