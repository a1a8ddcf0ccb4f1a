//! `GoapTable`.

use goap_agent::Holder;
use goap_planner::embed::{MAX_ENTRIES, Name, Table, Text, Value};
use godot::prelude::*;

use crate::report;
use crate::runtime::runtime;
use crate::values::collections::{item_to_variant, to_dictionary, to_item, to_table, too_large};
use crate::values::refusal;

#[derive(Clone)]
enum Source {
    Live(Holder),
    /// What a lambda sees in a simulated state.
    Frozen(Table),
}

/// The live entries of a fact that holds a table.
///
/// Give a fact a [Dictionary], then read and write its entries as properties or by key:
/// `agent.facts.bag.log += 1`, `agent.facts.bag[kind] = 0`. An absent entry reads as 0. A `for` loop
/// goes through the keys, in alphabetical order.
///
/// A key is text. An entry holds a boolean, a number, text, a position or null. A table has 4,096
/// entries at most. Assigning it to another fact copies it.
#[derive(GodotClass)]
#[class(base = RefCounted, no_init, tool)]
pub struct GoapTable {
    name: Name,
    source: Source,
}

impl GoapTable {
    pub fn live(holder: Holder, name: Name) -> Gd<Self> {
        Gd::from_object(Self { name, source: Source::Live(holder) })
    }

    pub fn frozen(name: Name, table: Table) -> Gd<Self> {
        Gd::from_object(Self { name, source: Source::Frozen(table) })
    }

    /// What it holds now. It is empty if its fact no longer holds a table.
    pub fn read(this: &Gd<Self>) -> Table {
        Self::open(this).and_then(|it| it.table()).unwrap_or_default()
    }

    /// As for `GoapFacts`, only the main thread may bind a handle.
    fn open(this: &Gd<Self>) -> Option<Self> {
        let this = report::is_on_main_thread().then(|| this.bind())?;
        Some(Self { name: this.name, source: this.source.clone() })
    }

    fn table(&self) -> Option<Table> {
        match &self.source {
            Source::Frozen(table) => Some(table.clone()),
            Source::Live(holder) => {
                match runtime().state().world().facts(*holder)?.get(self.name)? {
                    Value::Table(table) => Some(table.clone()),
                    _ => None,
                }
            }
        }
    }

    /// Writes the table back if `change` succeeds, whose error is a phrase for what it cannot hold.
    fn edit(this: &Gd<Self>, change: impl FnOnce(&mut Table) -> Result<(), String>) {
        let Some(this) = Self::open(this) else { return };
        let name = this.name;
        let result = match (&this.source, this.table()) {
            (&Source::Live(holder), Some(mut table)) => change(&mut table)
                .map(|()| runtime().state().world_mut().set_fact(holder, name, Value::Table(table)))
                .map_err(|what| refusal(name.as_str(), &what)),
            (Source::Live(_), None) => Err(format!(
                "the fact \"{name}\" was not written: it no longer holds a table, or its owner has been freed."
            )),
            (Source::Frozen(_), _) => Err(format!(
                "a lambda precondition tried to write \"{name}\", but the simulated state is \
                read-only. Use the action's effects."
            )),
        };
        result.unwrap_or_else(|cause| report::error(&format!("GoapTable: {cause}")));
    }
}

fn overflow() -> String {
    too_large("a table", MAX_ENTRIES + 1)
}

#[godot_api]
impl IRefCounted for GoapTable {
    #[func(gd_self)]
    fn on_get(this: Gd<Self>, property: StringName) -> Option<Variant> {
        let table = Self::open(&this)?.table().unwrap_or_default();
        let item = table.get(&property.to_string());
        Some(item.map_or(0.to_variant(), |item| item_to_variant(&runtime().state(), item)))
    }

    #[func(gd_self)]
    fn on_set(this: Gd<Self>, property: StringName, value: Variant) -> bool {
        let key = Text::from(property.to_string());
        Self::edit(&this, |table| {
            let item =
                to_item(&value).map_err(|what| format!("{what} as its entry \"{:.80}\"", &*key))?;
            table.set(&key, item).then_some(()).ok_or_else(overflow)
        });
        true
    }

    #[func(gd_self)]
    fn to_string(this: Gd<Self>) -> GString {
        Self::to_dictionary(this).to_variant().stringify()
    }
}

#[godot_api]
impl GoapTable {
    /// Returns whether the entry is present, even if it holds 0.
    #[func(gd_self)]
    fn has(this: Gd<Self>, key: GString) -> bool {
        Self::read(&this).get(&key.to_string()).is_some()
    }

    /// Returns the keys, in alphabetical order.
    #[func(gd_self)]
    fn keys(this: Gd<Self>) -> VarArray {
        Self::read(&this)
            .entries()
            .iter()
            .map(|entry| GString::from(&*entry.0).to_variant())
            .collect()
    }

    /// Returns how many entries are present.
    #[func(gd_self)]
    fn size(this: Gd<Self>) -> i64 {
        Self::read(&this).entries().len() as i64
    }

    /// Returns whether no entry is present.
    #[func(gd_self)]
    fn is_empty(this: Gd<Self>) -> bool {
        Self::size(this) == 0
    }

    /// Removes an entry.
    #[func(gd_self)]
    fn erase(this: Gd<Self>, key: GString) {
        Self::edit(&this, |table| {
            table.remove(&key.to_string());
            Ok(())
        });
    }

    /// Removes every entry.
    #[func(gd_self)]
    fn clear(this: Gd<Self>) {
        Self::edit(&this, |table| {
            *table = Table::default();
            Ok(())
        });
    }

    /// Writes each of the [param entries], and keeps the others.
    #[func(gd_self)]
    fn merge(this: Gd<Self>, entries: AnyDictionary) {
        Self::edit(&this, |table| {
            let fits =
                to_table(&entries)?.entries().iter().all(|it| table.set(&it.0, it.1.clone()));
            fits.then_some(()).ok_or_else(overflow)
        });
    }

    /// Returns a copy of the entries.
    #[func(gd_self)]
    fn to_dictionary(this: Gd<Self>) -> VarDictionary {
        let table = Self::open(&this).and_then(|it| it.table());
        table.map(|table| to_dictionary(&runtime().state(), &table)).unwrap_or_default()
    }

    // A loop holds the keys that are still to come, last first, so that it may write the table.
    #[func(gd_self)]
    fn _iter_init(this: Gd<Self>, mut state: VarArray) -> bool {
        let mut keys = Self::keys(this);
        keys.reverse();
        state.clear();
        state.push(&keys.to_variant());
        !keys.is_empty()
    }

    #[func(gd_self)]
    fn _iter_next(_this: Gd<Self>, state: VarArray) -> bool {
        let keys = state.front().and_then(|keys| keys.try_to::<VarArray>().ok());
        keys.is_some_and(|mut keys| keys.pop().is_some() && !keys.is_empty())
    }

    #[func(gd_self)]
    fn _iter_get(_this: Gd<Self>, keys: VarArray) -> Variant {
        keys.back().unwrap_or_default()
    }
}
