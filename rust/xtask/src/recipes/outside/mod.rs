//! The `outside` stage of `just test`: the product as those without a checkout get it.

mod addon;
mod crates;

use crate::godot::Project;
use crate::report::Report;

/// The portable library must be installed in `checkout`.
pub fn check_addon(checkout: &Project, report: &mut Report) {
    report.check("outside: zip in an empty project", || addon::empty_project(checkout));
    report.check("outside: exported Mailroom", || addon::exported_mailroom(checkout));
}

/// These need no Godot, print little and use idle time, so they may run beside other checks.
pub fn check_crates(report: &mut Report) {
    report.check("outside: cargo install", crates::install_command);
    report.check("outside: planner by git URL", crates::depend_on_planner);
    report.check("outside: cargo package", crates::package);
}
