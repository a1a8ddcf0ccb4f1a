//! Godot as the rules' game: it answers their questions and carries out their calls.

mod awaits;
mod binding;
mod body;
mod bulk;
mod facing;
mod functions;
mod game;
mod obstacles;
mod passage;
mod passing;
mod places;
mod push;
mod ray;
mod scene;
mod script_errors;
mod scripts;
mod slide;
mod velocity;
mod walking;

pub use awaits::Awaits;
pub use binding::AgentBinding;
pub use body::{Bodies, Body};
pub use functions::own_agent;
pub use passing::Squeezes;
pub use ray::cast_ray;
pub use script_errors::ScriptErrors;
pub use scripts::{MemberNames, Scripts};
