//! What the editor knows of a scene without running it: its faults, its names and its plans.
//!
//! A `survey` reads the scene into plain data, which `lint`, `completion` and `graph` work from.

mod behavior;
mod completion;
mod feasibility;
mod graph;
mod lint;
mod preview;
mod project;
mod service;
mod spelling;
mod survey;
