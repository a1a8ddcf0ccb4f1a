//! A save as Godot's dictionaries hold it.

use goap_agent::{LoadError, SAVE_KEYS};
use godot::prelude::*;
use serde_json::Value as Json;

use crate::arguments::type_name;

/// A save nests less deeply than this. A dictionary that holds itself does not.
const MOST_DEPTH: u32 = 16;

/// The most values in a save, and the most characters in its texts. Arrays that hold one array many
/// times over take little memory until they are read.
const MOST_VALUES: usize = 4_000_000;
const MOST_CHARACTERS: usize = 128_000_000;

pub fn to_variant(json: &Json) -> Variant {
    match json {
        Json::Null => Variant::nil(),
        Json::Bool(flag) => flag.to_variant(),
        Json::Number(number) => number.as_i64().unwrap_or_default().to_variant(),
        Json::String(text) => text.to_variant(),
        Json::Array(items) => items.iter().map(to_variant).collect::<VarArray>().to_variant(),
        Json::Object(entries) => {
            let mut dictionary = VarDictionary::new();
            entries.iter().for_each(|(key, it)| dictionary.set(key.as_str(), &to_variant(it)));
            dictionary.to_variant()
        }
    }
}

/// The save as JSON. Only its own keys are read, since a game may keep anything beside them. An
/// entry that JSON cannot hold is left out, and listed by its key with the reason.
pub fn read(data: &Variant) -> Result<(Json, Vec<(String, String)>), LoadError> {
    let data = data.try_to::<AnyDictionary>().map_err(|_| {
        let hint =
            if data.is_nil() { ". JSON.parse_string gives null for a cut-off file" } else { "" };
        LoadError::Damaged(format!("its type is {}, not Dictionary{hint}", type_name(data)))
    })?;
    check_size(&data).map_err(LoadError::Damaged)?;
    let (mut entries, mut faults) = (serde_json::Map::new(), Vec::new());
    let named = data.iter_shared().filter_map(|(key, value)| Some((text(&key)?, value)));
    for (key, value) in named.filter(|(key, _)| SAVE_KEYS.contains(&key.as_str())) {
        match to_json(&value, 1) {
            Ok(json) => _ = entries.insert(key, json),
            Err(fault) => faults.push((format!("`{key}`"), format!("{key}{fault}"))),
        }
    }
    Ok((entries.into(), faults))
}

/// The error is the rest of the place, and what is wrong there.
fn to_json(variant: &Variant, depth: u32) -> Result<Json, String> {
    if depth > MOST_DEPTH {
        return Err(": it nests too deeply".into());
    }
    let within =
        |key: &str, it| to_json(&it, depth + 1).map_err(|fault| format!(".{key:.80}{fault}"));
    Ok(match variant.get_type() {
        VariantType::NIL => Json::Null,
        VariantType::BOOL => variant.booleanize().into(),
        VariantType::INT => variant.to::<i64>().into(),
        // Godot's JSON makes a float of every whole number.
        VariantType::FLOAT => match variant.to::<f64>() {
            number if number as i64 as f64 == number => (number as i64).into(),
            number if number.is_finite() => number.into(),
            number => return Err(format!(": {number} is no finite number")),
        },
        VariantType::STRING | VariantType::STRING_NAME => variant.to_string().into(),
        VariantType::ARRAY => {
            let array = variant.to::<AnyArray>();
            let items = array.iter_shared().enumerate();
            items.map(|(at, item)| within(&at.to_string(), item)).collect::<Result<_, _>>()?
        }
        VariantType::DICTIONARY => {
            let dictionary = variant.to::<AnyDictionary>();
            let entries = dictionary.iter_shared().map(|(key, value)| {
                let key =
                    text(&key).ok_or_else(|| format!(": a key is of type {}", type_name(&key)))?;
                within(&key, value).map(|json| (key, json))
            });
            entries.collect::<Result<_, _>>()?
        }
        _ => return Err(format!(": a save holds no {}", type_name(variant))),
    })
}

/// Anything else might run an object's `_to_string`.
fn text(variant: &Variant) -> Option<String> {
    let is_text = matches!(variant.get_type(), VariantType::STRING | VariantType::STRING_NAME);
    is_text.then(|| variant.to_string())
}

/// Refuses a save that is past the limits, without copying any of it.
pub fn check_size(data: &AnyDictionary) -> Result<(), String> {
    let mut room = [MOST_VALUES, MOST_CHARACTERS];
    let fits = SAVE_KEYS
        .iter()
        .filter_map(|key| data.get(&key.to_variant()))
        .all(|it| fits(&it, 1, &mut room));
    fits.then_some(()).ok_or_else(|| {
        format!(
            "it holds over {} million values or {} million characters",
            MOST_VALUES / 1_000_000,
            MOST_CHARACTERS / 1_000_000
        )
    })
}

/// Takes the variant's values and characters out of `room`, if that has enough.
fn fits(variant: &Variant, depth: u32, room: &mut [usize; 2]) -> bool {
    let mut take = |which: usize, count| {
        room[which].checked_sub(count).map(|left| room[which] = left).is_some()
    };
    match variant.get_type() {
        VariantType::STRING | VariantType::STRING_NAME => take(1, variant.stringify().len()),
        VariantType::ARRAY if depth <= MOST_DEPTH => {
            let array = variant.to::<AnyArray>();
            take(0, array.len()) && array.iter_shared().all(|it| fits(&it, depth + 1, room))
        }
        VariantType::DICTIONARY if depth <= MOST_DEPTH => {
            let dictionary = variant.to::<AnyDictionary>();
            take(0, dictionary.len())
                && dictionary
                    .iter_shared()
                    .all(|(key, it)| fits(&key, depth + 1, room) && fits(&it, depth + 1, room))
        }
        _ => true,
    }
}
