//! Built-in functions in a running game.

use crate::fake::*;

#[test]
fn a_function_of_the_script_comes_before_a_built_in_one_on_that_node_alone() {
    begin();
    let (ann, bob) = (agent("Ann"), agent("Bob"));
    let [own, _] = [ann, bob].map(|actor| {
        actor.goal("Paid", "gold > 0");
        actor.action("Earn", "gold += abs(-2)")
    });
    own.function(|_| Some(7.0.into())).shadows("abs");
    run(1.0);
    assert_eq!([ann, bob].map(|actor| actor.number("gold")), [7.0, 2.0]);
}

#[test]
fn an_agent_wakes_when_a_sum_changes_by_a_fact_or_by_a_new_member() {
    begin();
    let ann = agent("Ann");
    let stack = object("Stack", "stacks", 0.0).set("n", 1.0);
    ann.goal("Sell", "sales >= sum('stacks', it.n) - 2");
    ann.action("Sale", "sales += 1");
    run(1.0);
    assert_eq!(ann.lines("start").len(), 0);
    stack.set("n", 3.0);
    run(0.5);
    assert_eq!(ann.number("sales"), 1.0);
    object("Another", "stacks", 0.0).set("n", 2.0);
    run(0.5);
    assert_eq!(ann.number("sales"), 3.0);
}

#[test]
fn a_total_over_a_large_group_follows_its_facts_its_members_and_who_asks() {
    begin();
    let crops: Vec<_> =
        (0..50).map(|n| object("Crop", "crops", 0.0).set("ripe", f64::from(n))).collect();
    let farmers = [10.0, 40.0].map(|taste| {
        let farmer = agent("Farmer").set("taste", taste).active(false);
        let texts = ["count('crops', it.ripe >= 45)", "count('crops', it.ripe >= taste)"];
        (farmer, texts.map(|text| farmer.goal("Reap", "done").utility(text)))
    });
    let totals = || farmers.map(|(farmer, goals)| goals.map(|goal| farmer.utility_of(goal)));
    assert_eq!(totals(), [[5.0, 40.0], [5.0, 10.0]]);
    crops[0].set("height", 1.0).at(5.0, 5.0).set("ripe", 99.0);
    assert_eq!(totals(), [[6.0, 41.0], [6.0, 11.0]]);
    crops[49].quit_groups();
    crops[48].free();
    assert_eq!(totals(), [[4.0, 39.0], [4.0, 9.0]]);
    farmers[1].0.configure(|it| it.knows_all_objects = false).know(crops[0], true);
    assert_eq!(totals(), [[4.0, 39.0], [1.0, 1.0]]);
}
