//! What `explain` says for each way of being idle.

use std::time::Duration;

use goap_planner::embed::Algorithm;

use crate::choosing::chore;
use crate::claiming::sleeping;
use crate::fake::*;

/// Ann, with the goal Dinner and its action Dine.
fn hungry() -> (Node, Node, Node) {
    begin();
    let ann = agent("Ann");
    (ann, ann.goal("Dinner", "fed"), ann.action("Dine", "fed = true").lasts(10.0))
}

#[track_caller]
fn assert_says(actor: Node, goal: Node, sentence: &str) {
    frames(2);
    let log = story();
    assert_eq!(actor.explain(goal), sentence);
    assert_eq!(story(), log, "explaining changed something");
}

/// For the causes that the planner words.
#[track_caller]
fn assert_no_plan(actor: Node, goal: Node, words: &[&str]) {
    frames(2);
    let sentence = actor.explain(goal);
    assert!(sentence.starts_with("Dinner has no plan: "), "{sentence}");
    assert!(words.iter().all(|word| sentence.contains(word)), "{sentence}");
}

#[test]
fn pursued() {
    let (ann, dinner, dine) = hungry();
    object("Table", "tables", 500.0);
    dine.requires("seated");
    ann.action("Sit", "seated = true").walks_to("tables");
    let sentence = "Dinner is being pursued, with utility 1: Sit (Table), then Dine.";
    assert_says(ann, dinner, sentence);
    ann.pause(true);
    assert_says(ann, dinner, &format!("{sentence} The agent is paused."));
}

#[test]
fn outscored_or_within_the_margin() {
    let (ann, dinner, _) = hungry();
    chore(ann, "Work", "2");
    assert_says(ann, dinner, "Dinner is outscored: its utility is 1, and that of Work is 2.");
    dinner.utility("2.03");
    let sentence = "Dinner is within the margin: its utility of 2.03 does not exceed the 2 of Work \
        by more than the switch_margin of 0.05.";
    assert_says(ann, dinner, sentence);
}

#[test]
fn outscored_by_a_goal_whose_retry_is_due() {
    let (ann, dinner, dine) = hungry();
    chore(ann, "Work", "2").1.requires("tools");
    dine.requires("stew");
    frames(1);
    ann.pause(true);
    ann.replan();
    dine.requires("");
    let sentence = "Dinner is outscored: its utility is 1, and that of Work is 2. It waits while \
        Work, which had no plan, is searched again.";
    assert_eq!(ann.explain(dinner), sentence);
}

#[test]
fn outscored_by_a_hair() {
    let (ann, dinner, _) = hungry();
    chore(ann, "Work", "1.0001");
    assert_says(ann, dinner, "Dinner is outscored: its utility is 1, and that of Work is 1.0001.");
}

#[test]
fn tied() {
    let (ann, _, _) = hungry();
    let (work, _) = chore(ann, "Work", "1");
    let sentence = "Work is outscored: it ties at 1 with Dinner, which comes first in the tree.";
    assert_eq!(ann.explain(work), sentence);
    assert_says(
        ann,
        work,
        "Work is outscored: it ties at 1 with Dinner, which is already being pursued.",
    );
}

#[test]
fn waiting_for_a_step() {
    let (ann, _, dine) = hungry();
    ann.configure(|it| it.min_commit_time = 2.0);
    frames(48);
    let (work, _) = chore(ann, "Work", "2");
    assert_says(
        ann,
        work,
        "Work outscores Dinner, but must wait 1 s for the min_commit_time of Dine.",
    );
    dine.uninterruptible();
    assert_says(
        ann,
        work,
        "Work outscores Dinner, but must wait for Dine, which is not interruptible.",
    );
}

#[test]
fn invalid_disabled_or_met() {
    let (ann, dinner, _) = hungry();
    dinner.valid_when("true; hour >= 18");
    assert_says(
        ann,
        dinner,
        "Dinner is invalid: valid_when needs hour >= 18, which does not hold.",
    );
    ann.set("hour", 19.0).set("fed", true);
    assert_says(ann, dinner, "Dinner is already met.");
    assert_says(ann, dinner.enabled(false), "Dinner is disabled.");
    assert_says(ann, ann.goal("Nothing", ""), "Nothing is already met: it has no conditions.");
}

#[test]
fn worthless() {
    let (ann, dinner, _) = hungry();
    assert_says(ann, dinner.utility("-0.5"), "Dinner is not wanted: its utility is -0.5.");
    frames(2);
    let sentence = ann.explain(dinner.utility("pet.hunger"));
    assert!(sentence.starts_with("Dinner is not wanted: its utility has no answer, since "));
    let sentence = "Dinner is not wanted: its _get_utility gave no number.";
    assert_says(ann, dinner.scored_by(|_| None), sentence);
}

#[test]
fn cooling_down() {
    let (ann, dinner, dine) = hungry();
    dinner.cooldown(5.0);
    dine.lasts(0.0).cooldown(20.0);
    frames(49);
    ann.set("fed", false);
    assert_says(ann, dinner, "Dinner is cooling down for another 4 s.");
    run(5.0);
    assert_no_plan(ann, dinner, &["Dine is cooling down"]);
}

#[test]
fn a_missing_fact() {
    let (ann, dinner, dine) = hungry();
    dine.requires("stew");
    ann.action("Cook", "stew = true").requires("flame");
    ann.action("Spark", "flame = true").requires("flint");
    let sentence = "Dinner has no plan: Dine needs stew, Cook needs flame, Spark needs flint, and \
        nothing provides flint.";
    assert_says(ann, dinner, sentence);
}

#[test]
fn a_cycle() {
    let (ann, dinner, dine) = hungry();
    dine.requires("open");
    ann.action("Unlock", "open = true").requires("key");
    ann.action("Rummage", "key = true").requires("open");
    assert_no_plan(ann, dinner, &["Unlock needs key", "Rummage needs open"]);
}

#[test]
fn a_number_that_cannot_get_there() {
    let (ann, dinner, dine) = hungry();
    dine.requires("coins >= 5");
    ann.set("coins", 2.0).action("Tip", "coins -= 1");
    assert_no_plan(ann, dinner, &["coins >= 5", "2"]);
}

#[test]
fn no_target_or_none_noticed() {
    let (ann, dinner, dine) = hungry();
    dine.walks_to("tables");
    assert_no_plan(ann, dinner, &["Dine", "tables"]);
    ann.configure(|it| it.knows_all_objects = false);
    object("Table", "tables", 50.0);
    assert_no_plan(ann, dinner, &["Dine", "noticed"]);
}

#[test]
fn a_claimed_target() {
    let (ann, dinner, dine) = hungry();
    ann.active(false);
    dine.walks_to("beds").claims();
    object("Sofa", "beds", 500.0);
    agent("Bob").uses(sleeping());
    frames(1);
    assert_no_plan(ann.active(true), dinner, &["Sofa", "claimed by Bob"]);
}

#[test]
fn no_path_or_no_map_yet() {
    let (ann, dinner, dine) = hungry();
    dine.walks_to("tables");
    object("Table", "tables", 100.0);
    change_map(|map| (map.wall, map.is_pending) = (Some(50.0), true));
    assert_says(ann, dinner, "Dinner is waiting: the navigation map is not ready yet.");
    change_map(|map| map.is_pending = false);
    assert_no_plan(ann, dinner, &["no path", "Table"]);
}

#[test]
fn a_lambda_that_refuses() {
    let (ann, dinner, dine) = hungry();
    dine.lambda(|_, _| false);
    assert_no_plan(ann, dinner, &["Dine", "lambda"]);
}

#[test]
fn a_barred_step() {
    let (ann, dinner, dine) = hungry();
    dine.fails("no fork");
    assert_no_plan(ann, dinner, &["Dine is barred because it failed (no fork)"]);
}

#[test]
fn a_broken_or_disabled_action() {
    let (ann, dinner, dine) = hungry();
    dine.enabled(false);
    assert_no_plan(ann, dinner, &["Dine might help, but is disabled"]);
    dine.enabled(true).cost("1 +");
    assert_no_plan(ann, dinner, &["Dine is out of use for a bad expression, in cost: \"1 +\""]);
}

#[test]
fn a_broken_goal() {
    let (ann, dinner, _) = hungry();
    let sentence = ann.explain(dinner.utility("(1"));
    assert!(sentence.starts_with("Dinner is out of use for a bad expression, in utility: \"(1\""));
}

#[test]
fn a_search_that_hits_its_limit() {
    let (ann, dinner, dine) = hungry();
    dine.requires("peas * peas >= 10000");
    ann.configure(|it| (it.algorithm, it.max_expansions) = (Algorithm::AStar, 10))
        .action("Shell", "peas += 1");
    frames(2);
    let sentence = ann.explain(dinner);
    assert!(sentence.starts_with("Dinner has no plan yet: "), "{sentence}");
    assert!(sentence.contains("its limit of 10 expansions"), "{sentence}");
}

#[test]
fn a_search_that_is_queued_or_under_way() {
    let (ann, dinner, dine) = hungry();
    assert_eq!(ann.explain(dinner), "Dinner has a plan, and its search is queued.");
    tune(|it| (it.deterministic, it.frame_budget) = (false, Duration::ZERO));
    dine.requires("peas >= 20");
    ann.action("Shell", "peas += 1").lambda(|_, _| true);
    assert_says(ann, dinner, "Dinner is waiting for its search, which is queued or under way.");
}

#[test]
fn a_retry_that_is_not_yet_due() {
    let (ann, dinner, dine) = hungry();
    dine.requires("is_open()").function(move |_| Some(ann.is("open").into()));
    frames(24);
    ann.set("open", true);
    frames(2);
    let sentence = ann.explain(dinner);
    assert!(
        sentence.starts_with("Dinner is tried again in 0.5 s. Its last search found no plan: ")
    );
}

#[test]
fn an_agent_out_of_play_or_a_goal_not_its_own() {
    let (ann, dinner, _) = hungry();
    ann.configure(|it| it.manual = true);
    let sentence =
        "Dinner has a plan, and is next in line. The agent is manual, and waits for advance().";
    assert_says(ann, dinner, sentence);
    assert_says(ann.active(false), dinner, "Dinner is not pursued: the agent is not active.");
    ann.detach();
    assert_says(ann, dinner, "Dinner is not pursued: the agent is outside the scene tree.");
    let sentence = "Nap is not pursued: it is not one of this agent's goals. Put it beneath the \
        agent or its behaviors.";
    assert_says(ann, root().child("Elsewhere").goal("Nap", "rested"), sentence);
}
