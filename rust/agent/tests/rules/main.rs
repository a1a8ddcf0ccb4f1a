//! The agents' rules, played out in a fake game.

mod causes;
mod changing;
mod chaos;
mod choosing;
mod claiming;
mod debugging;
mod economy;
mod explaining;
mod fake;
mod functions;
mod improving;
mod mailroom;
mod numbers;
mod planning;
mod refusing;
mod retrying;
mod running;
mod saving;
mod scenarios;
mod shadowing;
mod spawned;
mod spending;
mod surroundings;
mod takeover;
mod time;
mod tracing;
