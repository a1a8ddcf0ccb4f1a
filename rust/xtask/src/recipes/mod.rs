//! One module for each recipe or family of recipes.

pub mod bench;
pub mod cross;
pub mod demo;
mod exported;
pub mod lint;
pub mod notices;
pub mod outside;
pub mod package;
pub mod test;
pub mod web;
