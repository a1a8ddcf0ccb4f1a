//! Goals, actions, objects and agents that come, change and go, also from inside hooks.

use goap_agent::{Ending, Performed};
use goap_planner::embed::Value;

use crate::choosing::chore;
use crate::fake::*;
use crate::tracing::{entries, watch};

/// Ann picks up an apple 1 s away, and eats it for 1 s.
fn eating() -> (Node, Node, Node) {
    begin();
    let (ann, apple) = (agent("Ann"), object("Apple", "food", 116.0).set("worth", 3.0));
    ann.goal("Fed", "energy > 0");
    ann.action("Take", "holding = target").walks_to("food").claims();
    let eat = ann.action("Eat", "energy += holding.worth + target.worth").walks_to_fact("holding");
    (ann, eat.lasts(1.0), apple)
}

#[test]
fn a_goal_and_an_action_added_later_are_used() {
    begin();
    let ann = agent("Ann").configure(|it| it.retry_delay = 100.0);
    run(1.0);
    ann.goal("Fed", "fed");
    run(1.0);
    ann.action("Eat", "fed = true");
    frames(2);
    assert_eq!(ann.lines("achieved"), ["Fed"]);
}

#[test]
fn a_question_does_not_keep_an_agent_from_hearing_of_a_new_goal() {
    begin();
    let ann = agent("Ann");
    run(1.0);
    assert_eq!(ann.would(chore(ann, "Work", "1").0), "Work");
    frames(1);
    assert_eq!(ann.doing(), "Work");
}

#[test]
fn freeing_or_disabling_the_goal_or_the_action_aborts_the_step_once() {
    type Change = fn(Node, Node);
    let changes: [(Change, &str); 4] = [
        (|goal, _| goal.free(), "its goal is gone"),
        (|goal, _| _ = goal.enabled(false), "its goal is no longer valid"),
        (|_, action| action.free(), "its action is gone"),
        (|_, action| _ = action.enabled(false), "its action is gone or disabled"),
    ];
    for (change, why) in changes {
        begin();
        let ann = agent("Ann");
        let (goal, action) = chore(ann, "Work", "1");
        run(1.0);
        change(goal, action);
        run(20.0);
        assert_eq!(ann.lines("aborted"), [format!("Work: {why}")]);
        assert!(ann.pursues().is_empty() && !ann.is("work_done"));
    }
}

#[test]
fn an_edit_that_leaves_the_plan_working_leaves_the_step_running() {
    begin();
    let ann = agent("Ann");
    let (goal, action) = chore(ann, "Work", "1");
    run(1.0);
    goal.utility("2");
    action.cost("3").lasts(2.0);
    run(1.1);
    assert_eq!([ann.lines("start"), ann.done()], [["Work"], ["Work"]]);
}

#[test]
fn a_step_that_frees_its_own_target_succeeds_with_its_effects() {
    type Script = fn(Node) -> Node;
    let scripts: [Script; 3] = [
        |eat| {
            eat.on_start(|step| step.target.unwrap().free()).edit_action(|it| it.text.walks = false)
        },
        |eat| {
            eat.on_perform(|step| {
                step.target.unwrap().free();
                Performed::Ended(Ending::Success)
            })
        },
        |eat| {
            eat.on_perform(|step| {
                step.target.unwrap().free();
                let is_over = step.elapsed() > Some(1.0);
                if is_over { Performed::Ended(Ending::Success) } else { Performed::Running }
            })
        },
    ];
    for script in scripts {
        let (ann, eat, _) = eating();
        script(eat);
        watch(ann);
        run(3.0);
        assert!(entries().iter().any(|it| it.heading.title == "Eat (Apple) succeeded"));
        assert_eq!(ann.lines("achieved"), ["Fed"], "{:#?}", ann.log());
        assert_eq!((ann.number("energy"), ann.get("holding")), (6.0, Value::Null));
    }
}

#[test]
fn a_target_that_another_frees_mid_perform_aborts_the_step() {
    let (ann, _, apple) = eating();
    run(1.5);
    apple.free();
    run(2.0);
    assert_eq!((ann.lines("aborted").len(), ann.number("energy")), (1, 0.0));
}

#[test]
fn reparenting_keeps_an_objects_facts_and_claims() {
    let (ann, _, apple) = eating();
    run(0.5);
    apple.reparent(root().child("Basket"));
    run(1.0);
    apple.reparent(ann);
    run(0.2);
    assert_eq!((apple.claimants(), apple.number("worth")), (1, 3.0));
    run(1.0);
    assert_eq!(ann.done(), ["Take(Apple)", "Eat(Apple)"]);
    assert_eq!(ann.lines("aborted"), [""; 0]);
}

#[test]
fn a_target_that_leaves_its_group_is_given_up_and_one_that_joins_is_found() {
    let (ann, _, apple) = eating();
    tune(|it| (it.deterministic, it.frame_budget) = (false, std::time::Duration::from_secs(9)));
    ann.configure(|it| it.retry_delay = 100.0);
    run(0.1);
    apple.quit_groups();
    run(0.4);
    assert_eq!(ann.lines("aborted"), ["Take(Apple): the target of Take is gone from \"food\""]);
    apple.join("food");
    assert!(run_until(|| ann.doing() == "Take(Apple)") < 0.4);
}

#[test]
fn a_request_made_inside_a_hook_applies_after_it_returns() {
    let (ann, eat, _) = eating();
    eat.on_perform(|step| {
        step.actor.active(false);
        step.actor.set("was_running", step.actor.running().is_some());
        Performed::Running
    });
    run(2.0);
    assert!(ann.is("was_running"));
    assert_eq!(ann.lines("aborted"), ["Eat(Apple): the agent was deactivated"]);
}

#[test]
fn an_agent_can_be_freed_from_inside_any_of_its_signals() {
    for verb in
        ["goal", "plan", "start Take", "did Take", "start Eat", "did Eat", "achieved", "idle"]
    {
        let (ann, _, apple) = eating();
        ann.listen(move |line| {
            if line.starts_with(verb) {
                ann.free()
            }
        });
        run(3.0);
        assert!(!ann.exists() && ann.running().is_none(), "{verb}");
        assert_eq!((apple.claimants(), state(|it| it.stats().agents)), (0, 0), "{verb}");
    }
}

#[test]
fn signals_that_keep_asking_for_more_cannot_hang_the_game() {
    begin();
    let ann = agent("Ann").configure(|it| it.manual = true);
    ann.goal("More", "count > initial(count)");
    ann.action("Count", "count += 1");
    ann.listen(move |line| {
        if line.starts_with("did") {
            ann.advance(1.0)
        }
    });
    ann.advance(1.0);
    assert!(messages()[0].contains("keep making requests of each other"));
}

#[test]
fn script_that_plans_from_inside_a_search_cannot_overflow_the_stack() {
    begin();
    let ann = agent("Ann");
    let (goal, action) = chore(ann, "Work", "1");
    action.lambda(move |_, _| ann.plan_now(goal).cost >= 0.0);
    frames(1);
    assert_eq!(ann.doing(), "Work");
}

#[test]
fn a_bad_expression_disables_its_node_with_one_message() {
    begin();
    let crowd = ["Ann", "Bob"].map(agent);
    for actor in crowd {
        chore(actor, "Broken", "9").1.edit_action(|it| it.text.requires = vec!["hunger >".into()]);
        chore(actor, "Work", "1");
    }
    run(5.0);
    assert_eq!(crowd.map(Node::doing), ["Work", "Work"]);
    let messages = messages();
    assert_eq!(messages.len(), 1, "{messages:?}");
    assert!(messages[0].starts_with("Broken: requires[0]: \"hunger >\", column 9"), "{messages:?}");
}

#[test]
fn a_fact_that_nothing_declares_warns_once_with_the_nearest_name() {
    begin();
    let ann = agent("Ann").set("hunger", 1.0);
    chore(ann, "Eat", "1").1.requires("hungr > 0");
    run(5.0);
    assert_eq!(messages(), ["Eat: requires[0]: no fact \"hungr\". Did you mean \"hunger\"?"]);
}

#[test]
fn a_member_of_a_group_that_is_no_object_gets_advice() {
    begin();
    root().child("Pear").at(5.0, 0.0).join("food");
    chore(agent("Ann"), "Eat", "1").1.walks_to("food");
    run(5.0);
    let advice = "is in the group \"food\", but agents cannot see it. Give it a GoapObject child.";
    assert_eq!(messages(), [format!("Pear: {advice}")]);
}

#[test]
fn an_agent_that_is_back_within_the_frame_keeps_its_step_its_place_and_its_cooldowns() {
    begin();
    let (boat, _bed) = (root().child("Boat"), object("Bed", "beds", 50.0));
    let sleepers = ["Ann", "Bob"].map(|name| {
        let sleeper = agent(name).set("casts", 0.0);
        sleeper.goal("Fight", "casts > initial(casts)").utility("2");
        sleeper.action("Meteor", "casts += 1").cooldown(60.0);
        sleeper.goal("Rest", "rested");
        sleeper.action("Sleep", "rested = true").walks_to("beds").claims().lasts(5.0);
        sleeper
    });
    run(2.0);
    let ann = sleepers[0];
    ann.reparent(boat);
    run(1.0);
    assert_eq!((ann.held(), sleepers[1].held()), (vec!["Bed".into()], vec![]));
    assert_eq!((ann.number("casts"), ann.lines("aborted")), (1.0, vec![]));
    ann.reparent(root().world("Elsewhere"));
    run(1.0);
    assert_eq!(
        (ann.number("casts"), ann.doing(), sleepers[1].doing()),
        (1.0, "".into(), "Sleep(Bed)".into())
    );
}

#[test]
fn a_plan_names_the_right_actions_whichever_others_are_toggled() {
    begin();
    let ann = agent("Ann").set("wood", 0.0).active(false);
    let (goal, hum) = (ann.goal("Warm", "is_warm"), ann.action("Hum", "tune = true"));
    ann.action("Chop", "wood += 1");
    let (whistle, buy) =
        (ann.action("Whistle", "tune = true"), ann.action("Buy", "wood += 1").cost("0.5"));
    ann.action("Burn", "is_warm = true").requires("wood >= 1");
    let plans = [true, false].map(|buys| {
        buy.enabled(buys);
        let plans = [(false, true), (true, false), (true, true)].map(|(hums, whistles)| {
            _ = (hum.enabled(hums), whistle.enabled(whistles));
            ann.would(goal)
        });
        assert!(plans.iter().all(|plan| *plan == plans[0]), "{plans:?}");
        plans[0].clone()
    });
    assert!(plans[0].starts_with("Buy") && plans[1].starts_with("Chop"), "{plans:?}");
}

#[test]
fn a_group_that_is_still_named_is_heard_of_after_many_others_are_let_go() {
    begin();
    let ann = agent("Ann").configure(|it| it.retry_delay = 1000.0);
    ann.goal("Fed", "fed");
    ann.action("Eat", "fed = true").walks_to("food");
    let (bob, apple) = (agent("Bob").active(false), object("Apple", "fruit", 0.0));
    let (done, fetch) = (bob.goal("Done", "done"), bob.action("Fetch", "done = true"));
    for order in (0..100).chain([0]) {
        let group = format!("order{order}");
        apple.quit_groups();
        apple.join(&group);
        fetch.walks_to(&group);
        assert_eq!(bob.would(done), "Fetch(Apple)");
        frames(1);
    }
    apple.join("food");
    run(1.0);
    assert!(ann.is("fed"));
}
