//! Distances, sight, points to try and random numbers. The host's screen stands along `x = 2.5`.

use std::sync::Arc;

use super::setup::{Game, Setup, action, at, expression};
use crate::embed::*;

/// The agent at the origin, with a foe at (0, 4), before the screen.
fn facing_a_foe(goal: &str, actions: impl IntoIterator<Item = Action>) -> Setup {
    let mut setup = Setup::new(goal, actions);
    let foe = setup.add("foes", "Player", (0.0, 4.0), &[("alive", true.into())]);
    setup.fact("foe", Value::Object(foe))
}

fn at_points(points: &str, action: Action) -> Action {
    Action {
        targeting: Targeting::Points(Expr::parse(points, Scope::Points).unwrap()),
        walks: true,
        ..action
    }
}

fn value(setup: &Setup, text: &str) -> String {
    let value = Simulation::new(&setup.snapshot).evaluate(
        &expression(text).root,
        Context::GOAL,
        &mut Game::default(),
    );
    value.map_or("no answer".into(), |it| setup.snapshot.describe(&it))
}

#[test]
fn the_functions_of_places_take_objects_and_positions() {
    let mut setup =
        facing_a_foe("true", []).fact("spot", Value::Position(Position::new_2d(3.0, 4.0)));
    setup.add("foes", "Corpse", (1.0, 0.0), &[("x", 9.0.into())]);
    setup.join("foes", setup.snapshot.actor);
    let cases = [
        ("distance(actor, spot)", "5"),
        ("distance(foe, spot)", "3"),
        ("angle(actor, foe, spot)", "90"),
        ("angle(spot, actor, spot)", "0"),
        ("spot.x + foe.y + here.y + actor.x + foe.z", "7"),
        ("nearest('foes')", "Corpse"),
        ("nearest('foes').x", "9"),
        ("nearest('foes', it.alive)", "Player"),
        ("nearest('foes', it.y > 9)", "null"),
        ("count('foes', distance(it, foe) <= 4)", "2"),
        ("sees(actor, foe) and not sees(foe, spot)", "true"),
        ("age(foe) > 1e6", "true"),
        ("distance(actor, nothing)", "no answer"),
        ("not sees(nothing, foe)", "no answer"),
        ("age(spot)", "no answer"),
    ];
    for (text, expected) in cases {
        assert_eq!(value(&setup, text), expected, "{text}");
    }
}

#[test]
fn the_actor_stands_where_the_plan_has_taken_it() {
    let mut setup = facing_a_foe(
        "not sees(foe, actor); distance(actor, foe) > 5",
        [at("spots", action("Go", "", ""))],
    );
    for (name, place) in [("Near", (4.0, 4.0)), ("Seen", (0.0, -2.0)), ("Good", (6.0, 4.0))] {
        setup.add("spots", name, place, &[]);
    }
    assert_eq!(setup.names(&setup.solve()), ["Go Good"]);
}

#[test]
fn a_ray_is_cast_once_and_only_for_targets_that_cheaper_conditions_let_through() {
    let hide = action("Hide", "not sees(foe, target); target.solid", "hidden = true");
    let mut setup = facing_a_foe("hidden", [at("cover", hide)]);
    for index in 0..6 {
        setup.add("cover", "Crate", (index as f32, 4.0), &[("solid", (index % 2 == 0).into())]);
    }
    let host = &mut Game::default();
    let outcome = setup.solve_with(host);
    assert_eq!(setup.snapshot.position_of(&outcome.steps[0].target).unwrap().x, 4.0);
    assert_eq!(host.sights.iter().map(|it| it.to.x).collect::<Vec<_>>(), [0.0, 2.0, 4.0]);
}

#[test]
fn an_explanation_counts_why_each_cover_fails() {
    let hide = Action {
        claims_target: true,
        ..at("cover", action("Hide", "not sees(foe, target)", "hidden = true"))
    };
    let mut setup = facing_a_foe("hidden", [hide]);
    for x in [0.0, 1.0, 2.0, 4.0, 5.0] {
        let id = setup.add("cover", "Crate", (x, 3.0), &[]);
        setup.object(id).claimed_by = (x > 3.0).then(|| "Bob".into());
    }
    let outcome = setup.solve();
    let words = "Hide can use none of the 5 targets in the group \"cover\": 3 fail not sees(foe, target) (foe is Player) and 2 are claimed by Bob";
    assert_eq!((&*outcome.reason, outcome.claimed.len()), (words, 2));
    assert_eq!(outcome.obstacle, Some(Obstacle::NoTarget(Some(Name::new("cover")))));
}

#[test]
fn every_algorithm_picks_a_point_that_qualifies_and_has_a_path() {
    let flank = at_points(
        "ring(foe, 4, 4)",
        action("Flank", "angle(actor, foe, target) > 45; target.y < 5", "done = true"),
    );
    let mut setup = facing_a_foe("done", [flank]);
    setup.snapshot.travel = Travel::Paths { least_per_unit: 1.0 };
    for (_, algorithm) in ALGORITHMS {
        setup.options.algorithm = algorithm;
        assert_eq!(setup.names(&setup.solve()), ["Flank (4, 4)"], "{algorithm:?}");
    }
    let mut search = Search::default();
    setup.goal.conditions.push(expression("here.x < 0"));
    setup.start(&mut search);
    super::setup::finish(&mut search, u32::MAX, &mut Game::default());
    let tried = search
        .tried_places()
        .into_iter()
        .map(|(at, why)| format!("{at} {}", why.unwrap_or_default()));
    let expected = ["(4, 4) ", "(0, 8) needs target.y < 5", "(-4, 4) no path", "(0, 0) "];
    assert_eq!(tried.collect::<Vec<_>>(), expected);
}

#[test]
fn points_are_moved_onto_the_map_before_they_are_judged() {
    #[derive(Debug)]
    struct Strip;
    impl Map for Strip {
        fn nearest(&self, at: Position) -> Position {
            Position { x: at.x.clamp(0.0, 2.0), ..at }
        }
    }
    let hide =
        at_points("ring(foe, 4, 2)", action("Hide", "not sees(foe, target)", "hidden = true"));
    let mut setup = facing_a_foe("hidden", [hide]);
    assert_eq!(setup.names(&setup.solve()), ["Hide (4, 4)"]);
    setup.snapshot.footholds = Some(Arc::new(Footholds::on(Strip)));
    assert!(setup.solve().reason.starts_with("Hide can use none of the 2 points: 2 fail"));
}

#[test]
fn too_many_points_from_a_fact_are_explained() {
    let setup =
        facing_a_foe("done", [at_points("ring(foe, 4, n)", action("Go", "", "done = true"))]);
    let reason = setup.fact("n", 1e9).solve().reason;
    assert!(
        reason.contains("Go's target_points ring(foe, 4, n)") && reason.contains("limit of 256"),
        "{reason}"
    );
}

#[test]
fn what_holds_throughout_is_judged_at_the_target() {
    let shoot = |condition| {
        Action { reach: Some(9.0), ..at("marks", action("Shoot", "", "hit = true")) }
            .throughout(vec![expression(condition)])
    };
    for (condition, has_plan) in
        [("sees(actor, target)", true), ("sees(actor, foe)", false), ("here == target", true)]
    {
        let mut setup = facing_a_foe("hit", [shoot(condition)]);
        setup.add("marks", "Mark", (5.0, 5.0), &[]);
        assert_eq!(setup.solve().status == Status::Found, has_plan, "{condition}");
    }
}

#[test]
fn a_random_number_is_even_and_depends_on_seed_node_place_and_target() {
    let mut setup = facing_a_foe("true", []);
    let targets =
        Vec::from_iter((0..500).map(|_| Value::Object(setup.add("all", "It", (0.0, 0.0), &[]))));
    let draw = |setup: &Setup, text, author, target| {
        let mut root = expression(text).root;
        root.set_author(author);
        let value = Simulation::new(&setup.snapshot).evaluate(
            &root,
            Context::step(0, target, 0.0),
            &mut NoHost,
        );
        value.unwrap().number().unwrap()
    };
    let mut fifths = [0; 5];
    targets.iter().for_each(|it| fifths[(draw(&setup, "random()", 0, it) * 5.0) as usize] += 1);
    assert!(fifths.iter().all(|count| (70..130).contains(count)), "{fifths:?}");
    let first = draw(&setup, "random()", 0, &targets[0]);
    assert_eq!(first, draw(&setup, "random()", 0, &targets[0]));
    assert_ne!(first, draw(&setup, "random()", 1, &targets[0]));
    assert_ne!(0.0, draw(&setup, "random() - random()", 0, &targets[0]));
    setup.snapshot.chance.of_actions = 1;
    assert_ne!(first, draw(&setup, "random()", 0, &targets[0]));
}

#[test]
fn an_exported_decision_keeps_its_rays_points_ages_and_random_numbers() {
    #[derive(Debug)]
    struct Cells;
    impl Map for Cells {
        fn nearest(&self, at: Position) -> Position {
            Position { x: at.x.round(), y: at.y.round(), ..at }
        }
    }
    let mut hide =
        at_points("scatter(foe, 9, 20)", action("Hide", "age(foe) < 3", "hidden = true"));
    hide.cost = Some(expression("distance + 9 * random()"));
    hide.expressions_mut().for_each(|it| it.root.set_author(77));
    let mut setup =
        facing_a_foe("hidden", [hide.throughout(vec![expression("not sees(foe, actor)")])]);
    let foe = setup.snapshot.groups.members(Name::new("foes"))[0];
    setup.snapshot.noticed_at = Some(Arc::new([(foe, -2.0)].into()));
    setup.snapshot.chance = Chance { of_goals: 5, of_actions: 6 };
    setup.snapshot.footholds = Some(Arc::new(Footholds::on(Cells)));
    let mut answers = Answers::default();
    let played = setup.solve_with(&mut Recorder::new(&mut Game::default(), &mut answers));
    let file = export("", &setup.actions, &setup.goal, &setup.snapshot, setup.options, &answers);
    let decision = Decision::read(file.as_bytes()).unwrap();
    (setup.actions, setup.snapshot) =
        (decision.actions.clone(), Snapshot::clone(&decision.snapshot));
    let replay = &mut Replay::new(&decision);
    assert_eq!((played.steps.len(), played.steps), (1, setup.solve_with(replay).steps), "{file}");
    assert!(replay.assumptions().is_empty() && lint(&decision).is_empty());
}
