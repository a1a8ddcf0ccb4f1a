//! Between Godot's values and those of the rules.

pub mod collections;

use goap_agent::{Holder, State};
use goap_planner::embed::{LARGEST_EXACT, Name, ObjectId, Position, Value};
use godot::prelude::*;

use crate::arguments::{is_freed, type_name};
use crate::handles::GoapTable;
use crate::runtime::Runtime;
use crate::tree::{find, id_of, subject};
use collections::{to_array, to_dictionary, to_list, to_table};

pub fn from_2d(vector: Vector2) -> Position {
    Position::new_2d(vector.x, vector.y)
}

pub fn from_3d(vector: Vector3) -> Position {
    Position::new_3d(vector.x, vector.y, vector.z)
}

pub fn to_2d(position: Position) -> Vector2 {
    Vector2::new(position.x, position.y)
}

pub fn to_3d(position: Position) -> Vector3 {
    Vector3::new(position.x, position.y, position.z)
}

pub fn is_finite(position: Position) -> bool {
    to_3d(position).is_finite()
}

/// Any kind of 2D or 3D vector, as a position.
pub fn position(variant: &Variant) -> Option<Position> {
    match variant.get_type() {
        VariantType::VECTOR2 | VariantType::VECTOR2I => variant.try_to_relaxed().ok().map(from_2d),
        VariantType::VECTOR3 | VariantType::VECTOR3I => variant.try_to_relaxed().ok().map(from_3d),
        _ => None,
    }
}

pub fn vector(position: Position) -> Variant {
    match (position.is_3d, position.is_cell) {
        (false, false) => to_2d(position).to_variant(),
        (false, true) => to_2d(position).to_vector2i().to_variant(),
        (true, false) => to_3d(position).to_variant(),
        (true, true) => to_3d(position).to_vector3i().to_variant(),
    }
}

/// A value for script. Numbers are floats, a table is a copy, and an object that is gone is null.
pub fn to_variant(state: &State, value: &Value) -> Variant {
    match value {
        Value::Null | Value::Absent => Variant::nil(),
        Value::LargeInt(whole) => whole.to_variant(),
        Value::Bool(flag) => flag.to_variant(),
        Value::Number(number) => number.to_variant(),
        Value::Text(text) => GString::from(&**text).to_variant(),
        Value::Position(position) => vector(*position),
        Value::Table(table) => to_dictionary(state, table).to_variant(),
        Value::List(list) => to_array(state, list).to_variant(),
        Value::Object(id) => state.world().node_of(*id).and_then(find::<Node>).to_variant(),
    }
}

/// A fact's value for script.
pub fn fact_to_variant(state: &State, holder: Holder, name: Name, value: &Value) -> Variant {
    number_to_variant(state, value, || state.world().is_real(holder, name))
}

/// As [`to_variant`], but a number that was written as an int stays one while it is whole.
pub fn number_to_variant(state: &State, value: &Value, is_real: impl FnOnce() -> bool) -> Variant {
    match *value {
        Value::Number(it)
            if it.fract() == 0.0 && it.abs() <= LARGEST_EXACT as f64 && !is_real() =>
        {
            (it as i64).to_variant()
        }
        _ => to_variant(state, value),
    }
}

/// What script gave, if it is no node, table or list. The error is a phrase.
pub fn plain_value(variant: &Variant) -> Result<Value, String> {
    match variant.get_type() {
        VariantType::NIL => Ok(Value::Null),
        VariantType::BOOL => Ok(Value::Bool(variant.booleanize())),
        VariantType::INT => Ok(Value::int(variant.to())),
        VariantType::VECTOR2I | VariantType::VECTOR3I => position(variant)
            .map(|it| Position { is_cell: true, ..it })
            .filter(|&cell| vector(cell) == *variant)
            .map(Value::Position)
            .ok_or_else(|| format!("{variant}, which has a coordinate beyond 16,777,216")),
        VariantType::FLOAT => (variant.try_to_relaxed().ok())
            .and_then(|number| Value::finite(number).ok())
            .ok_or_else(|| format!("{variant}, which is not a finite number")),
        VariantType::STRING | VariantType::STRING_NAME => {
            Ok(Value::Text(variant.to_string().into()))
        }
        _ => match position(variant) {
            Some(position) if is_finite(position) => Ok(Value::Position(position)),
            Some(_) => Err(format!("{variant}, which is not a finite position")),
            None => Err(format!("a value of type {}", type_name(variant))),
        },
    }
}

/// The sentence for a value that a fact cannot take. `what` is a phrase.
pub fn refusal(name: &str, what: &str) -> String {
    format!(
        "the fact \"{name}\" cannot hold {what}, and is unchanged. Facts hold booleans, numbers, \
        text, positions and null, tables and lists of those, and nodes."
    )
}

impl Runtime {
    /// The object that a node is, made if need be.
    pub fn object_for(&self, node: &Gd<Node>) -> ObjectId {
        let mut state = self.state();
        match state.world().object_of(id_of(node)) {
            Some(id) if state.world().node_of(id) == Some(id_of(node)) => id,
            _ => state.world_mut().add_object(id_of(node), &node.get_name().to_string()),
        }
    }

    /// Gives an object the name of the node that `part`, its agent or marker, is beneath.
    pub fn name_after_parent(&self, object: ObjectId, part: &Node) {
        if let Some(parent) = part.get_parent() {
            self.state().world_mut().rename(object, &parent.get_name().to_string());
        }
    }

    /// What script gave, as a value. The error is a phrase: "a value of type Color".
    pub fn to_value(&self, variant: &Variant) -> Result<Value, String> {
        match variant.get_type() {
            VariantType::DICTIONARY => to_table(&variant.to()).map(Value::Table),
            VariantType::ARRAY => to_list(&variant.to()).map(Value::List),
            VariantType::PACKED_STRING_ARRAY => {
                let texts = variant.to::<PackedStringArray>();
                to_list(&VarArray::from_iter(texts.as_slice().iter().map(GString::to_variant)))
                    .map(Value::List)
            }
            VariantType::OBJECT if is_freed(variant) => Ok(Value::Null),
            VariantType::OBJECT => {
                match (variant.try_to::<Gd<Node>>(), variant.try_to::<Gd<GoapTable>>()) {
                    (Ok(node), _) => Ok(Value::Object(self.object_for(&subject(node)))),
                    (_, Ok(table)) => Ok(Value::Table(GoapTable::read(&table))),
                    _ => Err("an object that is no node".into()),
                }
            }
            _ => plain_value(variant),
        }
    }

    /// Writes a fact from script. The error is a sentence.
    pub fn write_fact(&self, holder: Holder, name: &str, variant: &Variant) -> Result<(), String> {
        let name = self.state().world_mut().fact_name(name);
        self.write_named_fact(holder, name, variant)
    }

    /// The same, where the name is known.
    pub fn write_named_fact(
        &self,
        holder: Holder,
        name: Name,
        variant: &Variant,
    ) -> Result<(), String> {
        let value = self.to_value(variant).map_err(|what| refusal(&name.to_string(), &what))?;
        let mut state = self.state();
        state.world_mut().set_real(holder, name, variant.get_type() == VariantType::FLOAT);
        state.world_mut().set_fact(holder, name, value);
        Ok(())
    }
}
