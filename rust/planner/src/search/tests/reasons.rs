//! Each way of having no plan, and its words.

use std::sync::Arc;

use super::setup::{Setup, action, at, costing, expression, finish};
use crate::embed::*;

#[track_caller]
fn check(setup: &Setup, status: Status, reason: &str) {
    let outcome = setup.solve();
    assert_eq!((outcome.status, &*outcome.reason), (status, reason));
}

#[track_caller]
fn no_plan(setup: &Setup, reason: &str) {
    check(setup, Status::NoPlan, reason);
}

fn dinner() -> Setup {
    let actions = [
        action("Dine", "stew; hungry", "fed = true"),
        action("Cook", "flame", "stew = true"),
        action("Spark", "flint", "flame = true"),
    ];
    Setup::new("fed", actions).fact("hungry", true)
}

fn bedroom(requires: &str) -> (Setup, ObjectId) {
    let sleep =
        Action { claims_target: true, ..at("beds", action("Sleep", requires, "rested = true")) };
    let mut setup = Setup::new("rested", [sleep]);
    let bed = setup.add("beds", "Bunk", (-5.0, 0.0), &[]);
    (setup, bed)
}

#[test]
fn a_missing_fact_is_traced_from_the_goal() {
    no_plan(
        &dinner(),
        "Dine needs stew, Cook needs flame, Spark needs flint, and nothing provides flint",
    );
    no_plan(&Setup::new("not cursed", []).fact("cursed", true), "nothing clears cursed");
    no_plan(
        &Setup::new("at == 'inn'", []).fact("at", "home"),
        "nothing provides at == 'inn' (at is \"home\")",
    );
}

#[test]
fn the_tree_marks_what_blocks_and_notes_the_root_cause() {
    fn lines(tree: &WhyNot, depth: usize) -> String {
        let own = format!(
            "{}{:?} {} {} {}\n",
            " ".repeat(depth),
            tree.kind,
            tree.label,
            tree.blocked,
            tree.note
        );
        tree.children
            .iter()
            .fold(own.replace(" \n", "\n"), |text, child| text + &lines(child, depth + 1))
    }
    let mut search = Search::default();
    dinner().start(&mut search);
    finish(&mut search, 100, &mut NoHost);
    let expected = "Goal Goal true
 Condition fed true
  Action Dine true
   Condition stew true
    Action Cook true
     Condition flame true
      Action Spark true
       Condition flint true nothing provides flint
   Condition hungry false
";
    assert_eq!(lines(&search.why_not().unwrap(), 0), expected);
}

#[test]
fn a_long_chain_is_shortened_and_overflows_no_stack() {
    let link = |n| action(&format!("A{n}"), &format!("f{}", n + 1), &format!("f{n} = true"));
    let reason = Setup::new("f0", (0..3_000).map(link)).solve().reason;
    assert!(reason.starts_with("A0 needs f1, ") && reason.len() < 300, "{reason}");
}

#[test]
fn a_number_that_cannot_get_there_says_how_far_it_gets() {
    let actions =
        [action("Buy", "gold >= 20", "sword = true"), action("Beg", "gold < 10", "gold += 1")];
    no_plan(
        &Setup::new("sword", actions.clone()),
        "Buy needs gold >= 20, and gold cannot get above 10",
    );
    no_plan(
        &Setup::new("sword", [actions[0].clone()]).fact("gold", 3.0),
        "Buy needs gold >= 20, and nothing raises gold from 3",
    );
    let eat = action("Eat", "", "hunger = max(hunger - 1, 2)");
    no_plan(&Setup::new("hunger <= 0", [eat]).fact("hunger", 50.0), "hunger cannot get below 2");
    let sell = action("Sell", "eggs > 0", "eggs -= 1; gold += 1");
    no_plan(
        &Setup::new("gold >= 5", [sell]).fact("eggs", 2.0),
        "no order of actions raises gold far enough",
    );
}

#[test]
fn conditions_that_exclude_each_other_are_named() {
    let actions = [action("Eat", "cake", "cake = false; fed = true")];
    no_plan(
        &Setup::new("fed; cake", actions).fact("cake", true),
        "no order of actions meets fed and cake together",
    );
}

#[test]
fn a_group_may_be_empty_unnoticed_or_unsuitable() {
    no_plan(
        &Setup::new("rested", bedroom("").0.actions.iter().map(|it| (**it).clone())),
        "Sleep has no target: the group \"beds\" is empty",
    );
    let (mut setup, _) = bedroom("");
    setup.snapshot.known = Some(Arc::default());
    no_plan(&setup, "Sleep has noticed no suitable target in the group \"beds\"");
    no_plan(
        &bedroom("target.soft").0,
        "Sleep needs target.soft, which no target in the group \"beds\" meets",
    );
    let go = Action {
        targeting: Targeting::Fact(expression("home")),
        ..action("Go", "", "safe = true")
    };
    no_plan(&Setup::new("safe", [go]), "Go has no target: home holds no object or position");
}

#[test]
fn an_action_that_reaches_through_an_empty_fact_points_to_what_would_fill_it() {
    let actions = [
        at(
            "shelves",
            action("Shelve", "target.kind == holding.kind", "holding = null; done = true"),
        ),
        at("loot", action("PickUp", "", "holding = target")),
    ];
    let mut setup = Setup::new("done", actions);
    setup.add("shelves", "Shelf", (1.0, 1.0), &[("kind", "gem".into())]);
    no_plan(&setup, "Shelve needs holding, and PickUp has no target: the group \"loot\" is empty");
    let ruby = setup.add("loot", "Ruby", (-5.0, 0.0), &[("kind", "gem".into())]);
    setup.snapshot.travel = Travel::Paths { least_per_unit: 1.0 };
    no_plan(&setup, "Shelve needs holding, and PickUp has no path to Ruby");
    setup.object(ruby).position = None;
    setup.object(ruby).facts.set(Name::new("kind"), "ore".into());
    no_plan(
        &setup,
        "Shelve needs target.kind == holding.kind, which no target in the group \"shelves\" meets",
    );
}

#[test]
fn a_claimed_target_names_its_holder() {
    let (mut setup, bed) = bedroom("");
    setup.object(bed).claimed_by = Some("Bob".into());
    no_plan(&setup, "Sleep's target Bunk is claimed by Bob");
}

#[test]
fn no_path_names_the_target() {
    let (mut setup, _) = bedroom("");
    setup.snapshot.travel = Travel::Paths { least_per_unit: 1.0 };
    no_plan(&setup, "Sleep has no path to Bunk");
}

#[test]
fn a_lambda_or_a_script_function_that_refuses_is_named() {
    let (mut setup, _) = bedroom("");
    Arc::make_mut(&mut setup.actions[0]).lambdas = 1;
    no_plan(&setup, "Sleep's lambda refuses for Bunk");
    let setup = Setup::new("inside", [action("Enter", "even(x)", "inside = true")]).fact("x", 1.0);
    no_plan(&setup, "Enter needs even(x), which is never true");
}

#[test]
fn a_barred_step_gives_the_bar_s_reason() {
    let (mut setup, bed) = bedroom("");
    setup.snapshot.bars.push(Bar {
        action: 0,
        target: Some(Value::Object(bed)),
        reason: "has just failed".into(),
    });
    no_plan(&setup, "Sleep on Bunk has just failed");
    let mut setup = dinner().fact("flint", true);
    setup.snapshot.bars.push(Bar { action: 1, target: None, reason: "is cooling down".into() });
    no_plan(&setup, "Dine needs stew, and Cook is cooling down");
}

#[test]
fn an_expression_with_no_answer_says_why() {
    let only = |action| Setup::new("done", [action]);
    no_plan(
        &only(action("Use", "tool.sharp", "done = true")),
        "Use needs tool.sharp, and tool.sharp has no answer: it reaches for \"sharp\" through something that is null or no object",
    );
    no_plan(
        &only(action("Share", "", "done = true; each = 6 / guests")),
        "Share's effect each = 6 / guests has no answer: its result is not a finite number",
    );
    no_plan(
        &only(costing("1 / luck", action("Try", "", "done = true"))),
        "Try's cost 1 / luck has no answer: its result is not a finite number",
    );
    no_plan(
        &only(costing("luck - 1", action("Try", "", "done = true"))),
        "Try's cost luck - 1 is negative",
    );
}

#[test]
fn max_steps_that_is_too_short_is_named() {
    let mut setup = dinner().fact("flint", true);
    setup.goal.max_steps = 2;
    no_plan(
        &setup,
        "max_steps is 2, and no plan that short meets fed: Dine needs stew, and Cook needs flame",
    );
}

#[test]
fn a_limit_is_named_with_what_was_still_unmet() {
    let mut setup = Setup::new(
        "gold == 7; alive",
        [action("Beg", "", "gold += 2"), action("Give", "", "gold -= 2")],
    )
    .fact("alive", true);
    setup.options.max_expansions = 50;
    check(
        &setup,
        Status::Limit,
        "the search reached its limit of 50 expansions before it could meet gold == 7",
    );
    (setup.options.max_expansions, setup.options.max_memory) = (u64::MAX, 1 << 20);
    check(
        &setup,
        Status::Limit,
        "the search reached its memory limit of 1 MiB before it could meet gold == 7",
    );
}
