//! The setters and getters of properties that are marked `#[var(set)]` or `#[var(get)]`.
//!
//! gdext looks their names up in the class's `__godot_X_Funcs`, which it fills only from the
//! main `#[godot_api]` block. These macros add their own names there.

use godot::prelude::*;

/// Accepts a typed dictionary too, by copying it.
pub fn untyped(dictionary: AnyDictionary) -> VarDictionary {
    dictionary.try_cast_var_dictionary().unwrap_or_else(|typed| typed.iter_shared().collect())
}

/// Writes each `set_x(x: Type)`, which stores the value and passes the node to `$changed`. With
/// `set_x(x: Type, least)`, a lower number is refused with a message.
macro_rules! setters {
    (
        $class:ident, $funcs:ident, $changed:path;
        $($setter:ident($field:ident: $type:ty $(, $least:literal)?)),+ $(,)?
    ) => {
        #[allow(non_upper_case_globals)]
        impl $funcs {
            $(const $setter: &str = stringify!($setter);)+
        }

        #[godot_api(secondary)]
        impl $class {
            $(#[func]
            fn $setter(&mut self, value: $type) {
                $(if !$crate::report::is_at_least(self, stringify!($field), value.into(), $least) {
                    return;
                })?
                if self.$field == value {
                    return;
                }
                self.$field = value;
                $crate::report::holding(self, |this| $changed(this));
            })+
        }
    };
}

/// Satisfies `#[var(set)]` for each `set_x: Type`. The class then registers its real setter, with
/// any signature, as `#[func(rename = set_x)]`.
///
/// gdext insists on `fn(&mut self, the field's type)`. That refuses a typed dictionary or an untyped
/// array, which script passes freely, and keeps the node bound while a setter runs script.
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

/// Satisfies `#[var(get)]` in the same way, for a getter that must not bind its node: gdext's count
/// of binds is not atomic, so a read from another thread would corrupt it before it is refused.
macro_rules! own_getters {
    ($class:ident, $funcs:ident, $($getter:ident: $type:ty),+) => {
        #[allow(non_upper_case_globals)]
        impl $funcs {
            $(const $getter: &str = stringify!($getter);)+
        }

        #[allow(dead_code, reason = "only their signatures are used")]
        impl $class {
            $(fn $getter(&self) -> $type {
                Default::default()
            })+
        }
    };
}

pub(crate) use {own_getters, own_setters, setters};
