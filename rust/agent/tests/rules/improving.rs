//! Long plans: setting off at once, taking cheaper ones, and mending.

use goap_planner::embed::Algorithm;

use crate::fake::*;

const POSTS: usize = 40;

/// A guard, his round, and its posts, scattered by the seed.
fn guard(seed: u64) -> (Node, Node, Vec<Node>) {
    begin();
    let ann = agent("Ann").configure(|it| it.speed = 500.0);
    let mut random = seed;
    let mut next = || {
        random =
            random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (random >> 54) as f32
    };
    let post =
        |n| object(&format!("Post{n}"), "post", 0.0).at(next(), next()).set("checked", false);
    let posts = (0..POSTS).map(post).collect();
    ann.action("Check", "target.checked = true").requires("not target.checked").walks_to("post");
    (ann, ann.goal("Round", "count('post', not it.checked) == 0"), posts)
}

fn is_done(posts: &[Node]) -> bool {
    posts.iter().all(|post| !post.exists() || post.is("checked"))
}

/// How many frames the round takes, and in how many of them the guard has no step.
fn walk_round(ann: Node, posts: &[Node]) -> (u32, u32) {
    let (mut all, mut idle) = (0, 0);
    while !is_done(posts) {
        let done = ann.done().len();
        frames(1);
        all += 1;
        idle += u32::from(ann.running().is_none() && ann.done().len() == done);
        assert!(all < 10_000, "{:?}", ann.log());
    }
    (all, idle)
}

#[test]
fn a_long_round_starts_at_once_and_gets_shorter_on_the_way() {
    let (mut first, mut improved) = (0, 0);
    for seed in 0..3 {
        let (ann, _, posts) = guard(seed);
        first += walk_round(ann.configure(|it| it.algorithm = Algorithm::Greedy), &posts).0;
        assert_eq!(ann.lines("plan").len(), 1);

        let (ann, _, posts) = guard(seed);
        let (took, idle) = walk_round(ann, &posts);
        assert!(idle <= 1 && ann.lines("aborted").is_empty(), "{idle} {:?}", ann.log());
        assert_eq!((ann.done().len(), messages()), (POSTS, vec![]));
        improved += took;
    }
    assert!(improved < first, "{improved} against {first}");
}

#[test]
fn only_a_proven_plan_is_called_cheapest() {
    let (ann, round, posts) = guard(0);
    assert!(!ann.plan_now(round).is_cheapest);
    posts[3..].iter().for_each(|post| _ = post.set("checked", true));
    assert!(ann.plan_now(round).is_cheapest);
}

#[test]
fn a_plan_that_loses_a_later_step_is_mended_without_a_halt() {
    let (ann, _, posts) = guard(1);
    frames(30);
    let ahead =
        posts.iter().filter(|it| !it.is("checked") && ann.running().unwrap().target != Some(**it));
    let ahead: Vec<_> = ahead.take(2).collect();
    ahead[0].free();
    ahead[1].set("checked", true);
    assert!(walk_round(ann, &posts).1 <= 1, "{:?}", ann.log());
    assert_eq!((ann.done().len(), ann.lines("no plan")), (POSTS - 2, vec![]));
}

#[test]
fn a_save_in_the_middle_of_a_long_round_resumes_it() {
    guard(2);
    frames(100);
    let saved = root().save();
    let (ann, _, posts) = guard(2);
    root().load(&saved);
    let left = posts.iter().filter(|post| !post.is("checked")).count();
    assert_eq!(walk_round(ann, &posts).1, 0);
    assert!(left < POSTS && ann.done().len() == left);
}

#[test]
fn replan_interval_turns_a_walker_round_for_a_clear_gain_alone() {
    for (interval, x, eaten) in [(0.0, 100.0, "Far"), (0.5, 100.0, "New"), (0.5, -870.0, "Far")] {
        begin();
        let ann = agent("Ann").set("fed", false).configure(|it| it.replan_interval = interval);
        ann.goal("Fed", "fed");
        ann.action("Eat", "fed = true").walks_to("food");
        object("Far", "food", 1000.0);
        run(0.2);
        object("New", "food", x);
        run_until(|| ann.is("fed"));
        assert!(matches!(&ann.done()[..], [it] if it.contains(eaten)), "{:?}", ann.log());
    }
}

#[test]
fn a_goal_uses_only_the_actions_that_it_allows() {
    begin();
    let ann = agent("Ann").set("fed", false).active(false);
    let fed = ann.goal("Fed", "fed");
    let (steal, honest) = (ann.action("Steal", "fed = true"), root().child("Honest"));
    let buy = honest.action("Buy", "fed = true").cost("5");
    ann.uses(honest);
    for (allowed, step) in [
        (vec![], "Steal"),
        (vec![buy], "Buy"),
        (vec![honest], "Buy"),
        (vec![honest, steal], "Steal"),
    ] {
        assert_eq!(ann.would(fed.allowing(&allowed)), step);
    }
    buy.requires("has_coin");
    assert_eq!(ann.would(fed.allowing(&[honest])), "");
}
