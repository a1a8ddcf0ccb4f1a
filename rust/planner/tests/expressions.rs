//! The expression language, from text to value or to message.

use goap_planner::embed::*;

fn value(text: &str) -> Value {
    let mut snapshot = Snapshot { speed: 4.0, ..Snapshot::default() };
    let facts = [("a", 2.0), ("b", 3.0), ("épées", 7.0), ("speed", 9.0), ("distance", 5.0)];
    let facts = facts.into_iter().map(|(name, n)| (Name::new(name), n.into())).collect();
    snapshot.objects.insert(snapshot.actor, Object { facts, ..Object::default() });
    let expr = Expr::parse(text, Scope::Goal).unwrap_or_else(|error| panic!("{text}: {error}"));
    Simulation::new(&snapshot).evaluate(&expr.root, Context::GOAL, &mut NoHost).unwrap()
}

#[test]
fn operators_bind_as_in_gdscript() {
    let numbers = [
        ("1 + 2 * 3", 7.0),
        ("(1 + 2) * 3", 9.0),
        ("10 - 3 - 2", 5.0),
        ("12 / 2 / 4", 1.5),
        ("-a * b + +1", -5.0),
        ("a--b", 5.0),
        ("-7 % 4", -3.0),
        ("1 if a > b else 2 if a == b else 3", 3.0),
        ("1 + 1 if false or true else 5", 2.0),
        ("1_000 + .5 + 2. + 1e-1 * 1E+1", 1003.5),
        ("min(a, b, 1) + max(a, b,) + clamp(9, 0, 4) + abs(-1) + floor(1.5) + ceil(1.5)", 12.0),
        ("\tépées\u{a0}+\r\nactor . a", 9.0),
        ("speed + actor.speed + distance + delta", 18.0),
        ("initial(a) + count('none')", 2.0),
    ];
    for (text, expected) in numbers {
        assert_eq!(value(text), Value::Number(expected), "{text}");
    }
    let truths = [
        "not a == b",
        "!a == b",
        "true or false and false",
        "not (not false and false)",
        "a<b&&b>=3||false",
        "false == not true",
        "nothing == null",
        r#"'it\'s \u00e9' == &"it's é""#,
    ];
    for text in truths {
        assert_eq!(value(text), Value::Bool(true), "{text}");
    }
}

#[test]
fn the_examples_in_the_manual_have_the_values_shown() {
    let file = r#"{"format": 1, "state": {"hunger": 7, "at": "home"}, "goal": []}"#;
    let snapshot = Decision::read(file.as_bytes()).unwrap().snapshot;
    let (_, examples) =
        include_str!("../../../docs/expressions.md").split_once("## Examples").unwrap();
    let rows = examples.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` | "));
    assert!(rows.clone().count() > 5);
    for (text, shown) in rows {
        let root = Expr::parse(text, Scope::Goal).unwrap().root;
        let value = Simulation::new(&snapshot).evaluate(&root, Context::GOAL, &mut NoHost);
        let value = value.map_or("no answer".into(), |value| snapshot.describe(&value));
        assert_eq!(value, shown.trim_matches(['`', '|', ' ']), "{text}");
    }
}

#[test]
fn built_in_names_depend_on_the_scope() {
    let root = |text, scope| Expr::parse(text, scope).unwrap().root;
    assert_eq!(root("distance", Scope::TargetedAction), Node::Distance);
    assert_eq!(root("distance", Scope::Action), Node::Fact(Name::new("distance")));
    assert_eq!(root("delta", Scope::Sensor), Node::Delta);
    assert_eq!(root("world.speed", Scope::Goal), Node::WorldFact(Name::new("speed")));
    assert_eq!(
        root("can_see(here, target)", Scope::TargetedAction),
        Node::Script(Name::new("can_see"), vec![Node::Here, Node::Target])
    );
    assert_eq!(root("initial( a+b  or c )", Scope::Goal), root("initial(a + b or c)", Scope::Goal));
}

#[test]
fn an_effect_splits_into_fact_operator_and_value() {
    let cases = [
        (" x=-1 ", "x", Assign::Set, "-1"),
        ("holding.weight += a == b", "holding.weight", Assign::Add, "a == b"),
        ("world.n--", "world.n", Assign::Subtract, "1"),
        ("target.n ++", "target.n", Assign::Add, "1"),
        ("x *= (2)", "x", Assign::Multiply, "(2)"),
    ];
    for (text, fact, assign, value) in cases {
        let effect = Effect::parse(text, Scope::TargetedAction).unwrap();
        let parts = (&*effect.text, &*effect.fact.text, effect.assign, &*effect.value.text);
        assert_eq!(parts, (text.trim(), fact, assign, value));
    }
}

#[test]
fn a_mistake_gets_its_column_and_a_fix() {
    let conditions = [
        ("é = 1", 3, "`==`"),
        ("(a = 1)", 4, "`==`"),
        ("a == True", 6, "`true`"),
        ("at == 'home", 7, "never closed"),
        (r"'a\q'", 1, "escape"),
        ("1 < a < 3", 7, "chained"),
        ("target.kind", 1, "only an action"),
        ("it.kind", 1, "inside `count`"),
        ("count('g', initial(it.n))", 20, "outside `initial`"),
        ("count(loot)", 1, "in quotes"),
        ("sum('loot')", 1, "and a number"),
        ("pow(a)", 1, "`pow(base, exponent)`"),
        ("clamp(a, 1)", 1, "3 arguments, not 2"),
        ("min(a, (b)", 4, "never closed"),
        ("a >", 4, "missing after `>`"),
        ("has axe", 5, "spaces"),
        ("a if b", 7, "no `else`"),
        ("a => 1", 3, "`>=`"),
        ("a > 1e999", 5, "too large"),
        ("3x", 1, "not a number"),
        ("door.is_open()", 6, "no methods"),
        ("here.hp", 1, "no object"),
        ("1 + distance(actor, 5)", 5, "`b` must be an object or a position"),
        ("sees('player', actor)", 1, "`a` must be an object or a position"),
        ("angle(a, b)", 1, "3 arguments, not 2"),
        ("age(here)", 1, "must be an object"),
        ("random(5)", 1, "0 arguments, not 1"),
        ("nearest(foes)", 1, "in quotes"),
        ("ring(here, 1, 4)", 1, "`target_points`"),
        ("  ", 1, "empty"),
    ];
    let effects = [
        ("a == 1", 3, "Write `=`"),
        ("armed", 6, "armed = true"),
        ("not armed", 1, "= false"),
        ("a /= 2", 3, "a = a /"),
        ("here.x = 2", 1, "no fact"),
        ("speed = 2", 1, "actor.speed"),
        ("a = 1; b = 2", 6, "entry of its own"),
        ("target.n = 1", 1, "target_group"),
        ("a =", 4, "missing"),
        ("", 1, "starts with"),
    ];
    let conditions = conditions.map(|case| (case, Expr::parse(case.0, Scope::Goal).unwrap_err()));
    let effects = effects.map(|case| (case, Effect::parse(case.0, Scope::Action).unwrap_err()));
    let points = [
        ("ring(here, 2, 257)", 1, "limit of 256"),
        ("scatter(here, -2, 4)", 1, "0 or more"),
        ("ring(here, here, 4)", 1, "a number"),
        ("ring(target, 2, 4)", 6, "cannot use it"),
        ("a + 1", 1, "no places"),
    ];
    let points = points.map(|case| (case, Expr::parse(case.0, Scope::Points).unwrap_err()));
    for ((text, column, advice), error) in conditions.into_iter().chain(effects).chain(points) {
        assert!(error.column == column && error.message.contains(advice), "{text}: {error}");
    }
}

#[test]
fn only_increments_may_write_one_fact_twice() {
    let clash = |texts: &[&str]| {
        let effects: Vec<_> =
            texts.iter().map(|t| Effect::parse(t, Scope::Goal).unwrap()).collect();
        check_writes(&effects).err().map(|(index, _)| index)
    };
    assert_eq!(clash(&["a += 1", "a--", "world.a = 1", "held.a = 2"]), None);
    assert_eq!(clash(&["a += 1", "b = 1", "actor.a = 2"]), Some(2));
    assert_eq!(clash(&["held.a *= 2", "held . a += 1"]), Some(1));
}

#[test]
fn depth_past_the_limit_is_refused_and_depth_within_it_evaluates() {
    let shapes =
        [("(", ")"), ("-", ""), ("not ", ""), ("abs(", ")"), ("a+", ""), ("1 if b else ", "")];
    for (before, after) in shapes {
        let nested = |depth| format!("{}a{}", before.repeat(depth), after.repeat(depth));
        assert!(value(&nested(200)).is_true(), "{before}");
        for depth in [201, 5_000, 1_000_000] {
            let error = Expr::parse(&nested(depth), Scope::Goal).unwrap_err();
            assert!(error.message.contains("limit"), "{before}: {error}");
        }
    }
    assert!(Expr::parse(&format!("a{}", ".a".repeat(5_000)), Scope::Goal).is_err());
    assert!(Expr::parse(&format!("{}a{}", "(".repeat(60), ".x)".repeat(60)), Scope::Goal).is_err());
    assert!(value(&format!("{}a", "a and ".repeat(5_000))).is_true());
}
