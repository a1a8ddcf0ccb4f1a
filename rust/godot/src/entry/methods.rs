//! Looks each of the engine's methods up when it is first called.
//!
//! gdext looks up every method of every class as it starts, and gives up at the first that is
//! missing, though a game's own export template often leaves out 3D, XR or whole modules. So it is
//! given a [`Method`] in place of each, and its calls pass through here. Its own
//! `lazy-function-tables` would not do: that table is not safe while a scene loads on a thread.

use std::mem::transmute;
use std::sync::OnceLock;

use godot::global::push_error;
use godot::prelude::*;
use godot::sys;

type Function = unsafe extern "C" fn();
type Name = sys::GDExtensionConstStringNamePtr;
type Bind = sys::GDExtensionMethodBindPtr;
type Find = unsafe extern "C" fn(Name, Name, sys::GDExtensionInt) -> Bind;
type Ptrcall = unsafe extern "C" fn(
    Bind,
    sys::GDExtensionObjectPtr,
    *const sys::GDExtensionConstTypePtr,
    sys::GDExtensionTypePtr,
);
type Call = unsafe extern "C" fn(
    Bind,
    sys::GDExtensionObjectPtr,
    *const sys::GDExtensionConstVariantPtr,
    sys::GDExtensionInt,
    sys::GDExtensionUninitializedVariantPtr,
    *mut sys::GDExtensionCallError,
);

static FIND: OnceLock<Find> = OnceLock::new();
static PTRCALL: OnceLock<Ptrcall> = OnceLock::new();
static CALL: OnceLock<Call> = OnceLock::new();

/// What gdext holds for a method of the engine's. Like its tables, it is never freed.
struct Method {
    /// The engine's own handle, once it has been asked for. `None` if it has none.
    bind: OnceLock<Option<usize>>,
    class: Box<str>,
    name: Box<str>,
    hash: sys::GDExtensionInt,
}

impl Method {
    #[inline]
    fn bind(&self) -> Option<Bind> {
        self.bind.get().copied().unwrap_or_else(|| self.look_up()).map(|bind| bind as Bind)
    }

    /// A message runs loggers, which may call this method, so no lock is held.
    #[cold]
    fn look_up(&self) -> Option<usize> {
        let [class, name] = [&self.class, &self.name].map(|it| StringName::from(&**it));
        // SAFETY: `StringName` has the engine's layout.
        let found =
            unsafe { FIND.get()?((&raw const class).cast(), (&raw const name).cast(), self.hash) };
        let found = (!found.is_null()).then_some(found as usize);
        if self.bind.set(found).is_ok() && found.is_none() {
            let text = format!(
                "GOAP needs {class}.{name}(), which this build of Godot lacks. Use one that has it."
            );
            push_error(&[text.to_variant()]);
        }
        found
    }
}

/// The stand-in for the engine's function of this name, if it needs one. `function` must be that.
pub unsafe fn wrap(name: &[u8], function: Function) -> Option<Function> {
    // SAFETY: each function has the type that it is given.
    unsafe {
        Some(match name {
            b"classdb_get_method_bind" => {
                FIND.get_or_init(|| transmute::<Function, Find>(function));
                transmute::<Find, Function>(describe)
            }
            b"object_method_bind_ptrcall" => {
                PTRCALL.get_or_init(|| transmute::<Function, Ptrcall>(function));
                transmute::<Ptrcall, Function>(ptrcall)
            }
            b"object_method_bind_call" => {
                CALL.get_or_init(|| transmute::<Function, Call>(function));
                transmute::<Call, Function>(call)
            }
            _ => return None,
        })
    }
}

unsafe extern "C" fn describe(class: Name, name: Name, hash: sys::GDExtensionInt) -> Bind {
    // SAFETY: gdext passes two live names, whose layout `StringName` has.
    let text = |name: Name| unsafe { &*name.cast::<StringName>() }.to_string().into();
    let method = Method { bind: OnceLock::new(), class: text(class), name: text(name), hash };
    Box::into_raw(Box::new(method)).cast()
}

/// A missing method leaves the result at the default that gdext has put there.
unsafe extern "C" fn ptrcall(
    method: Bind,
    object: sys::GDExtensionObjectPtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: `method` came from `describe`, and the rest are gdext's arguments for the engine.
    unsafe {
        if let Some((bind, ptrcall)) = (*method.cast::<Method>()).bind().zip(PTRCALL.get()) {
            ptrcall(bind, object, arguments, result);
        }
    }
}

/// A missing method gives null.
unsafe extern "C" fn call(
    method: Bind,
    object: sys::GDExtensionObjectPtr,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionUninitializedVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: as in `ptrcall`. `result` has room for a variant.
    unsafe {
        match (*method.cast::<Method>()).bind().zip(CALL.get()) {
            Some((bind, call)) => call(bind, object, arguments, count, result, error),
            None => result.cast::<Variant>().write(Variant::nil()),
        }
    }
}
