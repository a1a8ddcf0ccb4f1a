//! One module for each recipe or family of recipes.

pub mod bench;
pub mod demo;
pub mod lint;
pub mod test;
