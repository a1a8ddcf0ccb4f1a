//! The debugger's roster, its edits, and the history that it keeps.

use goap_agent::trace::*;
use goap_planner::embed::{Position, Value};

use crate::fake::*;
use crate::tracing::{entries, flintless, present, roster, send, watch};

/// The refusal, if there is one.
fn edit(owner: &str, name: &str, value: &str) -> Option<String> {
    let request = Request::SetFact { owner: owner.into(), name: name.into(), value: value.into() };
    if let Some(Report::Refusal { text }) = send(request).pop() { Some(text) } else { None }
}

fn recorded() -> History {
    let ann = flintless();
    let mut history = History::default();
    watch(ann);
    for seconds in 1..=4 {
        run(1.0);
        ann.set("flint", true).set("hunger", f64::from(seconds));
        entries().iter().for_each(|entry| history.add(entry));
        history.set_present("Ann".into(), present());
    }
    history
}

#[test]
fn an_agent_is_stuck_with_no_plan_at_all_or_when_it_keeps_failing() {
    flintless();
    let bob = agent("Bob");
    bob.goal("Enter", "inside");
    bob.action("Push", "inside = true").fails("locked");
    let cat = agent("Cat");
    cat.goal("Fly", "aloft").utility("2");
    cat.goal("Nap", "rested");
    cat.action("Sleep", "rested = true").lasts(99.0);
    agent("Dan");
    let stuck = || roster("", true).agents.into_iter().map(|it| it.name).collect::<Vec<_>>();
    frames(5);
    assert_eq!(roster("Bob", true).agents[0].summary, "Enter has no plan");
    run(4.0);
    assert_eq!(stuck(), ["Ann", "Bob"]);
    let summaries: Vec<_> = roster("", false).agents.into_iter().map(|it| it.summary).collect();
    let failing = "Keeps failing. Enter has no plan";
    assert_eq!(summaries, ["Dinner has no plan", failing, "Nap: Sleep", "Idle"]);
    assert_eq!(roster(" NAP", false).agents[0].name, "Cat");
}

#[test]
fn a_crowds_roster_is_short_and_keeps_the_stuck() {
    begin();
    (0..1000).for_each(|number| _ = agent(&format!("Extra{number}")));
    agent("Last").goal("Fly", "aloft");
    run_until(|| roster("", false).stuck == 1);
    let all = roster("", false);
    assert_eq!((all.total, all.matching, all.agents.len()), (1001, 1001, 200));
    assert_eq!((&*all.agents[0].name, &*all.agents[199].name), ("Extra0", "Last"));
    assert_eq!(roster("extra99", false).matching, 11);
}

#[test]
fn typed_values_reach_the_facts_of_a_paused_agent() {
    let ann = flintless().set("mood", "calm");
    let bed = object("Bed", "beds", 5.0).set("soft", false);
    watch(ann);
    ann.pause(true);
    for (text, value) in [
        ("true", Value::Bool(true)),
        (" -2.5 ", Value::Number(-2.5)),
        ("\"a \"b\"\"", "a \"b\"".into()),
        ("null", Value::Null),
        ("(1, 2)", Value::Position(Position::new_2d(1.0, 2.0))),
        ("(1, 2, 3)", Value::Position(Position::new_3d(1.0, 2.0, 3.0))),
        ("Bed", Value::Object(bed.id())),
    ] {
        assert_eq!((edit("agent", "flint", text), ann.get("flint")), (None, value));
    }
    assert_eq!((edit("agent", "mood", "cross"), ann.get("mood")), (None, "cross".into()));
    assert_eq!(edit("world", "is_night", "true"), None);
    let facts = present().facts;
    assert_eq!(facts[1].facts, [Fact { name: "is_night".into(), value: "true".into() }]);
    assert_eq!((edit(&facts[2].owner, "soft", "true"), bed.is("soft")), (None, true));
}

#[test]
fn a_bad_edit_is_refused_and_changes_nothing() {
    let ann = flintless();
    drop((object("Bed", "beds", 1.0), object("Bed", "beds", 2.0), watch(ann)));
    for (owner, text, words) in [
        ("agent", "lots", "hunger was not changed: \"lots\" is no value. Write true"),
        ("agent", "inf", "is no value"),
        ("agent", "(1, nan)", "is no value"),
        ("agent", "", "is no value"),
        ("agent", "Bed", "more than one object is called Bed"),
        ("123456", "1", "its object is gone"),
    ] {
        assert!(edit(owner, "hunger", text).unwrap().contains(words), "{text}");
    }
    assert_eq!(ann.number("hunger"), 2.0);
}

#[test]
fn a_saved_trace_reads_back_the_same() {
    let history = recorded();
    let loaded = History::load(history.save().as_bytes()).unwrap();
    assert_eq!(loaded.save(), history.save());
    assert_eq!((loaded.agent(), loaded.headings(0).count()), ("Ann", 5));
    let scores = loaded.scores(1.5, 9.0);
    assert_eq!((scores[0].0, scores[0].1.last().unwrap()[1]), ("Dinner", 4.0));
}

#[test]
fn a_history_forgets_its_oldest_entries_and_stays_within_its_bound() {
    let mut history = recorded();
    let mut entry = history.entry(1).unwrap();
    entry.problem = Some("x".repeat(100_000));
    let mut moment = history.present().unwrap().clone();
    for number in 0..20_000 {
        if number % 200 == 0 {
            history.add(&entry);
        }
        moment.time += 0.1;
        history.set_present("Ann".into(), moment.clone());
        assert!(history.bytes() <= 9 << 20);
    }
    assert!(history.bytes() > 8 << 20 && history.scores(0.0, 100.0).is_empty());
    assert_eq!((history.entry(5), history.entry(104)), (None, Some(entry)));
    assert_eq!(history.headings(0).next().unwrap().0, history.first());
}

#[test]
fn a_damaged_foreign_or_newer_file_is_refused_in_words() {
    let good = recorded().save();
    let refusal = |text: &str| History::load(text.as_bytes()).unwrap_err().to_string();
    assert_eq!(refusal(""), "is damaged: it is empty");
    assert_eq!(refusal(&good[..good.len() / 2]), "is damaged: it has been cut short");
    for foreign in ["\u{1}PNG", "[1]", r#"{"format": 1, "goal": []}"#, &"[".repeat(9999)] {
        assert_eq!(refusal(foreign), "is no GOAP trace");
    }
    let newer = good.replacen("\"format\":1", "\"format\":2", 1).replace("entries", "lines");
    assert!(refusal(&newer).starts_with("has format 2, and this version of the addon reads"));
    let wrong = refusal(&good.replacen("\"is_trouble\":true", "\"is_trouble\":7", 1));
    assert!(
        wrong.starts_with("is damaged: entries[0].heading.is_trouble: invalid type"),
        "{wrong}"
    );
    assert!(refusal(&" ".repeat(MAX_TRACE_BYTES + 1)).contains("larger than 32 MiB"));
}
