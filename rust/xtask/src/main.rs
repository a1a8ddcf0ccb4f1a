//! The logic behind the `just` recipes.

fn main() {}
