//! `GoapFacts`.

use goap_agent::Holder;
use goap_planner::embed::{Name, ObjectId};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use crate::report;
use crate::runtime::runtime;
use crate::values::fact_to_variant;

/// The live facts of an agent, an object or a world.
///
/// Read and write them as properties or by key: `agent.facts.hunger += 1`,
/// `agent.world["alarm"] = true`. A fact holds a boolean, a number, text, a node, a [Vector2], a
/// [Vector3] or null. An absent fact reads as null, and so does one whose node has been freed.
#[derive(GodotClass)]
#[class(base = RefCounted, no_init, tool)]
pub struct GoapFacts {
    holder: Holder,
}

/// Whether the engine itself keeps something under this name on every object.
pub(super) fn is_reserved(name: &str) -> bool {
    name == "script" || name.starts_with("metadata/")
}

impl GoapFacts {
    pub fn of(holder: Holder) -> Gd<Self> {
        Gd::from_object(Self { holder })
    }

    /// Makes a handle follow its node to another parent.
    pub fn redirect(this: &Gd<Self>, object: ObjectId) {
        this.clone().bind_mut().holder = Holder::Object(object);
    }

    fn read(&self, name: &str) -> Option<Variant> {
        let (runtime, name) = (runtime(), Name::existing(name)?);
        let state = runtime.state();
        Some(fact_to_variant(&state, self.holder, name, state.facts(self.holder)?.get(name)?))
    }

    fn write(&self, name: &str, value: &Variant) {
        let runtime = runtime();
        let exists = runtime.state().facts(self.holder).is_some();
        let result = match exists {
            true => runtime.write_fact(self.holder, name, value),
            false => Err(format!("the fact \"{name}\" was not written: its owner has been freed.")),
        };
        result.unwrap_or_else(|cause| report::error(&format!("GoapFacts: {cause}")));
    }

    fn names(&self) -> Vec<&'static str> {
        let facts = runtime().state().facts(self.holder).cloned().unwrap_or_default();
        let mut names: Vec<_> = facts.iter().map(|(name, _)| name.as_str()).collect();
        names.sort_unstable();
        names
    }
}

#[godot_api]
impl IRefCounted for GoapFacts {
    fn on_get(&self, property: StringName) -> Option<Variant> {
        let name = property.to_string();
        (!is_reserved(&name) && report::is_on_main_thread())
            .then(|| self.read(&name).unwrap_or_default())
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let name = property.to_string();
        let is_fact = !is_reserved(&name);
        if is_fact && report::is_on_main_thread() {
            self.write(&name, &value);
        }
        is_fact
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        let usage = PropertyUsageFlags::EDITOR | PropertyUsageFlags::NIL_IS_VARIANT;
        let info = |name| PropertyInfo { usage, ..PropertyInfo::new_var::<Variant>(name) };
        self.names().into_iter().map(info).collect()
    }

    fn to_string(&self) -> GString {
        self.to_dictionary().to_variant().stringify()
    }
}

#[godot_api]
impl GoapFacts {
    /// Returns whether the fact is present, even if it holds null.
    #[func]
    fn has(&self, name: GString) -> bool {
        self.read(&name.to_string()).is_some()
    }

    /// Removes a fact.
    #[func]
    fn erase(&self, name: GString) {
        if let Some(name) = Name::existing(&name.to_string()) {
            runtime().state().erase_fact(self.holder, name);
        }
    }

    /// Removes every fact.
    #[func]
    fn clear(&self) {
        runtime().state().clear_facts(self.holder);
    }

    /// Writes each entry of [param facts], and keeps the other facts.
    #[func]
    fn merge(&self, facts: AnyDictionary) {
        if report::is_on_main_thread() {
            facts.iter_shared().for_each(|(name, value)| self.write(&name.to_string(), &value));
        }
    }

    /// Returns a copy of the facts, in the order of their names.
    #[func]
    pub fn to_dictionary(&self) -> VarDictionary {
        let mut facts = VarDictionary::new();
        for name in self.names() {
            facts.set(name, &self.read(name).unwrap_or_default());
        }
        facts
    }
}
