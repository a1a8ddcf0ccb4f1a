//! Setters that `#[var(set)]` has no form for.
//!
//! It insists on `fn(&mut self, the field's type)`. That refuses a typed dictionary or an untyped
//! array, which script passes freely, and keeps the node bound while a setter runs script.

use godot::prelude::*;

/// Accepts a typed dictionary too, by copying it.
pub fn untyped(dictionary: AnyDictionary) -> VarDictionary {
    dictionary.try_cast_var_dictionary().unwrap_or_else(|typed| typed.iter_shared().collect())
}

/// Satisfies `#[var(set)]` for each `set_x: Type`. The class then registers its real setter, with
/// any signature, as `#[func(rename = set_x)]`.
macro_rules! own_setters {
    ($class:ident, $funcs:ident, $($setter:ident: $type:ty),+) => {
        #[allow(non_upper_case_globals)]
        impl $funcs {
            $(const $setter: &str = stringify!($setter);)+
        }

        #[allow(dead_code, reason = "only their signatures are used")]
        impl $class {
            $(fn $setter(&mut self, _: $type) {})+
        }
    };
}

pub(crate) use own_setters;
