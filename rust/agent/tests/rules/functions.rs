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
