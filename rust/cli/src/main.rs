//! The `goap` command.

fn main() {}
