//! Between Godot's dictionaries and arrays, and tables and lists.

use goap_agent::State;
use goap_planner::embed::{Item, List, MAX_ENTRIES, Table, Text};
use godot::prelude::*;

use super::{number_to_variant, plain_value};
use crate::arguments::type_name;

pub fn item_to_variant(state: &State, item: &Item) -> Variant {
    number_to_variant(state, &item.value, || item.is_real)
}

pub fn to_dictionary(state: &State, table: &Table) -> VarDictionary {
    let mut dictionary = VarDictionary::new();
    for (key, item) in table.entries() {
        dictionary.set(&**key, &item_to_variant(state, item));
    }
    dictionary
}

/// It is read-only, so that `facts.kinds.append(kind)` is an error and is not lost.
pub fn to_array(state: &State, list: &List) -> VarArray {
    list.items()
        .iter()
        .map(|item| item_to_variant(state, item))
        .collect::<VarArray>()
        .into_read_only()
}

/// The error is a phrase, as are those below.
pub fn to_item(variant: &Variant) -> Result<Item, String> {
    let item = Item::new(plain_value(variant)?).ok_or("a value that is not plain")?;
    Ok(Item { is_real: variant.get_type() == VariantType::FLOAT, ..item })
}

pub fn to_key(variant: &Variant) -> Result<Text, String> {
    match variant.get_type() {
        VariantType::STRING | VariantType::STRING_NAME => Ok(variant.to_string().into()),
        _ => {
            Err(format!("a Dictionary with a key of type {}, which is no text", type_name(variant)))
        }
    }
}

pub fn to_table(dictionary: &AnyDictionary) -> Result<Table, String> {
    let too_large = || too_large("a Dictionary", dictionary.len());
    if dictionary.len() > MAX_ENTRIES {
        return Err(too_large());
    }
    let entries = dictionary.iter_shared().map(|(key, value)| {
        let key = to_key(&key)?;
        let item = to_item(&value)
            .map_err(|what| format!("a Dictionary whose \"{:.80}\" is {what}", &*key))?;
        Ok((key, item))
    });
    Table::new(entries.collect::<Result<_, String>>()?).ok_or_else(too_large)
}

pub fn to_list(array: &AnyArray) -> Result<List, String> {
    let too_large = || too_large("an Array", array.len());
    if array.len() > MAX_ENTRIES {
        return Err(too_large());
    }
    let items = array.iter_shared().enumerate().map(|(index, value)| {
        to_item(&value).map_err(|what| format!("an Array whose item {index} is {what}"))
    });
    List::new(items.collect::<Result<_, _>>()?).ok_or_else(too_large)
}

pub fn too_large(what: &str, count: usize) -> String {
    format!("{what} of {count} entries, which passes the limit of {MAX_ENTRIES}")
}
