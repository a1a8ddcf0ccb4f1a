//! Places in objects: taking, keeping, losing and waiting for them.

use goap_planner::embed::Value;

use crate::fake::*;

/// Behaviours by which an agent sleeps for 2 s in a bed.
pub fn sleeping() -> Node {
    let night = root().child("Night");
    night.goal("Rested", "rested");
    night.action("Sleep", "rested = true").walks_to("beds").claims().lasts(2.0);
    night
}

#[test]
fn a_search_skips_what_others_hold() {
    begin();
    let night = sleeping();
    let _ = (object("Near", "beds", 50.0), object("Far", "beds", 200.0));
    let sleepers = ["Ann", "Bob"].map(|name| agent(name).uses(night));
    frames(1);
    assert_eq!(sleepers.map(Node::held), [["Near"], ["Far"]]);
}

#[test]
fn a_lost_race_is_searched_again_and_is_no_failure() {
    begin();
    tune(|it| (it.deterministic, it.worker_threads) = (false, 1));
    let night = sleeping();
    let beds: Vec<_> = (1..=12u8).map(|it| object("Bed", "beds", 20.0 * f32::from(it))).collect();
    let sleepers: Vec<_> = beds.iter().map(|_| agent("Sleeper").uses(night)).collect();
    run_until(|| sleepers.iter().all(|it| it.is("rested")));
    assert!(state(|it| it.stats().searches) > 12, "there was no race");
    for sleeper in sleepers {
        assert_eq!(sleeper.log().len(), 6, "{:?}", sleeper.log());
    }
}

#[test]
fn capacity_sets_the_number_of_places() {
    for (capacity, claimants) in [(1, 1), (2, 2), (0, 4)] {
        begin();
        let (night, bed) = (sleeping(), object("Bed", "beds", 50.0).capacity(capacity));
        (0..4).for_each(|_| _ = agent("Sleeper").uses(night));
        frames(1);
        assert_eq!(bed.claimants(), claimants);
    }
}

#[test]
fn cutting_the_capacity_turns_out_the_latest_and_raising_it_lets_one_in() {
    for when in [0.1, 1.0] {
        begin();
        let (night, bed) = (sleeping(), object("Bed", "beds", 50.0).capacity(2));
        let sleepers = ["Ann", "Bob"].map(|name| agent(name).uses(night));
        run(when);
        bed.capacity(1);
        frames(1);
        assert_eq!(sleepers.map(Node::doing), ["Sleep(Bed)", ""]);
        bed.capacity(2);
        frames(1);
        assert_eq!(sleepers.map(Node::doing), ["Sleep(Bed)", "Sleep(Bed)"]);
    }
}

#[test]
fn a_new_plan_swaps_the_claims() {
    begin();
    let _ = (object("Bed", "beds", 500.0), object("Stove", "stoves", -500.0));
    let ann = agent("Ann").uses(sleeping()).set("hunger", 0.0);
    ann.goal("Fed", "fed").utility("hunger");
    ann.action("Cook", "fed = true").walks_to("stoves").claims();
    frames(1);
    assert_eq!(ann.held(), ["Bed"]);
    ann.set("hunger", 2.0);
    frames(1);
    assert_eq!(ann.held(), ["Stove"]);
}

#[test]
fn a_plan_takes_all_its_places_or_none() {
    begin();
    let (bed, bath) = (object("Bed", "beds", 50.0), object("Bath", "baths", 50.0));
    agent("Ann").uses(sleeping());
    let bob = agent("Bob");
    bob.goal("Pampered", "washed; rested");
    bob.action("Wash", "washed = true").walks_to("baths").claims();
    bob.action("Nap", "rested = true").requires("washed").walks_to("beds").claims().lasts(1.0);
    run(1.0);
    assert_eq!((bob.held().len(), bath.claimants()), (0, 0));
    run_until(|| bob.doing() == "Wash(Bath)");
    assert_eq!((bed.claimants(), bob.held().len()), (1, 2));
    run_until(|| bob.is("washed"));
    assert_eq!(bob.held(), ["Bed"]);
}

#[test]
fn a_claim_lasts_while_a_fact_holds_the_object_and_ends_with_either_party() {
    let endings: [fn(Node, Node); 5] = [
        |ann, _| _ = ann.set("holding", Value::Null),
        |ann, _| _ = ann.active(false),
        |ann, _| ann.detach(),
        |ann, _| ann.free(),
        |_, axe| axe.free(),
    ];
    for end in endings {
        begin();
        let (ann, axe) = (agent("Ann"), object("Axe", "axes", 50.0));
        let id = axe.id();
        ann.goal("Armed", "holding != null").cooldown(100.0);
        ann.action("Take", "holding = target").walks_to("axes").claims();
        run(2.0);
        assert_eq!(ann.held(), ["Axe"]);
        end(ann, axe);
        frames(1);
        assert!(ann.held().is_empty() && state(|it| it.claimants(id).is_empty()));
    }
}

#[test]
fn a_fact_that_no_effect_wrote_keeps_no_claim() {
    begin();
    let shop = object("Shop", "shops", 50.0);
    let [clerk, customer] = ["Clerk", "Customer"].map(agent);
    clerk.set("job", shop);
    for shopper in [clerk, customer] {
        shopper.goal("Eat", "fed");
        shopper.action("Buy", "fed = true").walks_to("shops").claims().lasts(1.0);
        run(3.0);
    }
    assert!(clerk.is("fed") && customer.is("fed"));
    assert_eq!(shop.claimants(), 0);
}

#[test]
fn a_claim_is_kept_when_script_writes_the_fact_for_the_effect() {
    begin();
    let (ann, axe) = (agent("Ann"), object("Axe", "axes", 50.0));
    ann.goal("Armed", "holding != null");
    let take = ann.action("Take", "holding = target").walks_to("axes").claims();
    take.edit_action(|it| it.settings.apply_effects = false).on_perform(move |step| {
        step.actor.set("holding", axe);
        goap_agent::Performed::Ended(goap_agent::Ending::Success)
    });
    run(2.0);
    assert_eq!(ann.held(), ["Axe"]);
}

#[test]
fn a_freed_place_wakes_the_longest_waiter_alone() {
    begin();
    let night = sleeping();
    object("Bed", "beds", 10.0);
    let sleepers = ["Ann", "Bob", "Cat", "Dan"]
        .map(|name| agent(name).uses(night).configure(|it| it.retry_delay = 100.0).active(false));
    for index in [0, 3, 1, 2] {
        sleepers[index].active(true);
        frames(2);
    }
    run(9.0);
    let turns: Vec<_> = story().into_iter().filter(|line| line.contains(" did ")).collect();
    assert_eq!(turns, ["Ann", "Dan", "Bob", "Cat"].map(|name| format!("{name} did Sleep(Bed)")));
    assert_eq!(state(|it| it.stats().searches), 4 + 3);
}

#[test]
fn a_place_passes_over_waiters_that_no_longer_want_it() {
    begin();
    let night = sleeping();
    object("Bed", "beds", 10.0);
    let sleepers = ["Ann", "Bob", "Cat", "Dan", "Eve"]
        .map(|name| agent(name).uses(night).configure(|it| it.retry_delay = 100.0));
    run(1.0);
    sleepers[1].set("rested", true);
    sleepers[2].pause(true);
    crate::choosing::chore(sleepers[3], "Work", "5");
    run(1.2);
    assert_eq!(sleepers.map(Node::doing), ["", "", "", "Work", "Sleep(Bed)"]);
}

#[test]
fn one_who_keeps_wanting_a_place_does_not_starve_a_waiter() {
    begin();
    let mining = root().child("Mining");
    mining.goal("More", "ore > initial(ore)");
    mining.action("Dig", "ore += 1").targets("mines").claims().lasts(0.5);
    object("Mine", "mines", 0.0);
    let miners = ["Ann", "Bob", "Cat"].map(|name| agent(name).uses(mining));
    run(16.0);
    assert!(
        miners.iter().all(|it| it.number("ore") >= 9.0),
        "{:?}",
        miners.map(|it| it.get("ore"))
    );
}

#[test]
fn a_crowd_begins_no_more_searches_among_targets_than_the_worker_has_room_for() {
    begin();
    tune(|it| (it.deterministic, it.worker_threads) = (false, 1));
    tune(|it| it.frame_budget = std::time::Duration::from_secs(5));
    let work = root().child("Work");
    work.goal("Rest", "rested");
    work.action("Nap", "rested = true").targets("beds").claims();
    (0..40).for_each(|it| _ = object(&format!("Bed{it}"), "beds", 0.0));
    let crowd: Vec<_> = (0..40).map(|it| agent(&format!("Sleeper{it}")).uses(work)).collect();
    let urgent = agent("Urgent");
    urgent.goal("Hide", "hidden").edit_goal(|it| it.takeover = goap_agent::Takeover::AtOnce);
    urgent.action("Duck", "hidden = true").targets("beds");
    frames(1);
    assert!((20..40).contains(&state(|it| it.stats().queued)) && urgent.is("hidden"));
    run_until(|| crowd.iter().all(|it| it.is("rested")));
    run_until(|| state(|it| it.stats().queued) == 0);
}
