//! A decision that is exported, read and planned again gives the same plan and cost.

use goap_planner::embed::*;

use crate::game::{self, Engine};
use crate::search;

const GAMES: u64 = 600;

pub fn exported(decision: &Decision) -> String {
    let Decision { name, actions, goal, snapshot, options, answers, .. } = decision;
    export(name, actions, goal, snapshot, *options, answers)
}

/// A random decision with the answers that its search was given, and that search's result.
pub fn played(seed: u64) -> (Decision, Outcome) {
    let (decision, mut answers) = (game::decision(seed), Answers::default());
    let outcome =
        search(&decision, &mut Recorder::new(&mut Engine(&decision.snapshot), &mut answers));
    (Decision { answers, ..decision }, outcome)
}

/// The plan, with each target told by what it is, since ids do not survive a file.
fn told(decision: &Decision, outcome: &Outcome) -> String {
    let snapshot = &decision.snapshot;
    let steps = outcome.steps.iter().map(|step| {
        let object = step.target.as_object().and_then(|id| snapshot.objects.get(id));
        // Each object's `speed` is a random number of its own.
        let mark = object.map(|object| object.facts.value(Name::new("speed")));
        (step.action, mark, snapshot.position_of(&step.target), step.cost, step.distance)
    });
    format!("{:?}", (outcome.status, outcome.cost, outcome.expansions, Vec::from_iter(steps)))
}

#[test]
fn a_random_decision_plans_the_same_from_its_file() {
    let keys = ["distances", "calls", "lambdas", "barred", "claimed_by", "initial", "unnoticed"];
    let mut plans_with_key = keys.map(|_| 0);
    for seed in 0..GAMES {
        let (in_game, first) = played(seed);
        let file = exported(&in_game);
        let loaded = Decision::read(file.as_bytes()).unwrap_or_else(|it| panic!("{it}\n{file}"));
        let mut host = Replay::new(&loaded);
        let second = search(&loaded, &mut host);
        assert_eq!(told(&loaded, &second), told(&in_game, &first), "{file}");
        assert_eq!(host.assumptions(), [""; 0], "{file}");
        for (key, count) in keys.iter().zip(&mut plans_with_key) {
            *count += usize::from(first.steps.len() > 1 && file.contains(&format!("\"{key}\": ")));
        }
    }
    assert!(plans_with_key.iter().all(|&count| count >= 10), "{keys:?}: {plans_with_key:?}");
}

#[test]
fn exporting_a_loaded_file_changes_nothing() {
    let games = (0..50).map(|seed| exported(&played(seed).0));
    for file in games.chain(crate::game_cases::files()) {
        let once = exported(&Decision::read(file.as_bytes()).unwrap());
        assert_eq!(exported(&Decision::read(once.as_bytes()).unwrap()), once);
    }
}

#[test]
fn a_function_that_hides_a_built_in_one_stays_the_scripts_though_it_was_never_asked() {
    let mut decision = game::decision(0);
    let shadowed = Shadowed { functions: &["abs"], ..Shadowed::default() };
    decision.goal.conditions = vec![Expr::parse_shadowed("abs(1)", Scope::Goal, shadowed).unwrap()];
    let loaded = Decision::read(exported(&decision).as_bytes()).unwrap();
    assert_eq!(loaded.goal.conditions, decision.goal.conditions);
}

#[test]
fn a_fact_that_hides_a_built_in_name_stays_the_fact() {
    let file = r#"{"format": 1, "speed": 9, "here": [0, 0], "actor": "Ann",
        "shadowed": ["speed", "distance", "here", "actor", "target"],
        "actions": [{"name": "Run", "target_fact": "target", "requires": ["distance > 1"],
            "effects": ["speed += 1", "target = null"]}],
        "goal": ["speed == here", "actor"]}"#;
    let first = Decision::read(file.as_bytes()).unwrap();
    let plainly = file.replace("speed ==", "actor.speed ==").replace("== here", "== actor.here");
    let plainly = Decision::read(plainly.as_bytes()).unwrap();
    assert_eq!(first.goal.conditions[0].root, plainly.goal.conditions[0].root);
    let second = Decision::read(exported(&first).as_bytes()).unwrap();
    assert_eq!((second.actions, second.goal.conditions), (first.actions, first.goal.conditions));
    let error = Decision::read(file.replace("[\"speed\",", "[\"sped\",").as_bytes()).unwrap_err();
    assert_eq!(error.path, "shadowed[0]");
}

#[test]
fn objects_that_cannot_matter_are_left_out() {
    let mut decision = game::decision(0);
    let bystander = Object { name: "Bystander".into(), ..Object::default() };
    let id = ObjectId { slot: 500, generation: 0 };
    std::sync::Arc::make_mut(&mut decision.snapshot).objects.insert(id, bystander);
    assert!(!exported(&decision).contains("Bystander"));
    std::sync::Arc::make_mut(&mut decision.snapshot)
        .world
        .set(Name::new("boss"), Value::Object(id));
    assert!(exported(&decision).contains("Bystander"));
}

#[test]
fn tables_and_lists_survive_a_file_and_raise_its_format() {
    let text = crate::file(
        r#""state": {"bag": {"table": {"log": 1, "é \"": 0.5}}, "kinds": {"list": ["log", [1, 2]]}},
        "actions": [{"name": "chop", "requires": ["'log' in kinds"], "effects": ["bag.log += 1"]}],
        "goal": ["sum(bag) > 3"]"#,
    );
    let first = Decision::read(text.as_bytes()).unwrap();
    let file = exported(&first);
    let second = Decision::read(file.as_bytes()).unwrap();
    assert!(file.contains(r#""format": 2"#) && exported(&second) == file, "{file}");
    assert_eq!((search(&second, &mut NoHost).cost, lint(&second)), (2.0, Vec::new()));
    let nested = Decision::read(text.replace("0.5", r#"{"list": []}"#).as_bytes()).unwrap_err();
    assert!(
        nested.path.starts_with("state.bag") && nested.message.contains("holds only"),
        "{nested}"
    );
}

#[test]
fn local_values_and_numbers_from_facts_survive_a_file_and_raise_its_format() {
    let text = crate::file(
        r#""state": {"arm": 4}, "speed": 2, "here": [0, 0],
        "objects": [{"name": "Pile", "position": [20, 0], "groups": ["piles"], "facts": {"n": 7}}],
        "actions": [{"name": "take", "target_group": "piles", "walks": true,
            "local_values": ["n = min(target.n, 5)", "haste = n - 1"],
            "speed_from": "speed * haste", "reach_from": "arm",
            "requires": ["n > 0"], "effects": ["target.n -= n", "load += n"]}],
        "goal": ["load == 7"]"#,
    );
    let first = Decision::read(text.as_bytes()).unwrap();
    let file = exported(&first);
    let second = Decision::read(file.as_bytes()).unwrap();
    assert!(file.contains(r#""format": 2"#) && second.actions == first.actions, "{file}");
    assert_eq!((search(&second, &mut NoHost).cost, lint(&second)), (2.0 + 20.0 / 8.0, Vec::new()));
    let error = Decision::read(text.replace("= n - 1", "= haste").as_bytes()).unwrap_err();
    assert_eq!(error.path, "actions[0].local_values[1]");
}

#[test]
fn a_walk_at_its_own_speed_does_not_make_every_errand_matter() {
    let text = crate::file(
        r#""here": [0, 0], "objects": [{"name": "Post", "position": [9, 0], "groups": ["posts"]}],
        "actions": [{"name": "guard", "target_group": "posts", "walks": true, "effects": ["safe = true"]},
            {"name": "stroll", "target_group": "posts", "walks": true, "effects": ["bored = false"],
             "speed_from": "2", "cost": "distance / speed + 30 * random()"}],
        "goal": ["safe"]"#,
    );
    let decision = Decision::read(text.as_bytes()).unwrap();
    assert_eq!(Task::compile(&decision.actions, &decision.goal).relevant_actions(), [0]);
}
