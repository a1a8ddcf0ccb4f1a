//! A woodcutter wants a fire, and plans again as the day changes.

use goap_planner::{ActionBuilder, Error, Planner, Problem, Status};

fn main() -> Result<(), Error> {
    let action = ActionBuilder::new;
    let problem = Problem::builder()
        .fact("gold", 0)
        .fact("has_flint", true)
        .action(action("gather sticks").cost("5").effect("wood += 1"))
        .action(action("buy an axe").requires("gold >= 3").effect("gold -= 3").effect("axe = true"))
        .action(action("chop").cost("2").requires("axe").effect("wood += 2"))
        .action(
            action("light the fire")
                .requires("wood >= 3")
                .requires("has_flint")
                .effect("wood -= 3")
                .effect("warm = true"),
        )
        .goal("warm")
        .build()?;

    let mut planner = Planner::new(&problem);
    show("With no gold", &mut planner);
    planner.set_fact("gold", 5);
    show("With 5 gold", &mut planner);
    planner.set_fact("has_flint", false);
    show("With no flint", &mut planner);
    Ok(())
}

fn show(situation: &str, planner: &mut Planner) {
    let plan = planner.plan();
    if plan.status == Status::Found {
        let actions: Vec<_> = plan.steps.iter().map(|step| step.action.as_str()).collect();
        println!("{situation}: {} (cost {})", actions.join(", "), plan.cost);
    } else {
        println!("{situation}: no plan, because {}", plan.reason);
    }
}
