//! What a debugger sees of a watched agent.

use std::sync::Arc;

use goap_agent::trace::*;
use goap_planner::embed::{Decision, Progress, Replay, Search, Task, Value};

use crate::fake::*;
use crate::mailroom::Mailroom;

pub const VIEWER: Viewer = Viewer(1);

fn read(json: Option<Vec<String>>) -> Vec<Report> {
    json.unwrap().iter().map(|report| serde_json::from_str(report).unwrap()).collect()
}

pub fn send(request: Request) -> Vec<Report> {
    read(consult(|session| fake().debugger.serve(session, VIEWER, &request)))
}

/// The id of the first agent with this name.
fn id_of(actor: Node) -> String {
    roster(&actor.name(), false).agents.swap_remove(0).id
}

pub fn roster(filter: &str, only_stuck: bool) -> Roster {
    let request = Request::List { filter: filter.into(), only_stuck };
    match read(consult(|session| fake().debugger.serve(session, Viewer(0), &request))).pop() {
        Some(Report::Roster(roster)) => roster,
        other => panic!("{other:?}"),
    }
}

pub fn watch(actor: Node) -> Vec<Entry> {
    entries_of(send(Request::Watch { agent: id_of(actor) }))
}

fn entries_of(reports: Vec<Report>) -> Vec<Entry> {
    let entry = |it| if let Report::Entry { entry, .. } = it { Some(entry) } else { None };
    reports.into_iter().filter_map(entry).collect()
}

pub fn entries() -> Vec<Entry> {
    entries_of(send(Request::Look))
}

pub fn present() -> Moment {
    match send(Request::Look).pop() {
        Some(Report::Present { moment, .. }) => moment,
        other => panic!("{other:?}"),
    }
}

fn titles(entries: &[Entry]) -> Vec<&str> {
    entries.iter().map(|entry| entry.heading.title.as_str()).collect()
}

fn plan(entry: &Entry) -> &Outline {
    entry.moment.as_ref().and_then(|moment| moment.plan.as_ref()).unwrap()
}

/// Holds an entry's problem file to its plan, and says whether it has one.
fn replays(entry: &Entry) -> bool {
    let Some(file) = &entry.problem else { return false };
    let decision = Decision::read(file.as_bytes()).unwrap();
    let (mut search, mut host) = (Search::default(), Replay::new(&decision));
    let task = Arc::new(Task::compile(&decision.actions, &decision.goal));
    search.start(&task, &decision.snapshot, decision.options);
    let outcome = loop {
        if let Progress::Done(outcome) = search.step(1000, &mut host) {
            break outcome;
        }
    };
    let found = outcome.steps.iter().map(|step| (&*decision.actions[step.action].name, step.cost));
    let shown = plan(entry).steps.iter().map(|step| (step.action.as_str(), step.cost));
    assert_eq!(found.collect::<Vec<_>>(), shown.collect::<Vec<_>>());
    assert_eq!((outcome.status.into(), outcome.cost), (plan(entry).status, plan(entry).cost));
    assert_eq!(host.assumptions(), [""; 0]);
    true
}

/// Ann wants dinner, for which she needs flint.
pub fn flintless() -> Node {
    begin();
    let ann = agent("Ann").set("flint", false).set("hunger", 2.0);
    ann.goal("Dinner", "fed").utility("hunger");
    ann.action("Dine", "fed = true").requires("flame").lasts(1.0);
    ann.action("Spark", "flame = true").requires("flint").lasts(1.0);
    ann
}

#[test]
fn a_decision_tells_its_trigger_steps_and_predictions() {
    begin();
    let room = Mailroom::new(1, 1);
    watch(room.goblins[0]);
    run(5.0);
    let entries = entries();
    let round = ["PickUp (Item0) succeeded", "Shelve (gems) succeeded", "Sort was achieved"];
    assert_eq!(titles(&entries)[..4], [&["Sort: PickUp, Shelve"], &round[..]].concat()[..]);
    assert_eq!(entries[0].heading.trigger, "the agent started");
    assert_eq!(entries[4].heading.trigger, "Shelve (gems) succeeded; Sort was achieved");
    let shelve = &plan(&entries[0]).steps[1];
    assert_eq!((&*shelve.target, &*shelve.requires[0]), ("gems", "holding.kind == target.kind"));
    let predicts = shelve.predicts.iter().map(|fact| format!("{} = {}", fact.name, fact.value));
    let expected = ["Item0.sorted = true", "holding = null", "shelved = 1", "gems.items = 1"];
    assert_eq!(predicts.collect::<Vec<_>>(), expected);
    assert!(shelve.distance > 180.0, "the walk goes through the door");
}

#[test]
fn every_decision_replays_from_its_problem_file_on_any_thread() {
    for threads in [0, 2] {
        begin();
        tune(|it| (it.worker_threads, it.deterministic) = (threads, false));
        let room = Mailroom::new(3, 9);
        watch(room.goblins[1]);
        run_until(|| room.is_sorted());
        run(1.0);
        assert!(entries().iter().filter(|entry| replays(entry)).count() >= 3);
    }
}

#[test]
fn script_answers_are_exported_as_they_were_given() {
    let ann = flintless();
    let calls = std::cell::Cell::new(0.0);
    let find = ann.action("Find", "flint = true").cost("effort()").lasts(1.0);
    find.function(move |_| Some(Value::Number(calls.replace(calls.get() + 1.0))));
    find.lambda(|state, _| state.changes.is_empty());
    watch(ann);
    frames(2);
    let entries = entries();
    assert_eq!(titles(&entries), ["Dinner: Find, Spark, Dine"]);
    assert!(replays(&entries[0]));
}

#[test]
fn watching_changes_nothing_in_the_game() {
    let compiled = |is_watched: bool| {
        begin();
        tune(|it| it.deterministic = true);
        let room = Mailroom::new(3, 8);
        for frame in 0..600 {
            frames(1);
            if is_watched && frame % 50 == 7 {
                watch(room.goblins[frame % 3]);
                send(Request::Ask { goal: "Sort".into() });
            } else if is_watched {
                drop((send(Request::Look), send(Request::Sketch)));
            }
        }
        story()
    };
    assert_eq!(compiled(true), compiled(false));
}

#[test]
fn the_first_look_at_a_stuck_agent_has_its_why_not() {
    let ann = flintless();
    frames(3);
    let first = watch(ann);
    assert_eq!(titles(&first), ["Dinner has no plan"]);
    assert!(replays(&first[0]));
    let dinner = &present().goals[0];
    assert_eq!((dinner.standing, dinner.utility), (Standing::NoPlan, Some(2.0)));
    let cause = dinner.why_not.last().unwrap();
    assert_eq!((&*cause.label, cause.depth, cause.blocked), ("flint", 5, true));
}

#[test]
fn retries_that_fail_alike_are_one_decision_and_a_change_is_the_next_trigger() {
    let ann = flintless();
    watch(ann);
    run(10.5);
    ann.set("flint", true);
    frames(3);
    let entries = entries();
    assert_eq!(titles(&entries), ["Dinner has no plan", "Dinner: Spark, Dine"]);
    assert_eq!(entries[1].heading.trigger, "flint became true");
}

#[test]
fn each_goal_has_a_standing_and_any_can_be_searched_for() {
    let ann = flintless();
    ann.goal("Nap", "rested").utility("3");
    ann.action("Sleep", "rested = true").lasts(9.0);
    ann.goal("Flee", "safe").utility("7").valid_when("hunger > 0; afraid");
    ann.goal("Nap", "true").utility("4");
    ann.goal("Fight", "won").valid_when("foe").scored_by(|_| panic!("there is no foe"));
    frames(3);
    watch(ann);
    let goals = present().goals;
    let rows: Vec<_> = goals.iter().map(|it| (&*it.name, it.standing, it.utility)).collect();
    let expected = [
        ("Dinner", Standing::Outscored, Some(2.0)),
        ("Nap", Standing::Pursued, Some(3.0)),
        ("Flee", Standing::Invalid, Some(7.0)),
        ("Nap#2", Standing::Met, Some(4.0)),
        ("Fight", Standing::Invalid, None),
    ];
    assert_eq!(rows, expected);
    let lines: Vec<_> = goals[2].why_not.iter().map(|it| (&*it.label, it.blocked)).collect();
    assert_eq!(lines, [("Flee", true), ("hunger > 0", false), ("afraid", true)]);
    let Some(Report::Answer { entry, .. }) = send(Request::Ask { goal: "Dinner".into() }).pop()
    else {
        panic!("no answer");
    };
    assert!(plan(&entry).reason.contains("flint") && replays(&entry));
    assert_eq!(entry.moment.unwrap().goals[0].why_not.len(), 6);
}

#[test]
fn a_walk_is_sketched_with_its_targets_and_claims() {
    begin();
    let room = Mailroom::new(1, 1);
    watch(room.goblins[0]);
    run_until(|| room.goblins[0].doing() == "Shelve(gems)");
    let Some(Report::Sketch(sketch)) = send(Request::Sketch).pop() else { panic!("no sketch") };
    assert!(sketch.path.contains(&[150.0, 60.0, 0.0]), "{:?} passes the door", sketch.path);
    assert_eq!(sketch.targets, [Mark { label: "2. Shelve (gems)".into(), at: [220.0, 0.0, 0.0] }]);
    assert_eq!(sketch.claims[0].label, "Item0");
    assert_eq!(present().plan.unwrap().next, Some(1));
}

#[test]
fn only_the_watched_agent_is_recorded_and_only_while_it_is() {
    begin();
    let room = Mailroom::new(2, 6);
    watch(room.goblins[0]);
    frames(2);
    assert_eq!(entries().len(), 1);
    send(Request::Unwatch);
    run(5.0);
    assert_eq!(send(Request::Look), []);
    watch(room.goblins[1]);
    room.goblins[1].free();
    frames(1);
    assert!(matches!(send(Request::Look).last(), Some(Report::Gone { .. })));
    assert_eq!(send(Request::Look), []);
}

#[test]
fn two_viewers_of_one_agent_each_get_every_entry() {
    let ann = flintless();
    let other =
        |request| entries_of(read(consult(|it| fake().debugger.serve(it, Viewer(2), &request))));
    watch(ann);
    other(Request::Watch { agent: id_of(ann) });
    frames(2);
    assert_eq!((entries().len(), other(Request::Unwatch).len()), (1, 1));
    ann.set("flint", true);
    frames(2);
    assert_eq!((entries().len(), other(Request::Look).len()), (1, 0));
}

#[test]
fn an_order_for_a_crew_is_traced_without_its_own_facts_and_replays() {
    begin();
    let (ann, frame) = (agent("Ann"), object("Frame", "frames", 50.0));
    let raise = ann.action("Raise", "target.up = n").locals("n = 1").walks_to("frames").crew(2);
    watch(ann);
    ann.order(raise, frame);
    frames(2);
    let entries = entries();
    let entry = entries.iter().find(|it| it.problem.is_some()).unwrap();
    assert_eq!((entry.heading.title.as_str(), replays(entry)), ("The order to Raise: Raise", true));
    assert_eq!(plan(entry).steps[0].requires, ["a crew of 2"]);
    assert!(!serde_json::to_string(&(&entry.moment, present())).unwrap().contains("_order"));
}
