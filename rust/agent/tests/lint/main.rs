//! The editor's checks, on scenes of plain data.

mod stage;

use goap_agent::lint::*;
use stage::*;

const NONE: [&str; 0] = [];

#[track_caller]
fn assert_warns(scene: SceneData, part: &str) {
    let warnings = warnings(scene);
    assert!(matches!(&warnings[..], [only] if only.contains(part)), "{part} in {warnings:?}");
}

fn kitchen(flint: f64) -> SceneData {
    let specs = [
        goal("Dinner", "fed"),
        action("Dine", "flame; hunger > 0", "fed = true; hunger -= 1"),
        action("Spark", "flint", "flame = true"),
    ];
    scene(&[("flint", flint), ("hunger", 5.0)], specs)
}

#[test]
fn each_slip_in_an_action_gets_one_warning() {
    let with = |text: &str| action_with("A", |it| it.cost = text.into());
    let group = |name: &str| action_with("A", |it| it.target_group = name.into());
    let points = |text: &str| action_with("A", |it| it.target_points = text.into());
    let throughout = |text: &str| action_with("A", |it| it.requires_throughout = vec![text.into()]);
    let both = action_with("A", |it| {
        (it.target_group, it.target_fact) = ("stoves".into(), "hunger".into())
    });
    let slips = [
        (action("A", "; hunger >", ""), r#"requires[1]: "hunger >", column 9"#),
        (action("A", "", "hunger = 1; hunger = 2"), r#"effects[1]: "hunger = 2", column 1"#),
        (action("A", "hunger", "hunegr -= 1"), r#"reads "hunegr". Did you mean "hunger"?"#),
        (with("hungr + hungr"), r#"cost: no fact "hungr". Did you mean "hunger"?"#),
        (with("world.hunger"), r#"no fact "world.hunger". Did you mean "hunger"?"#),
        (with("effort(1) + fort()"), "column 13: no fort()"),
        (with("sum('stovs', 1)"), r#"group "stovs". Did you mean "stoves"?"#),
        (group("stools"), "Stool is in the group \"stools\", but agents cannot see it"),
        (both, "both set"),
        (with("distance(actor, 'door')"), "cost: \"distance(actor, 'door')\""),
        (with("1 + ring(here, 2, 3)"), "target_points"),
        (points("ring(here, hungr, 3)"), r#"target_points: no fact "hungr""#),
        (points("ring(here, 2, 900)"), "256"),
        (throughout("hungr > 1"), r#"requires_throughout[0]: no fact "hungr""#),
        (action_with("A", |it| it.walks = true), "nothing to walk to"),
    ];
    for (spec, part) in slips {
        assert_warns(scene(&[("hunger", 5.0)], [spec]), part);
    }
}

#[test]
fn every_broken_line_is_marked_and_what_it_meant_to_write_is_known() {
    let scene = scene(&[], [action("A", "1 +", "fed = ;2 = 3"), goal("Dinner", "fed")]);
    let faults = faults(&Survey::new(scene), &FakeEditor);
    let places: Vec<_> = faults.iter().map(|it| (it.property, it.index, it.is_error)).collect();
    assert_eq!(
        places,
        [("requires", Some(0), true), ("effects", Some(0), true), ("effects", Some(1), true)]
    );
}

#[test]
fn a_goal_is_out_of_reach_only_if_nothing_around_the_agent_could_help() {
    assert_eq!(warnings(kitchen(1.0)), NONE);
    assert_warns(
        kitchen(0.0),
        "Nothing can achieve this goal: Dine needs flame, Spark needs flint",
    );
    let helps: [fn(&mut Project) -> &mut Names; 2] = [|it| &mut it.scripted, |it| &mut it.foreign];
    for names in helps {
        let mut scene = kitchen(0.0);
        names(&mut scene.project).insert("flint".into());
        assert_eq!(warnings(scene), NONE);
    }
    let sensed =
        [goal("Warm", "flame"), action("Spark", "flint", "flame = true"), sensor("flint = 1")];
    assert_eq!(warnings(scene(&[("flint", 0.0)], sensed)), NONE);
    assert_warns(scene(&[], [goal("Idle", "")]), "has no conditions");
}

#[test]
fn a_declared_fact_may_take_a_built_in_name() {
    let specs = || [goal("Fast", "speed > 3"), action("Train", "", "speed += 1")];
    assert_eq!(warnings(scene(&[("speed", 1.0)], specs())), NONE);
    assert_warns(scene(&[], specs()), "`speed` is built in");
    let mut shared = scene(&[], specs());
    shared.agents.clear();
    shared.project.facts.own.insert("speed".into());
    assert_eq!(warnings(shared), NONE);
}

#[test]
fn a_behavior_that_no_agent_can_use_is_marked_unless_it_is_hidden() {
    let stray = |change: fn(&mut SceneData)| {
        let mut scene = scene(&[("fed", 0.0)], [goal("Dinner", "fed")]);
        scene.agents[0].behaviors.clear();
        change(&mut scene);
        scene
    };
    assert_warns(stray(|_| {}), "No agent uses this goal");
    assert_warns(stray(|it| it.behaviors[0].is_beneath_object = true), "offers only actions");
    assert_eq!(warnings(stray(|it| it.behaviors[0].is_shown = false)), NONE);
    assert_eq!(warnings(stray(|it| it.project.scripts_set_behaviors = true)), NONE);
}

#[test]
fn completion_offers_what_may_stand_at_the_caret() {
    let survey = Survey::new(kitchen(1.0));
    let offered = |property, before| {
        let found = complete(&survey, &FakeEditor, node(1), property, before);
        (found.typed, found.options.into_iter().map(|it| it.0).collect::<Vec<_>>().join(" "))
    };
    assert_eq!(offered("requires", "not fl"), (2, "flame flint floor(".into()));
    assert_eq!(offered("cost", "1 + eff"), (3, "effort(".into()));
    assert_eq!(offered("cost", "count('st"), (2, "stoves".into()));
    assert_eq!(offered("requires_throughout", "not see"), (3, "sees(".into()));
    assert_eq!(offered("target_points", "rin"), (3, "ring(".into()));
    assert_eq!(offered("cost", "rin"), (3, String::new()));
    assert_eq!(offered("target_group", ""), (0, "stoves".into()));
    assert_eq!(offered("cost", "targ"), (4, String::new()));
}

#[test]
fn the_graph_links_an_action_to_what_its_effects_can_help() {
    let specs = [
        goal("Sated", "hunger < 1 and not wet"),
        action("Eat", "food > 0", "hunger -= 1; food -= 1"),
        action("Run", "", "hunger += 1; wet = true"),
        action("Dry", "", "wet = false"),
        action("Buy", "", "food += 1"),
    ];
    let survey = Survey::new(scene(&[], specs));
    let helpers: Vec<_> =
        cards(&survey, &survey.agents[0], &[]).into_iter().map(|it| it.helpers).collect();
    assert_eq!(helpers, [vec![1, 3], vec![4], vec![], vec![], vec![]]);
}

#[test]
fn the_preview_says_what_is_not_running() {
    let survey =
        Survey::new(scene(&[], [action("A", "effort(count('foes'))", ""), sensor("a = 1")]));
    let expected = [
        "Script is not running, so these have no answer: effort().",
        "This scene has no object in these groups: foes.",
        "Sensors are not running: Sense.",
    ];
    assert_eq!(caveats(&survey, &FakeEditor, &survey.agents[0]), expected);
}

#[test]
fn the_entries_of_a_table_need_no_declaring_and_are_completed() {
    use goap_planner::embed::{Item, Table, Value};
    let stocked = || {
        let specs = [goal("Stock", "sum(bag) >= 2"), action("Chop", "bag.lag < 9", "bag.log += 1")];
        let (mut scene, entry) =
            (scene(&[], specs), ("ore".into(), Item::new(1.0.into()).unwrap()));
        scene.agents[0]
            .facts
            .push(("bag".into(), Ok(Value::Table(Table::new(vec![entry]).unwrap()))));
        scene
    };
    assert_eq!(warnings(stocked()), NONE);
    for typed in ["bag.", "bag['o"] {
        let completion = complete(&Survey::new(stocked()), &FakeEditor, node(1), "requires", typed);
        assert_eq!(completion.options, [("ore".into(), "key")]);
    }
}

#[test]
fn a_slip_in_a_local_value_gets_one_warning_on_its_own_line() {
    let with = |locals: &str, effect: &str| {
        action_with("A", |it| {
            it.local_values = locals.split(';').map(String::from).collect();
            (it.requires, it.effects) = (vec!["n > 0".into()], vec![effect.into()]);
        })
    };
    let doubling: String = (0..12).map(|it| format!("a{} = a{it} + a{it};", it + 1)).collect();
    let slips = [
        (with("n = hungr", "hunger -= n"), r#"local_values[0]: no fact "hungr""#),
        (with("n = 1 +", "hunger -= n.size"), r#"local_values[0]: "n = 1 +""#),
        (with("n = m;m = 1", "hunger -= n"), "`m` has no value yet"),
        (with("n = 1;n = 2", "hunger -= n"), "`n` is already defined above"),
        (with("n = 1;speed = 2", "hunger -= n"), "`speed` is built in"),
        (with("n = 1;hunger > 2", "hunger -= n"), "a name, `=` and a value"),
        (with("n = hunger", "n -= 1"), "`n` is a local value, which no effect can write"),
        (with(&format!("a0 = 1;{doubling}n = 1"), "hunger -= n"), "limit of 2000 terms"),
        (action_with("A", |it| it.speed_from = "2".into()), "only a SpatialAction walks"),
    ];
    for (spec, part) in slips {
        assert_warns(scene(&[("hunger", 5.0), ("size", 1.0)], [spec]), part);
    }
    let survey = Survey::new(scene(&[], [with("n = 1;nibble = 2", "hunger -= n")]));
    let options = complete(&survey, &FakeEditor, node(0), "cost", "ni").options;
    assert_eq!(options[0], ("nibble".into(), "local value"));
}
