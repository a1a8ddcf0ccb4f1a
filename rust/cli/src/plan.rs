//! `goap plan`.

use goap_planner::embed::{Decision, Step, Value, counted, json_number, json_position};
use goap_planner::{Algorithm, Status};
use serde_json::{Value as Json, json};

use crate::run::{Run, decimal, run};
use crate::{Exit, arguments, file, print, report};

pub fn plan(arguments: &arguments::Plan) -> Exit {
    let Some(mut decision) = file::load(&arguments.file) else { return Exit::BadInput };
    let options = &mut decision.options;
    options.algorithm = arguments.algorithm.unwrap_or(options.algorithm);
    options.weight = arguments.weight.unwrap_or(options.weight);
    options.max_expansions = arguments.max_expansions.unwrap_or(options.max_expansions);
    decision.goal.allow_partial |= arguments.partial;
    if arguments.weight.is_some() && options.algorithm != Algorithm::Weighted {
        report("warning", "--weight changes nothing without --algorithm weighted");
    }

    let run = run(&decision, arguments.repeat);
    for assumption in &run.assumptions {
        report("note", assumption);
    }
    if arguments.json {
        print(&as_json(&decision, &run).to_string());
    } else {
        print_for_people(&decision, &run);
    }
    match run.outcome.status {
        Status::Found | Status::Partial => Exit::Success,
        Status::NoPlan => Exit::Failure,
        Status::Limit => Exit::Limit,
    }
}

fn as_json(decision: &Decision, run: &Run) -> Json {
    let outcome = &run.outcome;
    let (status, has_plan) = match outcome.status {
        Status::Found => ("found", true),
        Status::Partial => ("partial", true),
        Status::NoPlan => ("no_plan", false),
        Status::Limit => ("limit", false),
    };
    let name = |step: &Step| &*decision.actions[step.action].name;
    let steps = outcome.steps.iter().map(|step| {
        let target = match &step.target {
            Value::Null => Json::Null,
            Value::Position(at) => json_position(*at),
            object => decision.snapshot.describe(object).into(),
        };
        json!({"action": name(step), "target": target, "cost": json_number(step.cost)})
    });
    json!({
        "status": status,
        "plan": Json::from_iter(outcome.steps.iter().map(name)),
        "cost": has_plan.then(|| json_number(outcome.cost)),
        "expansions": outcome.expansions,
        "reason": outcome.reason,
        "micros": run.time.as_nanos() as f64 / 1e3,
        "steps": Json::from_iter(steps),
        "assumptions": run.assumptions,
        "cheapest": outcome.is_cheapest,
        "earlier_costs": Json::from_iter(outcome.earlier_costs.iter().copied().map(json_number)),
    })
}

fn print_for_people(decision: &Decision, run: &Run) {
    let outcome = &run.outcome;
    let label = |step: &Step| match (&decision.actions[step.action].name, &step.target) {
        (name, Value::Null) => name.to_string(),
        (name, target) => format!("{name} -> {}", decision.snapshot.describe(target)),
    };
    let labels: Vec<_> = outcome.steps.iter().map(label).collect();
    let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0).min(60);
    let digits = labels.len().to_string().len();
    for ((number, label), step) in (1..).zip(&labels).zip(&outcome.steps) {
        print(&format!("{number:digits$}. {label:width$}  {}", decimal(step.cost)));
    }
    let size = format!("{}, cost {}", counted(labels.len() as u64, "step"), decimal(outcome.cost));
    let verdict = match outcome.status {
        Status::Found if labels.is_empty() => "The goal already holds: cost 0".into(),
        Status::Found if outcome.is_cheapest => format!("Found a plan: {size}, proven cheapest"),
        Status::Found => format!("Found a plan: {size}, not proven cheapest"),
        Status::Partial => format!("Found a partial plan: {size}"),
        Status::NoPlan => "No plan exists".into(),
        Status::Limit => "Gave up at a limit".into(),
    };
    print(&format!("{verdict} ({})", run.effort()));
    if let Some(&first) = outcome.earlier_costs.first() {
        let (plans, last) = (outcome.earlier_costs.len() + 1, decimal(outcome.cost));
        print(&format!("The cost fell from {} to {last} over {plans} plans", decimal(first)));
    }
    if !outcome.reason.is_empty() {
        print(&format!("Reason: {}", outcome.reason));
    }
}
