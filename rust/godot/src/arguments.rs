//! Nodes that script passes to methods.
//!
//! They are taken as variants. For a parameter of a node's type, typed GDScript passes a bare
//! pointer, even if the node has been freed, and reading that would crash the game.

use godot::obj::Inherits;
use godot::prelude::*;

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
