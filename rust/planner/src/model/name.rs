//! Names, which are interned for good, and text values, which are not.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

/// The name of a fact, a group or a script function.
///
/// Names order by when the process first met them, so that order must never pick a plan.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(u32);

#[derive(Default)]
struct Interner {
    names: FxHashMap<&'static str, Name>,
    texts: Vec<&'static str>,
    /// The other ways in which names may be written.
    variants: FxHashMap<Name, Vec<&'static str>>,
}

static INTERNER: LazyLock<RwLock<Interner>> = LazyLock::new(RwLock::default);

impl Name {
    /// The name spelt `text`.
    pub fn new(text: &str) -> Self {
        let name = Self::intern(text);
        if !text.is_ascii() {
            for variant in [text, &text.nfd().collect::<String>()] {
                if name.spellings().all(|known| known != variant) {
                    INTERNER
                        .write()
                        .variants
                        .entry(name)
                        .or_default()
                        .push(Box::leak(variant.into()));
                }
            }
        }
        name
    }

    fn intern(text: &str) -> Self {
        Self::existing(text).unwrap_or_else(|| {
            let text = &*composed(text);
            let mut interner = INTERNER.write();
            if let Some(&name) = interner.names.get(text) {
                return name;
            }
            let name = Self(interner.texts.len() as u32);
            let text: &'static str = Box::leak(text.into());
            interner.texts.push(text);
            interner.names.insert(text, name);
            name
        })
    }

    /// The name spelt `text`, if anything has used it.
    pub fn existing(text: &str) -> Option<Self> {
        INTERNER.read().names.get(&*composed(text)).copied()
    }

    /// Its spelling, its decomposed one, and any other that it was given in. An engine may take
    /// these for different names.
    pub fn spellings(self) -> impl Iterator<Item = &'static str> {
        let variants = INTERNER.read().variants.get(&self).cloned();
        std::iter::once(self.as_str()).chain(variants.into_iter().flatten())
    }

    /// Its spelling.
    pub fn as_str(self) -> &'static str {
        INTERNER.read().texts[self.0 as usize]
    }
}

/// Editors write `é` as one character or as two, and both look the same.
fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// Shared, immutable text. It is one pointer wide, which keeps a value to 16 bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Text(Arc<String>);

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(Arc::new(text.to_owned()))
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(Arc::new(text))
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}
