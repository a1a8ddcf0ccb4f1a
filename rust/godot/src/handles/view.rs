//! The read-only view of a simulated state that a lambda precondition gets.

use goap_agent::{Holder, WorldId};
use goap_planner::embed::{Changes, Name, ObjectId, Owner, Position, Simulation, Snapshot, Value};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::GoapTable;
use super::facts::is_reserved;
use crate::report;
use crate::runtime::{Runtime, runtime};
use crate::values::{fact_to_variant, to_variant, vector};

/// How many views are kept for the next lambda.
const MOST_KEPT: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    /// The lambda's argument: the agent's facts, and the built-in names.
    State,
    World,
    Object(ObjectId),
}

/// The state that one call of a lambda sees.
struct Scope {
    snapshot: Snapshot,
    changes: Changes,
    here: Position,
    target: Value,
    world: WorldId,
}

/// Each subject has one view, so that `s.holding == s.target` means what it says. All read the
/// innermost scope.
#[derive(Default)]
pub struct Views {
    scopes: Vec<Scope>,
    views: FxHashMap<Subject, Gd<GoapView>>,
}

#[derive(GodotClass)]
#[class(base = RefCounted, no_init, internal, tool)]
struct GoapView {
    subject: Subject,
}

#[godot_api]
impl IRefCounted for GoapView {
    fn on_get(&self, property: StringName) -> Option<Variant> {
        let name = property.to_string();
        if is_reserved(&name) {
            return None;
        }
        let runtime = runtime();
        let value = runtime.views.borrow_mut().read(&runtime, self.subject, &name);
        Some(value.unwrap_or_else(|cause| {
            report::error(cause);
            Variant::nil()
        }))
    }

    #[func(gd_self)]
    fn on_set(_this: Gd<Self>, property: StringName, _: Variant) -> bool {
        report::error(&format!(
            "A lambda precondition tried to write \"{property}\", but the simulated state is \
            read-only. Use the action's effects."
        ));
        true
    }
}

impl Views {
    fn view(&mut self, subject: Subject) -> Variant {
        self.views
            .entry(subject)
            .or_insert_with(|| Gd::from_object(GoapView { subject }))
            .to_variant()
    }

    fn read(
        &mut self,
        runtime: &Runtime,
        subject: Subject,
        name: &str,
    ) -> Result<Variant, &'static str> {
        let scope =
            self.scopes.last().ok_or("A simulated state can be read only inside its lambda.")?;
        let (snapshot, state) = (&scope.snapshot, runtime.state());
        let owner = match subject {
            Subject::State => Owner::Object(snapshot.actor),
            Subject::World => Owner::World,
            Subject::Object(id) => Owner::Object(id),
        };
        let fact = Name::existing(name).and_then(|name| {
            let change = scope.changes.iter().find(|it| it.name == name && it.owner == owner);
            Some((name, change.map(|it| &it.value).or_else(|| snapshot.facts(owner)?.get(name))?))
        });
        let value = match (subject, name, fact) {
            (Subject::State, "world", _) => return Ok(self.view(Subject::World)),
            (Subject::State, "actor", None) => Value::Object(snapshot.actor),
            (Subject::State, "target", _) if fact.is_none() || scope.target != Value::Null => {
                scope.target.clone()
            }
            (Subject::State, "here", None) => Value::Position(scope.here),
            (Subject::State, "speed", None) => Value::Number(snapshot.speed),
            (Subject::State, "distance", None) => {
                return Err("A lambda cannot read distance. Put that condition in requires.");
            }
            (_, _, Some((_, value @ Value::Object(_)))) => value.clone(),
            (_, _, Some((name, Value::Table(table)))) => {
                return Ok(GoapTable::frozen(name, table.clone()).to_variant());
            }
            (_, _, Some((name, value))) => {
                return Ok(fact_to_variant(&state, Holder::of(owner, scope.world), name, value));
            }
            (Subject::Object(id), "node", _) => return Ok(to_variant(&state, &Value::Object(id))),
            (Subject::Object(id), "position", _) => {
                return Ok(snapshot
                    .position_of(&Value::Object(id))
                    .map(vector)
                    .unwrap_or_default());
            }
            _ => Value::Null,
        };
        Ok(match value {
            Value::Object(id) => self.view(Subject::Object(id)),
            _ => to_variant(&state, &value),
        })
    }
}

impl Runtime {
    /// Calls a lambda with a view of `state`.
    pub fn ask_lambda(&self, lambda: &Callable, state: &Simulation<'_>, target: &Value) -> Variant {
        let world = self.state().world_of_actor(state.snapshot.actor);
        let (snapshot, changes) = (state.snapshot.clone(), state.changes.clone());
        let view = {
            let mut views = self.views.borrow_mut();
            if views.scopes.is_empty() && views.views.len() > MOST_KEPT {
                views.views.clear();
            }
            views.scopes.push(Scope {
                snapshot,
                changes,
                here: state.here(),
                target: target.clone(),
                world,
            });
            views.view(Subject::State)
        };
        let answer = if lambda.is_valid() { lambda.call(&[view]) } else { Variant::nil() };
        self.views.borrow_mut().scopes.pop();
        answer
    }
}
