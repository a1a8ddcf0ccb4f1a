//! Words the faults in an entry's keys, which serde reports as values before it words them itself.

use std::fmt::Display;

use serde::de::value::StrDeserializer;
use serde::de::{DeserializeSeed, Error, MapAccess};
use serde::{Deserialize, Deserializer};

use crate::wording::{did_you_mean, shorten};

/// The most keys that a message lists.
const LISTED: usize = 8;

/// An entry's keys and values, whose faults are a [`KeyError`].
pub(super) struct Keys<A>(pub A);

/// The reader's own error, with words of ours.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub(super) struct KeyError<E>(pub E);

impl<E: Error> Error for KeyError<E> {
    fn custom<T: Display>(message: T) -> Self {
        Self(E::custom(message))
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        let advice = did_you_mean(key, known.iter().copied()).or_else(|| synonym(key, known));
        let advice = advice.unwrap_or_else(|| {
            let keys: Vec<_> = known.iter().copied().filter(|key| !key.starts_with('$')).collect();
            let more = if keys.len() > LISTED { ", ..." } else { "" };
            format!("Remove it, or use one of {}{more}", keys[..keys.len().min(LISTED)].join(", "))
        });
        Self::custom(format_args!("there is no key \"{}\". {advice}", shorten(key)))
    }

    fn missing_field(key: &'static str) -> Self {
        let example = if key == "format" { "\"format\": 1" } else { "it" };
        Self::custom(format_args!("the key `{key}` is missing. Add {example}"))
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self(repeated(key))
    }
}

pub(super) fn repeated<E: Error>(key: &str) -> E {
    E::custom(format_args!("the key `{}` appears twice. Remove one", shorten(key)))
}

/// Other planners' words for this format's keys.
fn synonym(key: &str, known: &[&str]) -> Option<String> {
    let ours = match key {
        "preconditions" | "precondition" | "conditions" | "pre" => "requires",
        "postconditions" | "post" => "effects",
        "facts" | "initial_facts" | "initial_state" | "init" | "start" => "state",
        "version" => "format",
        _ => return None,
    };
    known.contains(&ours).then(|| format!("Did you mean \"{ours}\"?"))
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Keys<A> {
    type Error = KeyError<A::Error>;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Self::Error> {
        self.0.next_key_seed(Key(seed)).map_err(KeyError)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(
        &mut self,
        seed: V,
    ) -> Result<V::Value, Self::Error> {
        self.0.next_value_seed(seed).map_err(KeyError)
    }
}

/// Reads one key. It fails inside the reader, which then knows the key's path.
struct Key<K>(K);

impl<'de, K: DeserializeSeed<'de>> DeserializeSeed<'de> for Key<K> {
    type Value = K::Value;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<K::Value, D::Error> {
        let key = String::deserialize(input)?;
        self.0.deserialize(StrDeserializer::<KeyError<D::Error>>::new(&key)).map_err(|it| it.0)
    }
}
