//! The `outside` stage of `just test`: the product as those without a checkout get it.

mod addon;
mod crates;

use crate::godot::Project;
use crate::report::Report;

/// The portable library must be installed in `checkout`.
pub fn check(checkout: &Project, report: &mut Report) {
    report.check("outside: zip in an empty project", || addon::empty_project(checkout));
    report.check("outside: exported Mailroom", || addon::exported_mailroom(checkout));
    report.check("outside: cargo install", crates::install_command);
    report.check("outside: planner by git URL", crates::depend_on_planner);
    report.check("outside: cargo package", crates::package);
}
