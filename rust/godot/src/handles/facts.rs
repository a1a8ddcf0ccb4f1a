//! `GoapFacts`.

use goap_agent::Holder;
use goap_planner::embed::{Name, ObjectId, Value};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use rustc_hash::FxHashMap;

use super::GoapTable;
use crate::report;
use crate::runtime::{existing, runtime};
use crate::values::fact_to_variant;

/// The live facts of an agent, an object or a world.
///
/// Read and write them as properties or by key: `agent.facts.hunger += 1`,
/// `agent.world["alarm"] = true`. A fact holds a boolean, a number, text, a node, a [Vector2], a
/// [Vector3] or null. An absent fact reads as null, and so does one whose node has been freed.
///
/// A [Dictionary] becomes a table, which reads back as a live [GoapTable]: `agent.facts.bag.log += 1`.
/// An [Array] becomes a list, which reads back read-only and is replaced as a whole:
/// `object.facts.accepts += ["ore"]`.
#[derive(GodotClass)]
#[class(base = RefCounted, no_init, tool)]
pub struct GoapFacts {
    holder: Holder,
}

/// Whether the engine itself keeps something under this name on every object.
pub(super) fn is_reserved(name: &str) -> bool {
    name == "script" || name.starts_with("metadata/")
}

/// The facts that script has named. Turning a property's name into text costs more than all the
/// rest of a read. It holds only names that facts have had, and those are kept for good anyway.
#[derive(Default)]
pub struct FactNames(FxHashMap<StringName, Name>);

impl FactNames {
    /// `None` for a name that no fact has had.
    fn find(&mut self, property: &StringName) -> Option<Name> {
        self.0.get(property).copied().or_else(|| {
            let text = Some(property.to_string()).filter(|text| !is_reserved(text))?;
            let name = Name::existing(&text)?;
            self.0.extend(name.is_lasting().then(|| (property.clone(), name)));
            Some(name)
        })
    }
}

impl GoapFacts {
    pub fn of(holder: Holder) -> Gd<Self> {
        Gd::from_object(Self { holder })
    }

    /// Makes a handle follow its node to another parent.
    pub fn redirect(this: &Gd<Self>, object: ObjectId) {
        this.clone().bind_mut().holder = Holder::Object(object);
    }

    /// The facts behind a handle, on the main thread. No other may even bind the handle, since
    /// gdext's count of binds is not atomic. Nor is it bound when an error runs a logger.
    fn open(this: &Gd<Self>) -> Option<Self> {
        report::is_on_main_thread().then(|| Self { holder: this.bind().holder })
    }

    fn read(&self, name: Name) -> Option<Variant> {
        let runtime = runtime();
        let state = runtime.state();
        Some(match state.world().facts(self.holder)?.get(name)? {
            Value::Table(_) => GoapTable::live(self.holder, name).to_variant(),
            value => fact_to_variant(&state, self.holder, name, value),
        })
    }

    fn write(&self, name: Name, value: &Variant) {
        let runtime = runtime();
        let exists = runtime.state().world().facts(self.holder).is_some();
        let result = match exists {
            true => runtime.write_named_fact(self.holder, name, value),
            false => Err(format!("the fact \"{name}\" was not written: its owner has been freed.")),
        };
        result.unwrap_or_else(|cause| report::error(&format!("GoapFacts: {cause}")));
    }

    fn names(&self) -> Vec<(String, Name)> {
        let facts = runtime().state().world().facts(self.holder).cloned().unwrap_or_default();
        let mut names: Vec<_> = facts.iter().map(|&(name, _)| (name.to_string(), name)).collect();
        names.sort_unstable();
        names
    }

    fn entries(&self) -> VarDictionary {
        let (mut facts, names, runtime) = (VarDictionary::new(), self.names(), runtime());
        let state = runtime.state();
        for (text, name) in names {
            let value =
                state.world().facts(self.holder).map(|it| it.value(name)).unwrap_or_default();
            facts.set(text.as_str(), &fact_to_variant(&state, self.holder, name, &value));
        }
        facts
    }
}

fn new_name(text: &str) -> Name {
    runtime().state().world_mut().fact_name(text)
}

fn known_name(property: &StringName) -> Option<Name> {
    existing()?.fact_names.borrow_mut().find(property)
}

#[godot_api]
impl IRefCounted for GoapFacts {
    #[func(gd_self)]
    fn on_get(this: Gd<Self>, property: StringName) -> Option<Variant> {
        match known_name(&property) {
            Some(name) => Some(Self::open(&this)?.read(name).unwrap_or_default()),
            None if is_reserved(&property.to_string()) => None,
            None => Self::open(&this).map(|_| Variant::nil()),
        }
    }

    #[func(gd_self)]
    fn on_set(this: Gd<Self>, property: StringName, value: Variant) -> bool {
        let known = known_name(&property);
        let is_fact = known.is_some() || !is_reserved(&property.to_string());
        if is_fact && let Some(facts) = Self::open(&this) {
            facts.write(known.unwrap_or_else(|| new_name(&property.to_string())), &value);
        }
        is_fact
    }

    #[func(gd_self)]
    fn on_get_property_list(this: Gd<Self>) -> Vec<PropertyInfo> {
        let usage = PropertyUsageFlags::EDITOR | PropertyUsageFlags::NIL_IS_VARIANT;
        let info = |(name, _): (String, Name)| PropertyInfo {
            usage,
            ..PropertyInfo::new_var::<Variant>(&name)
        };
        Self::open(&this).iter().flat_map(Self::names).map(info).collect()
    }

    #[func(gd_self)]
    fn to_string(this: Gd<Self>) -> GString {
        Self::to_dictionary(this).to_variant().stringify()
    }
}

#[godot_api]
impl GoapFacts {
    /// Returns whether the fact is present, even if it holds null.
    #[func(gd_self)]
    fn has(this: Gd<Self>, name: GString) -> bool {
        let fact = Self::open(&this).zip(Name::existing(&name.to_string()));
        fact.is_some_and(|(facts, name)| facts.read(name).is_some())
    }

    /// Removes a fact.
    #[func(gd_self)]
    fn erase(this: Gd<Self>, name: GString) {
        if let Some((facts, name)) = Self::open(&this).zip(Name::existing(&name.to_string())) {
            runtime().state().world_mut().erase_fact(facts.holder, name);
        }
    }

    /// Removes every fact.
    #[func(gd_self)]
    fn clear(this: Gd<Self>) {
        if let Some(facts) = Self::open(&this) {
            runtime().state().world_mut().clear_facts(facts.holder);
        }
    }

    /// Writes each entry of [param facts], and keeps the other facts.
    #[func(gd_self)]
    fn merge(this: Gd<Self>, facts: AnyDictionary) {
        if let Some(own) = Self::open(&this) {
            facts
                .iter_shared()
                .for_each(|(name, value)| own.write(new_name(&name.to_string()), &value));
        }
    }

    /// Returns a copy of the facts, in the order of their names. A table becomes a [Dictionary].
    #[func(gd_self)]
    fn to_dictionary(this: Gd<Self>) -> VarDictionary {
        Self::open(&this).map(|facts| facts.entries()).unwrap_or_default()
    }
}
