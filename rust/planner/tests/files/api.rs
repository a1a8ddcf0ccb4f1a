//! The crate's public API.

use goap_planner::{ActionBuilder, Algorithm, Planner, Problem, ProblemBuilder, Status};

fn quarry() -> ProblemBuilder {
    let dig = ActionBuilder::new("dig").cost("1 + stone").requires("tool == 'pick'");
    let sell = ActionBuilder::new("sell").cost("50").effect("stone += 5").requires("stone < 5");
    Problem::builder().fact("tool", "pick").action(dig.effect("stone += 2")).action(sell)
}

fn summary(planner: &mut Planner) -> (Status, Vec<f64>) {
    let plan = planner.plan();
    (plan.status, plan.steps.iter().map(|step| step.cost).collect())
}

#[test]
fn a_changed_fact_counts_in_that_planner_alone() {
    let problem = quarry().goal("stone >= 5").build().unwrap();
    let (mut changed, mut other) = (Planner::new(&problem), Planner::new(&problem));
    assert_eq!(summary(&mut changed), (Status::Found, vec![1.0, 3.0, 5.0]));
    changed.set_fact("stone", 3.5);
    assert_eq!(summary(&mut changed), (Status::Found, vec![4.5]));
    changed.set_fact("tool", false);
    assert_eq!(summary(&mut changed), (Status::Found, vec![50.0]));
    assert_eq!(summary(&mut other), (Status::Found, vec![1.0, 3.0, 5.0]));
}

#[test]
fn a_fact_takes_a_length_or_an_owned_text() {
    let mut planner = Planner::new(&quarry().goal("stone >= 5").build().unwrap());
    planner.set_fact("stone", ["flint", "slate", "chalk"].len());
    assert_eq!(summary(&mut planner), (Status::Found, vec![4.0]));
    planner.set_fact("tool", String::from("spoon"));
    assert_eq!(summary(&mut planner), (Status::Found, vec![50.0]));
}

#[test]
fn max_steps_and_partial_plans_can_be_asked_for() {
    let planned = |builder: ProblemBuilder| summary(&mut Planner::new(&builder.build().unwrap()));
    assert_eq!(planned(quarry().goal("stone >= 5").max_steps(2)), (Status::Found, vec![50.0]));
    let hopeless = quarry().fact("tool", "spoon").goal("stone >= 5").goal("crown");
    assert_eq!(planned(hopeless.clone()), (Status::NoPlan, vec![]));
    assert_eq!(planned(hopeless.allow_partial(true)), (Status::Partial, vec![50.0]));
}

#[test]
fn a_weight_that_makes_no_sense_still_gives_a_plan() {
    let mut planner = Planner::new(&quarry().goal("stone >= 5").build().unwrap());
    planner.options_mut().algorithm = Algorithm::Weighted;
    for weight in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        planner.options_mut().weight = weight;
        assert_eq!(planner.plan().status, Status::Found, "{weight}");
    }
}

#[test]
fn a_built_problem_is_checked_as_a_file_is() {
    let bad = ActionBuilder::new("rest").cost("-1");
    let error = quarry().action(bad).goal("true").build().unwrap_err();
    assert_eq!((error.position, &*error.path), (None, "actions[2].cost"));
    assert!(quarry().build().unwrap_err().message.contains("`goal` is missing"));
    assert!(quarry().goal("stonne > 1").build().unwrap().warnings()[0].contains("\"stone\"?"));
}
