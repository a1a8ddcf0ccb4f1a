//! Writes a fact from what a person has typed.

use goap_planner::embed::{Item, List, Name, Position, Table, Value};
use serde_json::Value as Json;

use super::facts::{AGENT, CUT, WORLD, is_shortened};
use crate::ids::{AgentId, Holder, NodeId};
use crate::runtime::State;

const FORMS: &str = "Write true, false, null, a number, \"text\", (x, y), (x, y, z), {\"key\": 1}, \
    [1, 2] or an object's name";

fn position(text: &str) -> Option<Position> {
    let inner = text.strip_prefix('(')?.strip_suffix(')')?;
    let number = |part: &str| part.trim().parse().ok().filter(|it: &f32| it.is_finite());
    match inner.split(',').map(number).collect::<Option<Vec<_>>>()?[..] {
        [x, y] => Some(Position::new_2d(x, y)),
        [x, y, z] => Some(Position::new_3d(x, y, z)),
        _ => None,
    }
}

/// A table or a list, as JSON writes it.
fn collection(text: &str) -> Option<Value> {
    let item = |json: &Json| match json {
        Json::String(text) => Item::new(text.as_str().into()),
        Json::Array(_) | Json::Object(_) => None,
        _ => Some(Item { is_real: json.is_f64(), ..Item::new(literal(&json.to_string())?)? }),
    };
    match serde_json::from_str(text).ok()? {
        Json::Array(items) => {
            List::new(items.iter().map(item).collect::<Option<_>>()?).map(Value::List)
        }
        Json::Object(entries) => {
            let entries =
                entries.iter().map(|(key, json)| Some((key.as_str().into(), item(json)?)));
            Table::new(entries.collect::<Option<_>>()?).map(Value::Table)
        }
        _ => None,
    }
}

fn literal(text: &str) -> Option<Value> {
    let quoted = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    match text {
        "null" => Some(Value::Null),
        "true" | "false" => Some(Value::Bool(text == "true")),
        _ => (quoted('"').or(quoted('\'')).map(Value::from))
            .or(text.parse().ok().map(Value::int))
            .or(text.parse().ok().filter(|it: &f64| it.is_finite()).map(Value::Number))
            .or(position(text).map(Value::Position)),
    }
}

/// The error says why nothing was written.
pub(super) fn edit_fact(
    state: &mut State,
    id: AgentId,
    (owner, name): (&str, &str),
    text: &str,
) -> Result<(), String> {
    let holder = match owner {
        AGENT => Some(Holder::Object(state.agent(id).actor())),
        WORLD => Some(Holder::World(state.world_of(id))),
        node => {
            node.parse().ok().and_then(|it| state.world().object_of(NodeId(it))).map(Holder::Object)
        }
    };
    let found = holder.and_then(|holder| Some((holder, state.world().facts(holder)?)));
    let (holder, facts) = found.ok_or("its object is gone")?;
    if name.trim().is_empty() {
        return Err("it has no name".into());
    }
    let (name, text) = (Name::new(name), text.trim());
    let value = match (literal(text), facts.get(name)) {
        (_, Some(Value::Text(old))) if is_shortened(old) && text.contains(CUT) => {
            return Err(format!(
                "its text is too long to show, and ends at \"{CUT}\". Type a \
                    whole new text, or change it from script"
            ));
        }
        (Some(Value::Position(new)), Some(Value::Position(old))) => {
            let is_whole = [new.x, new.y, new.z].iter().all(|it| it.fract() == 0.0);
            Value::Position(Position { is_cell: old.is_cell && is_whole, ..new })
        }
        (Some(value), _) => value,
        (None, Some(Value::Text(_))) => text.into(),
        (None, _) => collection(text).map_or_else(|| object_called(state, text), Ok)?,
    };
    if matches!(value, Value::Number(number) if number.fract() != 0.0 || text.contains('.')) {
        state.world_mut().set_real(holder, name, true);
    }
    state.world_mut().set_fact(holder, name, value);
    Ok(())
}

fn object_called(state: &State, name: &str) -> Result<Value, String> {
    let mut namesakes = state.world().objects().filter(|(_, object)| *object.name == *name);
    match (namesakes.next(), namesakes.next()) {
        (Some((id, _)), None) => Ok(Value::Object(id)),
        (Some(_), Some(_)) => Err(format!("more than one object is called {name}")),
        (None, _) => Err(format!("\"{name:.60}\" is no value. {FORMS}")),
    }
}
