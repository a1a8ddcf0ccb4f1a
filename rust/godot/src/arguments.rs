//! Nodes that script passes to methods.
//!
//! They are taken as variants. For a parameter of a node's type, typed GDScript passes a bare
//! pointer, even if the node has been freed, and reading that would crash the game.

use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::obj::Inherits;
use godot::prelude::*;

/// An argument of any type that may be left out, and is then null. gdext gives a `Variant` no default.
#[derive(Clone, Debug, Default)]
pub struct Optional(pub Variant);

impl GodotConvert for Optional {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        Variant::godot_shape()
    }
}

impl ToGodot for Optional {
    type Pass = ByValue;

    fn to_godot(&self) -> Variant {
        self.0.clone()
    }
}

impl FromGodot for Optional {
    fn try_from_godot(variant: Variant) -> Result<Self, ConvertError> {
        Ok(Self(variant))
    }
}

// SAFETY: As a default it is always null, which nothing can change.
unsafe impl GodotImmutable for Optional {
    fn into_runtime_immutable(self) -> Self {
        Self::default()
    }
}

/// Whether the variant holds an object that has been freed.
pub fn is_freed(variant: &Variant) -> bool {
    variant.get_type() == VariantType::OBJECT && !variant.booleanize()
}

/// The node, if it is a `T`. The error is a sentence, which names the `method`.
pub fn node<T: Inherits<Node>>(argument: &Variant, method: &str) -> Result<Gd<T>, String> {
    let what = match argument.get_type() {
        VariantType::NIL => "null".into(),
        VariantType::OBJECT if is_freed(argument) => "a freed object".into(),
        VariantType::OBJECT => match argument.try_to() {
            Ok(node) => return Ok(node),
            Err(_) => format!("an object of class {}", argument.to::<Gd<Object>>().get_class()),
        },
        _ => format!("a value of type {}", type_name(argument)),
    };
    Err(format!("{method} needs a {}, and got {what}.", T::class_id()))
}

/// An array of any type as one of nodes. The error is a sentence, which names the `property`.
pub fn nodes(array: AnyArray, property: &str) -> Result<Array<Gd<Node>>, String> {
    let is_node = |it: &Variant| !it.booleanize() || it.try_to::<Gd<Node>>().is_ok();
    if let Some(stray) = array.iter_shared().find(|it| !is_node(it)) {
        return Err(format!("{property} must hold only nodes, and got {stray}."));
    }
    let copy = |any: AnyArray| any.iter_shared().filter_map(|it| it.try_to().ok()).collect();
    Ok(array.try_cast_array::<Gd<Node>>().unwrap_or_else(copy))
}

pub fn type_name(variant: &Variant) -> GString {
    godot::global::type_string(variant.get_type().ord().into())
}
