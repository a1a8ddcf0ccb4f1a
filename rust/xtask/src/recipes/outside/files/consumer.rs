//! A stranger's program, which prints the plan for a problem as a JSON list.

use goap_planner::{Planner, Problem};

fn main() {
    let problem = Problem::from_json(include_str!("cake.json")).unwrap();
    let plan = Planner::new(&problem).plan();
    println!("{:?}", plan.steps.iter().map(|step| &step.action).collect::<Vec<_>>());
}
