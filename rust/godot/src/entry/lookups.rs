//! Lets the library load into a Godot that was built without some features.
//!
//! gdext looks up every method of every class as it starts, and gives up at the first that is
//! missing, though a game's own export template often leaves out 3D, XR or whole modules. So its
//! lookups pass through here, and get a stand-in for what the addon can do without. On a standard
//! build none fails, and each gets the engine's own answer.

use std::mem::transmute;
use std::ptr::NonNull;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::prelude::*;
use godot::sys;

/// The classes that lose methods along with a feature, and that the addon has no use for.
const UNUSED: [&str; 14] = [
    "ArrayMesh",
    "CSGShape3D",
    "Camera3D",
    "GridMap",
    "LineEdit",
    "Mesh",
    "MeshInstance3D",
    "MeshLibrary",
    "RenderingServer",
    "Skeleton3D",
    "TileData",
    "TileMap",
    "TileMapLayer",
    "TileSet",
];

type Name = sys::GDExtensionConstStringNamePtr;
type FindMethod =
    unsafe extern "C" fn(Name, Name, sys::GDExtensionInt) -> sys::GDExtensionMethodBindPtr;

static FIND_METHOD: OnceLock<FindMethod> = OnceLock::new();
/// Whether a lookup has failed. The engine logs each that does, so from then on few are made.
static IS_TRIMMED: AtomicBool = AtomicBool::new(false);

/// `function` must be the engine's `classdb_get_method_bind`.
pub unsafe fn wrap(function: unsafe extern "C" fn()) -> unsafe extern "C" fn() {
    // SAFETY: that function has the type `FindMethod`.
    unsafe {
        FIND_METHOD.get_or_init(|| transmute::<unsafe extern "C" fn(), FindMethod>(function));
        transmute::<FindMethod, unsafe extern "C" fn()>(find_method)
    }
}

unsafe extern "C" fn find_method(
    class: Name,
    method: Name,
    hash: sys::GDExtensionInt,
) -> sys::GDExtensionMethodBindPtr {
    let stand_in = NonNull::dangling().as_ptr();
    // SAFETY: the caller passes two live names.
    unsafe {
        if IS_TRIMMED.load(Ordering::Relaxed) && is_never_called(class, method) {
            return stand_in;
        }
        let found = FIND_METHOD.get().map_or(std::ptr::null(), |find| find(class, method, hash));
        IS_TRIMMED.fetch_or(found.is_null(), Ordering::Relaxed);
        if found.is_null() && is_never_called(class, method) { stand_in } else { found }
    }
}

/// A class that the engine lacks has no objects to call. Both names must be live.
unsafe fn is_never_called(class: Name, method: Name) -> bool {
    // SAFETY: `StringName` has the engine's layout, and gdext looks up methods only once it has
    // loaded the engine's functions.
    let (class, method, has_class) = unsafe {
        let has_class = |name: &StringName| {
            !sys::interface_fn!(classdb_get_class_tag)(std::ptr::from_ref(name).cast()).is_null()
        };
        (&*class.cast::<StringName>(), &*method.cast::<StringName>(), has_class)
    };
    match (class.to_string().as_str(), method.to_string().as_str()) {
        ("Viewport", "find_world_3d") => !has_class(&"World3D".into()),
        ("Viewport", method) => method != "find_world_2d",
        (name, _) => UNUSED.contains(&name) || !has_class(class),
    }
}
