//! Keeps a typed dictionary in the wrong place from aborting the game.
//!
//! gdext panics without end as it words the error for such an argument. So calls whose arguments
//! the engine has not checked pass through here, and gdext gets an untyped copy to complain of.

use std::ffi::c_void;
use std::mem::transmute;
use std::sync::OnceLock;
use std::{ptr, slice};

use godot::prelude::*;
use godot::sys;

use crate::setters::untyped;

type Argument = sys::GDExtensionConstVariantPtr;
type Register = unsafe extern "C" fn(
    sys::GDExtensionClassLibraryPtr,
    sys::GDExtensionConstStringNamePtr,
    *const sys::GDExtensionClassMethodInfo,
);
type Call = unsafe extern "C" fn(
    *mut c_void,
    sys::GDExtensionClassInstancePtr,
    *const Argument,
    sys::GDExtensionInt,
    sys::GDExtensionVariantPtr,
    *mut sys::GDExtensionCallError,
);

static REGISTER: OnceLock<Register> = OnceLock::new();

/// `function` must be the engine's `classdb_register_extension_class_method`.
pub unsafe fn wrap(function: unsafe extern "C" fn()) -> unsafe extern "C" fn() {
    // SAFETY: that function has the type `Register`.
    unsafe {
        REGISTER.get_or_init(|| transmute::<unsafe extern "C" fn(), Register>(function));
        transmute::<Register, unsafe extern "C" fn()>(register)
    }
}

unsafe extern "C" fn register(
    library: sys::GDExtensionClassLibraryPtr,
    class: sys::GDExtensionConstStringNamePtr,
    method: *const sys::GDExtensionClassMethodInfo,
) {
    // SAFETY: gdext passes a live description, which the engine copies.
    let mut method = unsafe { *method };
    if let Some(own_call) = method.call_func.filter(|_| method.argument_count > 0) {
        // gdext neither sets nor reads a method's data, so that can carry its function.
        method.method_userdata = own_call as *mut c_void;
        method.call_func = Some(call);
    }
    if let Some(register) = REGISTER.get() {
        // SAFETY: these are gdext's arguments, and `call` keeps the contract of what it replaces.
        unsafe { register(library, class, &raw const method) };
    }
}

unsafe extern "C" fn call(
    own_call: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const Argument,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: `register` stored a `Call`, and the engine passes `count` live variants, whose
    // layout `Variant` has.
    unsafe {
        let own_call = transmute::<*mut c_void, Call>(own_call);
        let given: &[&Variant] = match usize::try_from(count) {
            Ok(count @ 1..) => slice::from_raw_parts(arguments.cast(), count),
            _ => &[],
        };
        if !given.iter().copied().any(is_dictionary) {
            return own_call(ptr::null_mut(), instance, arguments, count, result, error);
        }
        let copies: Vec<Variant> = given.iter().copied().map(without_types).collect();
        let arguments: Vec<&Variant> = copies.iter().collect();
        own_call(ptr::null_mut(), instance, arguments.as_ptr().cast(), count, result, error);
    }
}

/// Cheaper than `Variant::get_type`, which looks into an object.
fn is_dictionary(value: &Variant) -> bool {
    // SAFETY: `Variant` has the engine's layout.
    let kind = unsafe { sys::interface_fn!(variant_get_type)(ptr::from_ref(value).cast()) };
    kind == sys::GDEXTENSION_VARIANT_TYPE_DICTIONARY
}

fn without_types(value: &Variant) -> Variant {
    value.try_to().map_or_else(|_| value.clone(), |dictionary| untyped(dictionary).to_variant())
}
