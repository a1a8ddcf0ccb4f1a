//! The entry point. It starts gdext with a few of the engine's functions wrapped.

mod calls;
mod methods;

use std::ffi::{CStr, c_char};
use std::sync::OnceLock;

use godot::sys;

static GET_FUNCTION: OnceLock<sys::GDExtensionInterfaceGetProcAddress> = OnceLock::new();

/// # Safety
///
/// Only Godot may call it, as it loads the library.
#[unsafe(no_mangle)]
unsafe extern "C" fn goap_library_init(
    get_function: sys::GDExtensionInterfaceGetProcAddress,
    library: sys::GDExtensionClassLibraryPtr,
    initialization: *mut sys::GDExtensionInitialization,
) -> sys::GDExtensionBool {
    GET_FUNCTION.get_or_init(|| get_function);
    // SAFETY: these are the engine's arguments, and `get_engine_function` keeps its contract.
    unsafe { crate::goap_gdext_init(Some(get_engine_function), library, initialization) }
}

unsafe extern "C" fn get_engine_function(
    name: *const c_char,
) -> sys::GDExtensionInterfaceFunctionPtr {
    // SAFETY: `name` is a C string, and each wrapper gets the function that it names.
    unsafe {
        let function = (*GET_FUNCTION.get()?)?(name)?;
        Some(match CStr::from_ptr(name).to_bytes() {
            b"classdb_register_extension_class_method" => calls::wrap(function),
            name => methods::wrap(name, function).unwrap_or(function),
        })
    }
}
