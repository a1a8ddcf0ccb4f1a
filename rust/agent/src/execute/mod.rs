//! Running a step: it is made ready while the agent thinks, then begins, walks, performs and ends.
//!
//! These parts hold the state and the rules, and tell the runtime what is to happen. Nothing here
//! knows of goals, plans or searches, and nothing calls the game but through a script's host.

mod effects;
mod guard;
mod needs;
mod performing;
mod runner;
mod sensors;
mod spare_time;
mod step;
mod walking;

pub(crate) use effects::{StepView, face_facts};
pub(crate) use guard::Lines;
pub(crate) use runner::StepRunner;
pub(crate) use sensors::Sensors;
pub(crate) use spare_time::FrameTime;
pub(crate) use step::{Progress, ReadyStep, RunningStep, Stage, Timing};
pub(crate) use walking::WalkEvent;
